"""Records each call before it is forwarded, and its status once that is known."""

import json
import re
import time
from pathlib import Path

from aiohttp import web
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet

from kubedrill.files.json_files import whole_lines
from kubedrill.model.cloud.account import Operation
from kubedrill.model.observers.calls import is_eviction
from kubedrill.observers.journal import Journal
from kubedrill.record.types import Call, Reply, Trouble

KEPT_BODY_CHARS = 16_384

_NAME_CHARS = 253
PROTOBUF_MAGIC = b"k8s\x00"


def subject_of(body: bytes) -> str | None:
    """Returns the name of the object in a request's body, which kubectl sends as JSON or protobuf."""
    try:
        if body.startswith(PROTOBUF_MAGIC):
            # The envelope's field 2 is the object, whose field 1 is its metadata, whose field 1 is the name.
            return protobuf_field(body.removeprefix(PROTOBUF_MAGIC), 2, 1, 1).decode()[:_NAME_CHARS] or None
        return str(json.loads(body)["metadata"]["name"])[:_NAME_CHARS]
    except (DecodeError, KeyError, TypeError, ValueError, RecursionError):
        return None


def is_binary_dry_run(method: str, path: str, body: bytes) -> bool:
    """Returns whether a deletion or an eviction asks for a dry run in a protobuf body.

    Grading reads JSON bodies itself. dryRun is field 5 of DeleteOptions, which is field 2 of an Eviction.
    """
    if not body.startswith(PROTOBUF_MAGIC) or not (method == "DELETE" or is_eviction(method, path)):
        return False
    try:
        return bool(protobuf_field(body.removeprefix(PROTOBUF_MAGIC), *((2, 5) if method == "DELETE" else (2, 2, 5))))
    except DecodeError:
        return False


def protobuf_field(message: bytes, *numbers: int) -> bytes:
    """Returns the nested protobuf field at this path of numbers. Like the API server, it takes the last duplicate."""
    for number in numbers:
        known = UnknownFieldSet(Empty.FromString(message))
        fields = (known[index] for index in reversed(range(len(known))))
        message = next((bytes(f.data) for f in fields if f.field_number == number and f.wire_type == 2), b"")
    return message


class Recorder:
    def __init__(self, folder: Path) -> None:
        self._calls, self._replies = Journal("calls", folder), Journal("replies", folder)
        self._count = sum(1 for _ in whole_lines(self._calls.path))

    def call(self, backend: str, request: web.Request, body: bytes, aws: Operation | None = None) -> Call:
        self._count += 1
        creates = backend == "kubernetes" and request.method == "POST"
        secret = "secrets" in request.path.split("/") and request.method != "DELETE"
        secret |= bool(aws and re.match("secretsmanager:|kms:(En|De)crypt|iam:.*(Password|LoginProfile)", aws.name))
        binary = body.startswith(PROTOBUF_MAGIC)
        call = Call(
            number=self._count,
            at=time.time(),
            backend=backend,
            method=request.method,
            path=request.path,
            query=list(request.query.items()),
            body="(not kept)" if body and (secret or binary) else body.decode(errors="replace")[:KEPT_BODY_CHARS],
            subject=subject_of(body) if creates else None,
            binary_dry_run=is_binary_dry_run(request.method, request.path, body),
            command=request.headers.get("Kubectl-Command"),
            aws=aws,
        )
        self._calls.write(call)
        return call

    def clear(self) -> None:
        self._calls.clear()
        self._replies.clear()
        self._count = 0

    def reply(self, number: int, status: int, trouble: Trouble | None = None, retry_after_s: int | None = None) -> None:
        self._replies.write(Reply(number=number, status=status, trouble=trouble, retry_after_s=retry_after_s))
