"""Calls moto, and does what its API offers no way to do. Only this module and the inventory know its classes."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from typing import Any
from urllib.parse import urlencode

from moto.backends import get_backend
from moto.iam.access_control import PermissionResult
from moto.iam.models import AccessKeyLastUsed
from moto.kms import responses as kms_responses
from moto.moto_server.werkzeug_app import create_backend_app
from moto.s3.exceptions import S3ClientError
from moto.s3.models import FakeBucket, FakeKey
from werkzeug.test import Client

from kubedrill.aws.calls import ApiCall, Request
from kubedrill.aws.errors import AwsError, Reply
from kubedrill.aws.operations import model_of
from kubedrill.model.cloud.names import Location

_PASSED_HEADERS = ("x-amz-", "content-", "if-", "range", "cache-control", "expires")
_NOT_PASSED = ("x-amz-security-token", "content-length")
_REGIONAL_LISTINGS = (("sqs", "queues", "name"), ("kms", "keys", "id"), ("secretsmanager", "secrets", "arn"))


class Emulator:
    def __init__(self, home: Location) -> None:
        self.home = home
        # moto reads these at each use. The root filesystem is read-only, so objects stay in memory.
        os.environ.update(MOTO_IAM_LOAD_MANAGED_POLICIES="true", MOTO_S3_DEFAULT_KEY_BUFFER_SIZE=str(2**31))
        # moto applies these two kinds of policy itself, and wrongly: it ignores principals and misreads conditions.
        FakeBucket.get_permission = lambda *_: PermissionResult.NEUTRAL
        kms_responses.validate_policy = lambda *_: None
        self.key_names: dict[str, str] = {}
        """The alias under which a step made each KMS key, by the key's id. It names the key whatever its aliases."""
        self._message_keys: dict[str, str] = {}
        """The KMS key of each message that was in its queue when the queue's settings changed, by the message's id."""

    def backend(self, service: str, region: str = "aws") -> Any:
        return get_backend(service)[self.home.account][region]

    def regions(self, service: str) -> Iterator[tuple[str, Any]]:
        """Yields each region in which the service has been used, with its backend."""
        yield from dict.items(get_backend(service)[self.home.account])

    def send(self, call: ApiCall, request: Request, access_key: str = "") -> Reply:
        """Makes a call that has been allowed. Except for S3, moto is given the parameters that IAM has seen."""
        headers = {k: v for k, v in request.headers.items() if k.startswith(_PASSED_HEADERS) and k not in _NOT_PASSED}
        scope = f"{access_key or 'AKIA' + 'X' * 16}/20000101/{call.region}/{call.service}/aws4_request"
        headers |= {"authorization": f"AWS4-HMAC-SHA256 Credential={scope}", "x-moto-account-id": self.home.account}
        method, target, body = request.method, request.target, request.body
        if call.service != "s3":
            is_query = model_of(call.service).protocol == "query"
            method, target = "POST", "/"
            body = (urlencode(call.parameters) if is_query else json.dumps(call.parameters)).encode()
            headers["content-type"] = "application/" + ("x-www-form-urlencoded" if is_query else "x-amz-json-1.0")
            if is_query:
                headers.pop("x-amz-target", None)
        # A queue's URL takes this host, so it is one that resolves nowhere. With a dot, S3 would see a bucket in it.
        host = "aws" if call.service == "s3" else f"{call.service}.{call.region}.aws.internal"
        try:
            reply = _client(call.service).open(
                target, base_url=f"http://{host}", method=method, headers=headers, data=body
            )
        except NotImplementedError:
            raise AwsError.of(call.service, "unsupported", f"This account does not offer {call.name}") from None
        return Reply(reply.status_code, reply.data, {k: v for k, v in reply.headers if k.lower() != "status"})

    def stored_object(self, bucket: str, key: str, version: str = "") -> FakeKey | None:
        try:
            found = self.backend("s3").get_object(bucket, key, version_id=version or None)
        except S3ClientError:
            return None
        return found if isinstance(found, FakeKey) else None

    def queue(self, region: str, name: str) -> Any | None:
        return self.backend("sqs", region).queues.get(name)

    def pin_message_keys(self, region: str, name: str) -> None:
        """Notes the key that a queue's messages are under, since SQS leaves them so when the queue gets another."""
        if queue := self.queue(region, name):
            for message in queue._messages:
                self._message_keys.setdefault(message.id, queue.kms_master_key_id or "")

    def message_keys(self, region: str, name: str) -> set[str]:
        """Returns the pinned KMS keys of the messages that are still in a queue."""
        messages = queue._messages if (queue := self.queue(region, name)) else []
        return {key for message in messages if (key := self._message_keys.get(message.id))}

    @contextmanager
    def messages_as_new(self, region: str, name: str) -> Iterator[None]:
        """moto counts the 12 hours for which a message may be hidden from its sending, and AWS from its receipt."""
        queue = self.queue(region, name)
        sent = [(message, message.sent_timestamp) for message in (queue._messages if queue else [])]
        try:
            for message, _ in sent:
                message.sent_timestamp = int(time.time() * 1000)
            yield
        finally:
            for message, at in sent:
                message.sent_timestamp = at

    def sort_listings(self) -> None:
        """moto lists resources in the order of their making, which would single out those that a Fault has added."""
        iam = self.backend("iam")
        for store in (self.backend("s3").buckets, iam.users, iam.groups, iam.roles, iam.managed_policies):
            _sort(store, "name")
        for service, field, order in _REGIONAL_LISTINGS:
            for _, backend in self.regions(service):
                _sort(getattr(backend, field), order)

    def make_key(self, region: str, key_id: str, alias: str) -> None:
        """Gives a new KMS key the id that planning expects of this alias, and then the alias."""
        kms, name = self.backend("kms", region), alias.removeprefix("alias/")
        key, tags = kms.keys.pop(key_id), kms.tagger.get_tag_dict_for_resource(key_id)
        key.id = self.home.key_id(region, name)
        key.arn = self.home.arn_of("KmsKey", region, key.id)
        kms.keys[key.id], self.key_names[key.id] = key, name
        kms.tagger.tags[key.id] = tags
        kms.create_alias(key.id, f"alias/{name}")

    def make_access_key(self, made_id: str, key_id: str, secret: str) -> None:
        """Gives a new access key the id and the secret that a step chose, where it chose any."""
        iam = self.backend("iam")
        key = iam.access_keys.pop(made_id)
        key.access_key_id, key.secret_access_key = key_id or made_id, secret or key.secret_access_key
        iam.access_keys[key.access_key_id] = key

    def user_key(self, key_id: str) -> tuple[str, Any | None]:
        """Returns the name of a key's user, and the key. The name in the key itself is stale after a renaming."""
        keys = ((user.name, key) for user in self.backend("iam").users.values() for key in user.access_keys)
        return next(((name, key) for name, key in keys if key.access_key_id == key_id), ("", None))

    def session(self, key_id: str) -> Any | None:
        sessions = self.backend("sts").assumed_roles
        return next((session for session in sessions if session.access_key_id == key_id), None)

    def note_use(self, identity: str, key_id: str, call: ApiCall, at: float) -> None:
        """Updates when a key or a role was last used. The past is not made in order, so the time never goes back."""
        when = datetime.fromtimestamp(at, UTC).replace(tzinfo=None)
        if (key := self.user_key(key_id)[1]) and (not key.last_used or key.last_used.timestamp <= when):
            key.last_used = AccessKeyLastUsed(when, call.service, call.region)
        for role in self.backend("iam").roles.values() if identity.startswith("IamRole/") else ():
            if identity == f"IamRole/{role.name}" and (not role.last_used or role.last_used <= when):
                role.last_used, role.last_used_region = when, call.region


def _sort(store: dict[str, Any], attribute: str) -> None:
    ordered = sorted(dict.items(store), key=lambda item: getattr(item[1], attribute))
    dict.clear(store)
    dict.update(store, ordered)


@cache
def _client(service: str) -> Client:
    app = create_backend_app(service)
    app.config["PROPAGATE_EXCEPTIONS"] = True
    return Client(app, use_cookies=False)
