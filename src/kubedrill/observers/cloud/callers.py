"""Finds out who makes a request: by its signature, or by the name that a Fault gives."""

import hmac
import json
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC

from botocore.auth import S3SigV4Auth, SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from moto.secretsmanager.exceptions import SecretsManagerClientError

from kubedrill.aws.calls import Request
from kubedrill.aws.errors import AwsError
from kubedrill.model.cloud.access import Principal
from kubedrill.model.cloud.account import Account
from kubedrill.observers.cloud.emulator import Emulator
from kubedrill.observers.cloud.inventory import document

PIPELINE = "IamRole/deploy-pipeline"
UNKNOWN = "Unknown"
"""How the trail names a caller whose key was not accepted."""

_SIGNATURE = re.compile(r"SignedHeaders=([^, ]+), *Signature=([0-9a-f]{64})")
_INVALID = "The security token included in the request is invalid."


@dataclass(frozen=True)
class Caller:
    identity: str
    """The caller as a Fault would name it, such as IamUser/on-call or Anonymous."""
    principal: Principal | None
    """It is None for the pipeline, which IAM is not asked about."""
    access_key: str = ""
    session: str = ""
    source_ip: str = ""


def signer_of(request: Request, account: Account, emulator: Emulator) -> Caller:
    """Returns who signed a request, or raises AwsError if the key is not active or the signature is wrong."""
    key_id, region, service = request.credential
    if "authorization" not in request.headers:
        return Caller("Anonymous", Principal())
    caller, secret = _holder(key_id, request.headers.get("x-amz-security-token", ""), account, emulator)
    if not caller:
        unknown = "The AWS Access Key Id you provided does not exist in our records."
        raise AwsError.of(service, "unknown key", unknown if service == "s3" else _INVALID)
    signed = _SIGNATURE.search(request.headers["authorization"])
    if not signed or not hmac.compare_digest(signed[2], _signature(request, signed[1], secret, region, service)):
        mismatch = "The request signature we calculated does not match the signature you provided."
        raise AwsError.of(service, "bad signature", mismatch)
    return caller


def caller_named(name: str, account: Account, emulator: Emulator) -> Caller | None:
    """Returns the caller that a Fault's `by` names, or None if it has no way to make a request."""
    kind, _, rest = name.partition("/")
    if kind in ("Anonymous", "Account"):
        return Caller(name, Principal(f"arn:aws:iam::{rest}:root" if rest else ""))
    if kind == "AccessKey":
        return _holder(rest, "", account, emulator)[0]
    if kind == "AwsSecret":
        return _holder_of_stored_key(name, account, emulator)
    if not (identity := account.by_ref.get(name)):
        return None
    keys = identity.settings.get("access_keys")
    active = [key for key, status in keys.items() if status == "Active"] if isinstance(keys, dict) else []
    return Caller(name, Principal.of(identity), next(iter(active), ""), rest if kind == "IamRole" else "")


def _holder(key_id: str, token: str, account: Account, emulator: Emulator) -> tuple[Caller | None, str]:
    """Returns who holds an active key, and the key's secret."""
    user_name, key = emulator.user_key(key_id)
    if key and key.status == "Active" and not token:
        user = account.by_ref[f"IamUser/{user_name}"]
        return Caller(user.ref, Principal.of(user), key_id), key.secret_access_key
    session = emulator.session(key_id)
    if (
        not session
        or session.session_token != token
        or session.expiration.replace(tzinfo=UTC).timestamp() < time.time()
    ):
        return None, ""
    if not (role := account.by_ref.get(f"IamRole/{session.role_arn.rpartition('/')[2]}")):
        return None, ""
    principal = Principal.of(role, *([document(session.policy) or {}] if session.policy else []))
    return Caller(role.ref, principal, key_id, session.session_name), session.secret_access_key


def _holder_of_stored_key(ref: str, account: Account, emulator: Emulator) -> Caller | None:
    _, region, name = account.split(ref)
    with suppress(SecretsManagerClientError, ValueError, KeyError, TypeError):
        stored = json.loads(emulator.backend("secretsmanager", region).get_secret_value(name, "", "")["SecretString"])
        caller, secret = _holder(stored["AWS_ACCESS_KEY_ID"], "", account, emulator)
        return caller if caller and secret == stored["AWS_SECRET_ACCESS_KEY"] else None
    return None


def _signature(request: Request, names: str, secret: str, region: str, service: str) -> str:
    headers = {name: request.headers.get(name, "") for name in names.split(";")}
    again = AWSRequest(request.method, f"http://{request.headers.get('host')}{request.target}", headers, request.body)
    again.context["timestamp"] = request.headers.get("x-amz-date", "")
    signer = (S3SigV4Auth if service == "s3" else SigV4Auth)(Credentials("", secret), service, region)
    return str(signer.signature(signer.string_to_sign(again, signer.canonical_request(again)), again))
