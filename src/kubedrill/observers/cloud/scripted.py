"""Makes a Fault's calls to the account, and judges its checks."""

import io
import re
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, TypeVar
from urllib.parse import urlsplit

import botocore.session
import jmespath
import time_machine
from botocore import UNSIGNED, xform_name
from botocore.awsrequest import AWSResponse
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from jmespath.exceptions import JMESPathError
from urllib3 import HTTPResponse

from kubedrill.aws.calls import ApiCall, Request, read_call
from kubedrill.aws.errors import AwsError
from kubedrill.aws.operations import CHOSEN_BY_A_STEP
from kubedrill.errors import KubedrillError
from kubedrill.model.cloud.account import CloudSetup
from kubedrill.model.cloud.calls import AwsCall, AwsCheck, AwsStep
from kubedrill.observers.cloud.account import CLUSTER_ADDRESS, AwsAccount
from kubedrill.observers.cloud.callers import PIPELINE, Caller, caller_named
from kubedrill.observers.cloud.needs import Needs

C = TypeVar("C", bound=AwsCall)

_DAY_S = 86400
_NIGHT_S = 8 * 3600
_DENIALS = ("AccessDenied", "AccessDeniedException")


class Script:
    """An SDK whose requests go straight into the account."""

    def __init__(self, account: AwsAccount, setup: CloudSetup) -> None:
        self._account, self._setup = account, setup
        self._session, self._clients = botocore.session.get_session(), dict[tuple[str, str], Any]()
        self._caller: Caller | None = None
        """Who makes the current request. A check has no caller, and leaves no line in the trail."""

    def take(self, steps: Sequence[AwsStep]) -> None:
        """Makes the calls in order. It raises KubedrillError at the first that does not end as its step says."""
        for step in steps:
            for number, call in step.rounds():
                days_ago = int(step.days_ago) + (int(step.times) - number) * step.every_days
                # So that the whole past does not happen at the present time of day.
                earlier_s = zlib.crc32(f"{step.by} {days_ago}".encode()) % _NIGHT_S if days_ago else 0
                with _back_in_time(days_ago * _DAY_S + earlier_s + 60 * step.minutes_ago):
                    self._take(self._filled(call))
        self._account.emulator.sort_listings()

    def check(self, checks: Sequence[AwsCheck]) -> tuple[bool, str]:
        """Returns whether every call is as its check says, and what the first that is not showed."""
        calls = [self._filled(call) for check in checks for _, call in check.rounds()]
        for call in calls:
            if unmet := self._unmet_access(call) if call.allowed is not None else self._unmet_reply(call):
                return False, unmet
        return True, f"all {len(calls)} calls are as expected"

    def deliver_trail(self) -> None:
        s3, bucket = self._account.emulator.backend("s3"), self._setup.cloud.trail_bucket
        for at, key, content in self._account.trail.log_files():
            with time_machine.travel(at):
                s3.put_object(bucket, key, content)

    def _take(self, step: AwsStep) -> None:
        caller = self._named(step.by) if step.by else Caller(PIPELINE, None)
        if not caller:
            raise KubedrillError(f"{step.by} cannot call {step.call}, since it does not exist or is not active")
        self._caller = replace(caller, source_ip=step.source_ip or _address_of(caller))
        parameters = step.parameters
        chosen = {name: parameters.pop(name, "") for name in CHOSEN_BY_A_STEP.get(step.call, ())}
        try:
            reply = self._call(step, parameters)
        except (ClientError, BotoCoreError) as error:
            if step.denied and isinstance(error, ClientError) and error.response["Error"]["Code"] in _DENIALS:
                return
            raise KubedrillError(f"the step {step.call} failed for {str(parameters)[:200]}: {error}") from None
        if step.denied:
            raise KubedrillError(f"{step.by} was allowed {step.call}, and the step says that it is denied")
        emulator = self._account.emulator
        if chosen.get("Alias"):
            emulator.make_key(self._region(step), reply["KeyMetadata"]["KeyId"], chosen["Alias"])
        elif step.call == "iam:CreateAccessKey":
            secret = chosen["SecretAccessKey"] or self._setup.secrets.get(chosen["AccessKeyId"], "")
            emulator.make_access_key(reply["AccessKey"]["AccessKeyId"], chosen["AccessKeyId"], secret)
        elif chosen.get("Body"):
            part = {name: reply[name] for name in ("Bucket", "Key", "UploadId")} | {"PartNumber": 1, **chosen}
            self._call(step.model_copy(update={"call": "s3:UploadPart"}), part)

    def _unmet_access(self, check: AwsCheck) -> str | None:
        service, _, operation = check.call.partition(":")
        refusal = self._refusal(check, ApiCall(service, operation, self._region(check), check.parameters))
        if check.allowed:
            return refusal
        return None if refusal else f"{check.by} may call {check.call} with {check.input}"

    def _refusal(self, check: AwsCheck, call: ApiCall) -> str | None:
        account = self._account
        needs = Needs(call, account.settings, account.emulator)
        if not (caller := self._named(check.by)):
            return f"{check.by} does not exist, or has no active key"
        is_missing = not needs.resource or needs.resource.state == "pending deletion"
        if call.subject and is_missing and not call.operation.startswith("Create"):
            return f"{call.subject[1]} is gone"
        try:
            # Access counts as closed only if no condition that the caller might meet would open it.
            account.authorize(call, caller, list(needs), at_best=not check.allowed)
        except AwsError as error:
            return str(error)
        stored = call.text("Bucket"), call.text("Key"), call.text("VersionId")
        is_gone = call.name == "s3:GetObject" and check.allowed and not account.emulator.stored_object(*stored)
        return f"{stored[1]} is gone from {stored[0]}" if is_gone else None

    def _unmet_reply(self, check: AwsCheck) -> str | None:
        self._caller = None
        try:
            reply = self._call(check, check.parameters, every_page=True)
            if body := reply.get("Body"):
                reply["Body"] = body.read().decode(errors="replace")
        except ClientError as error:
            # So that an expression can ask for something to be missing.
            reply = {"Error": error.response["Error"]}
        reply.pop("ResponseMetadata", None)
        try:
            return None if jmespath.search(check.holds, reply) is True else f"{check.call} gave {str(reply)[:200]}"
        except JMESPathError as error:
            return f"{check.call} gave {str(reply)[:100]}: {error}"

    def _named(self, name: str) -> Caller | None:
        return caller_named(name, self._account.settings, self._account.emulator)

    def _region(self, call: AwsCall) -> str:
        return call.region or self._setup.cloud.region

    def _filled(self, call: C) -> C:
        text = call.model_dump_json().replace("{date}", f"{datetime.now(UTC):%Y-%m-%d}")
        return call.model_validate_json(re.sub(r"<(KmsKey/[\w:/-]+)>", lambda key: self._setup.cloud.arn(key[1]), text))

    def _call(self, call: AwsCall, parameters: dict[str, Any], *, every_page: bool = False) -> dict[str, Any]:
        (service, operation), region = call.call.split(":"), self._region(call)
        if (service, region) not in self._clients:
            config = Config(signature_version=UNSIGNED, retries={"total_max_attempts": 1})
            client = self._session.create_client(service, region, endpoint_url="http://aws.internal", config=config)
            client.meta.events.register("before-send", lambda request, **_: self._send(request, service, region))
            self._clients[service, region] = client
        client, method = self._clients[service, region], xform_name(operation)
        if every_page and client.can_paginate(method):
            return dict(client.get_paginator(method).paginate(**parameters).build_full_result())
        return dict(getattr(client, method)(**parameters))

    def _send(self, prepared: Any, service: str, region: str) -> AWSResponse:
        headers = {name: v.decode() if isinstance(v, bytes) else v for name, v in prepared.headers.items()}
        headers["Authorization"] = f"AWS4-HMAC-SHA256 Credential=-/20000101/{region}/{service}/aws4_request"
        body = prepared.body.read() if hasattr(prepared.body, "read") else prepared.body or b""
        target = urlsplit(prepared.url)._replace(scheme="", netloc="").geturl()
        request = Request.of(prepared.method, target, headers, body.encode() if isinstance(body, str) else body)
        try:
            call = read_call(request)
            if self._caller:
                reply = self._account.make(call, request, self._caller, by_a_consumer=True)
            else:
                reply = self._account.emulator.send(call, request)
        except AwsError as error:
            reply = error.reply
        raw = HTTPResponse(io.BytesIO(reply.body), preload_content=False)
        return AWSResponse(prepared.url, reply.status, reply.headers, raw)


@contextmanager
def _back_in_time(seconds: float) -> Iterator[None]:
    # This moves the clock of the whole process. Nothing else runs meanwhile, since the account has one thread.
    with time_machine.travel(time.time() - seconds) if seconds else nullcontext():
        yield


def _address_of(caller: Caller) -> str:
    """Returns an address that is always the same for one caller. The shop's users call from the cluster."""
    if caller.identity.startswith("IamUser/shop-"):
        return CLUSTER_ADDRESS
    number = sum(caller.identity.encode())
    return (
        f"10.20.{8 + number % 40}.{2 + number % 250}" if "Iam" in caller.identity else f"198.51.100.{2 + number % 250}"
    )
