"""What the gateway needs to know of a call to the AWS account, and the errors that it gives in AWS's place."""

import re

from aiohttp import web

from kubedrill.aws.calls import Request, read_call
from kubedrill.aws.errors import AwsError, Failure
from kubedrill.model.cloud.account import Operation
from kubedrill.model.cloud.names import Location
from kubedrill.record.types import Trouble

_REVEALS_A_SECRET = re.compile("secretsmanager:.*GetSecretValue|kms:Decrypt")
_TROUBLES: dict[Trouble, tuple[Failure, str]] = {
    "throttled": ("throttled", "Rate exceeded"),
    "unavailable": ("unavailable", "Service is unable to handle request."),
}


def operation_of(request: web.Request, body: bytes, home: Location | None) -> Operation | None:
    """Returns None for a request that the account will refuse as unreadable, since it reads it in the same way."""
    try:
        call = read_call(Request.of(request.method, request.rel_url.raw_path_qs, request.headers, body))
    except AwsError:
        return None
    return call.as_operation(home) if home else None


def suits_a_reader(operation: Operation) -> bool:
    return operation.effect == "read" and not _REVEALS_A_SECRET.match(operation.name)


def error(operation: Operation, failure: Failure, message: str) -> web.Response:
    reply = AwsError.of(operation.name.partition(":")[0], failure, message).reply
    return web.Response(status=reply.status, body=reply.body, headers=reply.headers)


def simulated_failure(operation: Operation, trouble: Trouble) -> web.Response:
    return error(
        operation, *_TROUBLES.get(trouble, ("internal", "We encountered an internal error. Please try again."))
    )
