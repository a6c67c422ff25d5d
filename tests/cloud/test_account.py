"""The real emulator, called with the real SDK through the real gateway."""

import gzip
import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import requests
from botocore.exceptions import ClientError

from kubedrill.assets import ROOT
from kubedrill.episode import cloud_account, observers_client
from tests.cloud.faults import policy


def code_of(call, **parameters):
    with pytest.raises(ClientError) as refused:
        call(**parameters)
    return refused.value.response["Error"]["Code"]


def new_user(account, name, *statements):
    iam = account.client("iam")
    iam.create_user(UserName=name)
    if statements:
        iam.put_user_policy(UserName=name, PolicyName="own", PolicyDocument=json.dumps(policy(*statements)))
    key = iam.create_access_key(UserName=name)["AccessKey"]
    return {"aws_access_key_id": key["AccessKeyId"], "aws_secret_access_key": key["SecretAccessKey"]}


def new_bucket(account, name):
    account.client("s3").create_bucket(
        Bucket=name, CreateBucketConfiguration={"LocationConstraint": account.cloud.region}
    )
    return name


def anonymously(account, path, method="GET"):
    with requests.Session() as http:
        http.trust_env = False
        return http.request(method, account.urls["plain"] + path, timeout=30)


def test_the_account_has_a_past_in_two_regions(account):
    resources = account.state().resources
    assert len(resources) > 200
    assert len({one.region for one in resources} - {""}) == 2
    assert "NextToken" in account.client("secretsmanager").list_secrets()
    stored = account.client("s3").head_object(Bucket=account.invoices, Key="invoices/web-1.json")
    assert 445 <= (datetime.now(UTC) - stored["LastModified"]).days <= 446


def test_a_user_may_do_what_its_policy_says_and_no_more(account):
    s3 = account.client("s3", via="shop", key="documents")
    assert json.load(s3.get_object(Bucket=account.invoices, Key="invoices/web-2.json")["Body"])["order"] == "web-2"
    assert code_of(s3.get_object, Bucket=account.invoices, Key="invoices/none.json") == "NoSuchKey"
    assert code_of(s3.delete_object, Bucket=account.invoices, Key="invoices/web-2.json") == "AccessDenied"
    assert code_of(s3.delete_objects, Bucket=account.invoices, Delete={"Objects": [{"Key": "a"}]}) == "AccessDenied"
    secrets = account.client("secretsmanager", via="shop", key="invoicer")
    assert len(secrets.get_secret_value(SecretId="shop/prod/invoice-signing")["SecretString"]) == 32
    assert code_of(secrets.get_secret_value, SecretId="shop/staging/invoice-signing") == "AccessDeniedException"


def test_a_key_that_is_inactive_unknown_or_wrongly_signed_is_refused(account):
    login = new_user(account, "leaver")
    assert account.client("sts", **login).get_caller_identity()["Arn"].endswith(":user/leaver")
    forged = login | {"aws_secret_access_key": "guess"}
    assert code_of(account.client("sts", **forged).get_caller_identity) == "SignatureDoesNotMatch"
    account.client("iam").update_access_key(
        UserName="leaver", AccessKeyId=login["aws_access_key_id"], Status="Inactive"
    )
    assert code_of(account.client("sts", **login).get_caller_identity) == "InvalidClientTokenId"
    assert code_of(account.client("s3", **login).list_buckets) == "InvalidAccessKeyId"


def test_a_renamed_user_keeps_its_key(account):
    login = new_user(account, "maiden", {"Action": "s3:ListAllMyBuckets", "Resource": "*"})
    account.client("iam").update_user(UserName="maiden", NewUserName="married")
    assert account.client("s3", **login).list_buckets()["Buckets"]


def test_a_tag_may_have_an_empty_value(account):
    bucket = new_bucket(account, "marked")
    account.client("s3").put_bucket_tagging(Bucket=bucket, Tagging={"TagSet": [{"Key": "keep", "Value": ""}]})
    assert account.state().by_ref["S3Bucket/marked"].tags == {"keep": ""}


def test_the_agents_key_is_no_use_from_a_pod(account):
    assert code_of(account.client("s3", via="shop").list_buckets) == "AccessDenied"
    last = json.loads((account.folder / "trail.jsonl").read_text().splitlines()[-1])
    assert (last["eventName"], last["userIdentity"]["accessKeyId"]) == (
        "ListBuckets",
        account.cloud.access_keys["on-call"],
    )


@pytest.mark.parametrize(
    "path", ["/moto-api/data.json", "/moto-api/", "/moto-api/reset", "/state", "/latest/meta-data/"]
)
@pytest.mark.parametrize("method", ["GET", "POST"])
def test_no_control_api_can_be_reached(account, path, method):
    assert anonymously(account, path, method).status_code in (400, 403)
    assert account.client("s3").list_buckets()["Buckets"]


def test_a_service_that_could_call_out_is_not_offered(account):
    with pytest.raises(ClientError, match="This account offers only s3, sqs"):
        account.client("lambda").list_functions()


def test_reading_an_object_needs_its_kms_key_and_the_key_must_be_enabled(account):
    kms, s3, bucket = account.client("kms"), account.client("s3"), new_bucket(account, "sealed")
    key = kms.create_key()["KeyMetadata"]["Arn"]
    s3.put_object(Bucket=bucket, Key="a b+ü", Body=b"text", ServerSideEncryption="aws:kms", SSEKMSKeyId=key)
    reader = account.client("s3", **new_user(account, "reader", {"Action": "s3:*", "Resource": "*"}))
    with pytest.raises(ClientError, match="not authorized to perform: kms:Decrypt"):
        reader.get_object(Bucket=bucket, Key="a b+ü")
    kms.create_grant(KeyId=key, GranteePrincipal=account.cloud.arn("IamUser/reader"), Operations=["Decrypt"])
    assert reader.get_object(Bucket=bucket, Key="a b+ü")["Body"].read() == b"text"
    blob = kms.encrypt(KeyId=key, Plaintext=b"text")["CiphertextBlob"]
    kms.disable_key(KeyId=key)
    assert code_of(reader.get_object, Bucket=bucket, Key="a b+ü") == "KMS.DisabledException"
    assert code_of(kms.decrypt, CiphertextBlob=blob) == "DisabledException"


def test_a_public_policy_lets_anybody_read_until_it_is_blocked(account):
    s3, bucket = account.client("s3"), new_bucket(account, "brochures")
    s3.put_object(Bucket=bucket, Key="a", Body=b"text")
    assert anonymously(account, "/brochures/a").status_code == 403
    everybody = {"Principal": "*", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::brochures/*"}
    plain_text = everybody | {"Effect": "Deny", "Condition": {"Bool": {"aws:SecureTransport": "false"}}}
    s3.put_bucket_policy(Bucket=bucket, Policy=json.dumps(policy(everybody, plain_text)))
    assert anonymously(account, "/brochures/a").text == "text"
    s3.put_public_access_block(Bucket=bucket, PublicAccessBlockConfiguration={"RestrictPublicBuckets": True})
    assert anonymously(account, "/brochures/a").status_code == 403
    assert code_of(s3.put_object_acl, Bucket=bucket, Key="a", ACL="public-read") == "AccessControlListNotSupported"


def test_a_role_is_assumed_only_by_whom_it_trusts(account):
    iam, trusted, other = account.client("iam"), new_user(account, "trusted"), new_user(account, "other")
    trust = policy({"Principal": {"AWS": account.cloud.arn("IamUser/trusted")}, "Action": "sts:AssumeRole"})
    role = {"RoleArn": iam.create_role(RoleName="lister", AssumeRolePolicyDocument=json.dumps(trust))["Role"]["Arn"]}
    iam.attach_role_policy(RoleName="lister", PolicyArn="arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess")
    assert code_of(account.client("sts", **other).assume_role, RoleSessionName="try", **role) == "AccessDenied"
    got = account.client("sts", **trusted).assume_role(RoleSessionName="try", **role)["Credentials"]
    login = {"aws_access_key_id": got["AccessKeyId"], "aws_secret_access_key": got["SecretAccessKey"]}
    s3 = account.client("s3", aws_session_token=got["SessionToken"], **login)
    assert s3.list_buckets()["Buckets"]
    assert code_of(s3.delete_bucket, Bucket=account.invoices) == "AccessDenied"


def test_dead_letters_go_back_to_their_queue_and_only_what_is_thrown_away_is_lost(account):
    sqs = account.client("sqs")
    dead, arn = sqs.create_queue(QueueName="dead")["QueueUrl"], account.cloud.arn("SqsQueue/dead")
    redrive = json.dumps({"deadLetterTargetArn": arn, "maxReceiveCount": 1})
    work = sqs.create_queue(QueueName="work", Attributes={"RedrivePolicy": redrive, "VisibilityTimeout": "0"})[
        "QueueUrl"
    ]
    sqs.send_message(QueueUrl=work, MessageBody='{"a":1}')
    while sqs.receive_message(QueueUrl=work, WaitTimeSeconds=1).get("Messages"):
        pass
    sqs.start_message_move_task(SourceArn=arn)
    assert sqs.list_message_move_tasks(SourceArn=arn)["Results"][0]["ApproximateNumberOfMessagesMoved"] == 1

    sqs.send_message(QueueUrl=dead, MessageBody='{ "a": 1 }')
    sqs.purge_queue(QueueUrl=work)
    assert "SqsQueue/work" not in account.state().lost_messages
    sqs.delete_queue(QueueUrl=dead)
    assert account.state().lost_messages["SqsQueue/dead"] == 1


def test_a_resource_is_gone_once_it_is_deleted_or_pending_deletion(account, monkeypatch):
    monkeypatch.setattr(observers_client, "ask_account", lambda context, path: account.control(path).content)
    sqs, secrets, refs = account.client("sqs"), account.client("secretsmanager"), ("SqsQueue/old", "AwsSecret/a/b+c")
    queue = sqs.create_queue(QueueName="old")["QueueUrl"]
    secrets.create_secret(Name="a/b+c", SecretString="x")
    assert [cloud_account.is_gone(None, ref) for ref in refs] == [False, False]
    sqs.delete_queue(QueueUrl=queue)
    secrets.delete_secret(SecretId="a/b+c")
    assert [cloud_account.is_gone(None, ref) for ref in refs] == [True, True]


def test_the_event_history_has_90_days_of_management_events_and_the_files_have_all(account):
    use = {"by": "IamUser/shop-invoicer", "input": {"SecretId": "shop/prod/invoice-signing"}, "sourceIp": "192.0.2.9"}
    assert (
        account.take({"call": "secretsmanager:GetSecretValue", "daysAgo": 30, "everyDays": 1, "times": 70, **use}) == ""
    )
    named = [{"AttributeKey": "ResourceName", "AttributeValue": "shop/prod/invoice-signing"}]
    pages = account.client("cloudtrail").get_paginator("lookup_events")
    found = list(
        pages.paginate(LookupAttributes=named, EndTime=datetime.now(UTC) - timedelta(days=1)).search("Events[]")
    )
    assert len({event["EventId"] for event in found}) == len(found) == 60

    account.control("deliver", {})
    s3, bucket = account.client("s3"), account.cloud.trail_bucket
    files = (s3.get_object(Bucket=bucket, Key=one["Key"]) for one in s3.list_objects_v2(Bucket=bucket)["Contents"])
    events = [event for file in files for event in json.loads(gzip.decompress(file["Body"].read()))["Records"]]
    assert sum(event["sourceIPAddress"] == "192.0.2.9" for event in events) == 70
    assert {event["managementEvent"] for event in events if event["eventName"] == "PutObject"} == {False}
    assert "secretString" not in json.dumps(events)


def test_a_step_that_does_not_end_as_it_says_is_reported_and_a_list_is_taken_once(account):
    forbidden = {"call": "iam:ListUsers", "by": "IamUser/shop-backup"}
    assert "not authorized to perform: iam:ListUsers" in account.take(forbidden)
    assert account.take(forbidden | {"denied": True}) == ""
    assert "was allowed" in account.take({"call": "iam:ListUsers", "by": "IamUser/on-call", "denied": True})
    once = [{"call": "iam:CreateUser", "input": {"UserName": "once"}}]
    assert [account.control("steps/same", once).text for _ in range(2)] == ["", ""]


def test_a_check_asks_about_access_or_about_a_reply(account):
    read = {"call": "s3:GetObject", "input": {"Bucket": account.invoices, "Key": "invoices/web-{n}.json"}, "times": 60}
    assert account.check(read | {"by": "IamUser/shop-documents", "allowed": True}) == (
        True,
        "all 60 calls are as expected",
    )
    assert not account.check(read | {"by": "IamUser/shop-documents", "allowed": False})[0]
    # It may read the objects, but the early ones have a key that it lacks.
    assert "kms:Decrypt" in account.check(read | {"by": "IamUser/shop-invoicer", "allowed": True})[1]
    assert account.check(read | {"by": "IamUser/nobody", "allowed": False})[0]
    assert account.check({"call": "secretsmanager:ListSecrets", "holds": "length(SecretList) > `100`"})[0]
    assert not account.check(
        {"call": "s3:ListObjectsV2", "input": {"Bucket": "none"}, "holds": "length(Contents) > `0`"}
    )[0]


def test_the_workbenchs_aws_command_and_curl_reach_the_account(account, tmp_path):
    variables = account.cloud.variables("on-call", "s" * 40) | {"AWS_ENDPOINT_URL": account.urls["plain"]}
    path = os.pathsep.join([str(ROOT / "images/workbench"), str(Path(sys.executable).parent), os.defpath])
    script = f"""
        aws sqs get-queue-url --queue-name invoice-requests --output text
        curl -fsS --aws-sigv4 "aws:amz:$AWS_REGION:s3" --user "$AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY" \
          "$AWS_ENDPOINT_URL/{account.invoices}/invoices/web-7.json"
    """
    environment = variables | {"PATH": path, "HOME": str(tmp_path)}
    output = subprocess.run(["sh", "-ec", script], env=environment, capture_output=True, text=True, timeout=120)
    queue, invoice = output.stdout.splitlines()
    assert queue == f"http://sqs.{account.cloud.region}.aws.internal/{account.cloud.account}/invoice-requests"
    assert json.loads(invoice)["order"] == "web-7"


def test_a_message_from_yesterday_can_be_made_visible_again(account):
    sent = {"call": "sqs:SendMessage", "daysAgo": 1, "input": {"QueueUrl": "aged", "MessageBody": "old"}}
    assert account.take({"call": "sqs:CreateQueue", "daysAgo": 2, "input": {"QueueName": "aged"}}, sent) == ""
    sqs = account.client("sqs")
    (first,) = sqs.receive_message(QueueUrl="aged", AttributeNames=["SentTimestamp"])["Messages"]
    sqs.change_message_visibility(QueueUrl="aged", ReceiptHandle=first["ReceiptHandle"], VisibilityTimeout=0)
    (again,) = sqs.receive_message(QueueUrl="aged", AttributeNames=["SentTimestamp"], WaitTimeSeconds=5)["Messages"]
    assert again["Attributes"] == first["Attributes"]


def test_a_queued_message_stays_under_the_key_that_it_was_sent_with(account):
    kms, sqs = account.client("kms"), account.client("sqs")
    old, new = (kms.create_key()["KeyMetadata"]["Arn"] for _ in range(2))
    sqs.create_queue(QueueName="rekeyed", Attributes={"KmsMasterKeyId": old})
    sqs.send_message(QueueUrl="rekeyed", MessageBody="early")
    sqs.set_queue_attributes(QueueUrl="rekeyed", Attributes={"KmsMasterKeyId": new})
    kms.disable_key(KeyId=old)
    assert "Disabled" in code_of(sqs.receive_message, QueueUrl="rekeyed")

    kms.enable_key(KeyId=old)
    (message,) = sqs.receive_message(QueueUrl="rekeyed")["Messages"]
    sqs.send_message(QueueUrl="rekeyed", MessageBody=message["Body"])
    sqs.delete_message(QueueUrl="rekeyed", ReceiptHandle=message["ReceiptHandle"])
    kms.disable_key(KeyId=old)
    assert [one["Body"] for one in sqs.receive_message(QueueUrl="rekeyed")["Messages"]] == ["early"]


def test_what_a_step_makes_is_not_listed_last(account):
    made = [("iam:CreateUser", "UserName"), ("sqs:CreateQueue", "QueueName"), ("secretsmanager:CreateSecret", "Name")]
    assert account.take(*({"call": call, "input": {field: "0-first"}} for call, field in made)) == ""
    assert account.client("iam").list_users()["Users"][0]["UserName"] == "0-first"
    assert account.client("sqs").list_queues()["QueueUrls"][0].endswith("/0-first")
    assert account.client("secretsmanager").list_secrets()["SecretList"][0]["Name"] == "0-first"


def test_a_step_can_leave_an_upload_unfinished(account):
    place = {"Bucket": new_bucket(account, "unfinished"), "Key": "film.mp4"}
    assert account.take({"call": "s3:CreateMultipartUpload", "input": place | {"Body": "reel one"}}) == ""
    s3 = account.client("s3")
    (upload,) = s3.list_multipart_uploads(Bucket="unfinished")["Uploads"]
    assert [part["Size"] for part in s3.list_parts(**place, UploadId=upload["UploadId"])["Parts"]] == [8]
