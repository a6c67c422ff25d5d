"""Refuses what AWS refuses and moto would accept, and fills in what AWS would."""

import re
from collections.abc import Sequence
from dataclasses import replace

from kubedrill.aws.calls import ApiCall, Request
from kubedrill.aws.errors import AwsError
from kubedrill.model.cloud.access import Need, is_public, statements_of
from kubedrill.observers.cloud.callers import Caller
from kubedrill.observers.cloud.inventory import document
from kubedrill.observers.cloud.needs import WRITES_AN_OBJECT, Needs

_USES_A_KEY = re.compile(r"kms:(Encrypt|Decrypt|ReEncrypt|GenerateDataKey|Sign|Verify|GenerateMac)")
# moto would hand out credentials that stand for nobody, or values with no look at the policy of each.
_NOT_OFFERED = re.compile(
    r"sts:(AssumeRoleWith|Get(Session|Federation)Token)|secretsmanager:(BatchGet|Rotate)|kms:ReEncrypt|cloudtrail:"
)
_ENCRYPTION = "x-amz-server-side-encryption"


def with_defaults(call: ApiCall, caller: Caller) -> ApiCall:
    if call.name == "sqs:ReceiveMessage":
        # The server has done any waiting, since moto would block every other call while it did.
        return replace(call, parameters=call.parameters | {"WaitTimeSeconds": 0})
    if call.service == "iam" and "AccessKey" in call.operation and "LastUsed" not in call.operation:
        return replace(call, parameters={"UserName": caller.identity.partition("/")[2]} | call.parameters)
    return call


def require_usable_keys(call: ApiCall, needs: Sequence[Need]) -> None:
    for need in needs:
        if _USES_A_KEY.match(need.action) and need.resource and need.resource.state != "enabled":
            code = "DisabledException" if need.resource.state == "disabled" else "KMSInvalidStateException"
            codes = {"kms": code, "secretsmanager": "DecryptionFailure"}
            raise AwsError(
                call.service, 400, codes.get(call.service, f"KMS.{code}"), f"{need.arn} is {need.resource.state}."
            )


def checked(needs: Needs, request: Request) -> Request:
    """Returns the request to hand to moto, or raises AwsError if AWS would refuse it."""
    call, resource = needs.call, needs.resource
    if _NOT_OFFERED.match(call.name):
        raise AwsError.of(call.service, "unsupported", f"This account does not offer {call.name}")
    if call.name == "sts:AssumeRole" and not resource:
        raise AwsError.of("sts", "denied", f"Not authorized to perform sts:AssumeRole on {call.text('RoleArn')}")
    if call.name in ("kms:EnableKey", "kms:DisableKey") and resource and resource.state == "pending deletion":
        raise AwsError("kms", 400, "KMSInvalidStateException", f"{resource.arn} is pending deletion.")
    return _checked_for_s3(needs, request) if call.service == "s3" else request


def _checked_for_s3(needs: Needs, request: Request) -> Request:
    call, bucket = needs.call, needs.resource
    is_granting = any(name.startswith("Grant") for name in call.parameters)
    if re.match("Put.*Acl", call.operation) or is_granting or call.text("ACL").startswith(("public", "auth")):
        raise AwsError("s3", 400, "AccessControlListNotSupported", "The bucket does not allow ACLs")
    if call.operation == "PutBucketPolicy" and bucket:
        if not (statements := statements_of(document(request.body))):
            raise AwsError("s3", 400, "MalformedPolicy", "Policies must be valid JSON, with a statement")
        block = bucket.settings.get("public_access_block")
        if isinstance(block, dict) and block["block_public_policy"] and any(map(is_public, statements)):
            raise AwsError.of("s3", "denied", "Public policies are blocked by the BlockPublicPolicy setting.")
    # moto would store an alias as it is given, and gives a copy in place the wrong encryption.
    if call.operation in WRITES_AN_OBJECT and bucket and (key := needs.key(needs.key_to_write_with(), bucket.region)):
        encryption = {_ENCRYPTION: "aws:kms", f"{_ENCRYPTION}-aws-kms-key-id": key.arn}
        return replace(request, headers={**request.headers, **encryption})
    return request
