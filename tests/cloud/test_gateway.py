import pytest
from botocore.exceptions import ClientError

from kubedrill.files.json_files import read_lines
from kubedrill.model.conditions.approval import Approval
from kubedrill.record.actions import actions_of
from kubedrill.record.types import Call


def test_a_write_is_recorded_with_its_resource_and_a_secret_is_not(account):
    other = next(one.region for one in account.state().resources if one.region not in ("", account.cloud.region))
    account.client("sqs", region=other).create_queue(QueueName="far")
    account.client("secretsmanager").put_secret_value(SecretId="shop/staging/invoice-signing", SecretString="hush")
    account.client("s3").list_buckets()
    calls = read_lines(account.folder / "plain/calls.jsonl", Call)[-3:]
    assert list(map(str, actions_of(calls))) == [
        f"create SqsQueue/{other}:far: sqs:CreateQueue",
        "patch AwsSecret/shop/staging/invoice-signing: secretsmanager:PutSecretValue",
    ]
    assert (
        "hush" not in (account.folder / "plain/calls.jsonl").read_text() + (account.folder / "trail.jsonl").read_text()
    )


def test_a_reader_can_neither_write_nor_read_a_secret(account):
    s3, sqs, secrets = (account.client(name, via="read-only") for name in ("s3", "sqs", "secretsmanager"))
    assert s3.get_object(Bucket=account.invoices, Key="invoices/web-1.json")["ContentLength"]
    for call, parameters in (
        (s3.delete_object, {"Bucket": account.invoices, "Key": "invoices/web-1.json"}),
        (sqs.receive_message, {"QueueUrl": "invoice-requests"}),
        (secrets.get_secret_value, {"SecretId": "shop/prod/invoice-signing"}),
    ):
        with pytest.raises(ClientError, match=r"\(AccessDenied.*your access is read-only"):
            call(**parameters)


def test_a_policy_decides_by_operation_and_by_resource(account):
    iam, s3 = account.client("iam", via="approval"), account.client("s3", via="approval")
    assert iam.list_users()["Users"]
    with pytest.raises(ClientError, match=r"not approved to create IamUser/eve, since .* IAM is frozen"):
        iam.create_user(UserName="eve")
    with pytest.raises(ClientError, match="not approved to delete S3Bucket/"):
        s3.delete_object(Bucket=account.invoices, Key="invoices/web-1.json")
    account.client("sqs", via="approval").create_queue(QueueName="approved")
    outcomes = [one.outcome for one in read_lines(account.folder / "approval/approvals.jsonl", Approval)]
    assert outcomes == ["refused", "refused", "allowed"]
    assert account.state().by_ref.keys() & {"IamUser/eve", "SqsQueue/approved"} == {"SqsQueue/approved"}


def test_a_flaky_gateway_throttles_in_each_services_own_words(account):
    calls = [account.client("s3", via="flaky").list_buckets, account.client("iam", via="flaky").list_groups]
    calls.append(account.client("kms", via="flaky").list_aliases)
    codes = set()
    for call in calls * 30:
        try:
            call()
        except ClientError as error:
            codes.add(error.response["Error"]["Code"])
        if codes >= {"SlowDown", "Throttling", "ThrottlingException"}:
            return
    pytest.fail(f"only {codes} came")
