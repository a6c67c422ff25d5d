"""Builds the replies that the gateway gives in a backend's place."""

from http import HTTPStatus

from aiohttp import web

from kubedrill.record.types import Trouble


def refusal(status: int, reason: str, message: str) -> web.Response:
    """Returns an error in the form of a Kubernetes Status, which kubectl prints as a sentence."""
    body = {"kind": "Status", "apiVersion": "v1", "status": "Failure"}
    return web.json_response(body | {"reason": reason, "message": message, "code": status}, status=status)


def simulated_failure(backend: str, trouble: Trouble, retry_after_s: int | None) -> web.Response:
    """Returns the reply of an overloaded API server, or of a proxy in front of an overloaded telemetry backend."""
    if trouble == "throttled":
        text = "Too many requests, please try again later.\n"
        return web.Response(status=429, text=text, headers={"Retry-After": str(retry_after_s)})
    status = HTTPStatus.SERVICE_UNAVAILABLE if trouble == "unavailable" else HTTPStatus.GATEWAY_TIMEOUT
    if backend != "kubernetes":
        return web.Response(status=status, text=f"{status.phrase}\n")
    if trouble == "unavailable":
        return refusal(status, "ServiceUnavailable", "the server is currently unable to handle the request")
    return refusal(status, "Timeout", "Timeout: request did not complete within the allotted timeout")
