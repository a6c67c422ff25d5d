"""Calls from one service to another."""

from functools import cache
from typing import Any

import aiohttp
from aiohttp import web
from opentelemetry import propagate
from yarl import URL

from shop import settings
from shop.telemetry import UpstreamError, client_call


@cache
def _session() -> aiohttp.ClientSession:
    lifetime_s = settings.connection_lifetime_s()
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(ttl_dns_cache=int(lifetime_s), keepalive_timeout=lifetime_s / 2),
        timeout=aiohttp.ClientTimeout(
            total=settings.number("REQUEST_TIMEOUT_S"), connect=settings.number("CONNECT_TIMEOUT_S")
        ),
    )


class Service:
    def __init__(self, setting: str) -> None:
        self._url = URL(settings.text(setting))
        self._retries = int(settings.number("RETRIES"))

    async def get(self, path: str, **query: str | int) -> Any:
        """Only reads are tried again, and only when no time was lost on a timeout."""
        for _ in range(self._retries):
            try:
                return await self._send("GET", self._url.with_path(path).with_query(query))
            except UpstreamError as error:
                cause = error.__cause__
                if not isinstance(cause, aiohttp.ClientConnectionError) or isinstance(cause, TimeoutError):
                    raise
        return await self._send("GET", self._url.with_path(path).with_query(query))

    async def post(self, path: str, body: object) -> Any:
        return await self._send("POST", self._url.with_path(path), body)

    async def delete(self, path: str) -> Any:
        return await self._send("DELETE", self._url.with_path(path))

    async def _send(self, method: str, url: URL, body: object = None) -> Any:
        attributes = {"http.request.method": method, "url.full": str(url), "server.port": str(url.port)}
        failures = (aiohttp.ClientError, TimeoutError, ValueError)
        with client_call(method, url.host or "", attributes, failures) as span:
            headers: dict[str, str] = {}
            propagate.inject(headers)
            async with _session().request(method, url, json=body, headers=headers) as response:
                span.set_attribute("http.response.status_code", response.status)
                if response.status not in _PASSED_ON:
                    response.raise_for_status()
                reply = await response.json()
        if response.status in _PASSED_ON:
            raise _PASSED_ON[response.status](text=reply["error"])
        return reply


# The customer's own mistakes, which are no failure of the service that reports them.
_PASSED_ON: dict[int, type[web.HTTPClientError]] = {
    400: web.HTTPBadRequest,
    404: web.HTTPNotFound,
    409: web.HTTPConflict,
}
