"""The HTTP servers that the host runs for a service to call. Each requires the episode's token."""

import base64
import hmac
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

import aiohttp
from aiohttp import web
from aiohttp.typedefs import Handler
from yarl import URL

from kubedrill.kube.forwarding import LOOPBACK
from kubedrill.observers.gateway import proxy

# This is the gateway's own limit.
_MAX_BODY_BYTES = 8 * 1024 * 1024


@asynccontextmanager
async def listening(address: str, handler: Handler, *, decompress: bool = True) -> AsyncIterator[int]:
    """Serves every request with `handler` on a free port, which it yields."""
    app = web.Application(client_max_size=_MAX_BODY_BYTES)
    app.router.add_route("*", "/{path:.*}", handler)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1, auto_decompress=decompress)
    await runner.setup()
    try:
        await web.TCPSite(runner, address, 0).start()
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()


def require_token(request: web.Request, token: str) -> None:
    """Raises a 401 unless the request has the token as its bearer token, or as the password of any user."""
    scheme, _, value = request.headers.get("Authorization", "").partition(" ")
    offered = value.strip().encode(errors="replace") if scheme.lower() == "bearer" else b""
    if scheme.lower() == "basic":
        with suppress(ValueError):
            offered = base64.b64decode(value).partition(b":")[2]
    if not hmac.compare_digest(offered, token.encode()):
        raise web.HTTPUnauthorized(
            text="send the episode's token as Authorization: Bearer TOKEN, or as the password of any user\n",
            headers={"WWW-Authenticate": 'Basic realm="on-call"'},
        )


@asynccontextmanager
async def guarding(address: str, port: int, token: str) -> AsyncIterator[int]:
    """Serves a proxy to a port on loopback, for requests that carry the token, and yields the proxy's port."""
    async with (
        aiohttp.ClientSession(
            # A query may take as long as the gateway lets it, and the end of the episode cuts it off.
            timeout=aiohttp.ClientTimeout(connect=proxy.CONNECT_TIMEOUT_S),
            # kubectl's forward is started again when it breaks, which would leave kept connections dead.
            connector=aiohttp.TCPConnector(force_close=True, limit=0),
            auto_decompress=False,
            skip_auto_headers=("Accept-Encoding", "Content-Type", "User-Agent"),
            cookie_jar=aiohttp.DummyCookieJar(),
        ) as http,
        listening(address, partial(_pass_on, http, port, token), decompress=False) as guarded,
    ):
        yield guarded


async def _pass_on(http: aiohttp.ClientSession, port: int, token: str, request: web.Request) -> web.StreamResponse:
    require_token(request, token)
    url, body = proxy.target(URL(f"http://{LOOPBACK}:{port}"), request), await request.read()
    try:
        return await proxy.relay(http, request, url, proxy.passed_on(request.headers), body, lambda _: None)
    except (aiohttp.ClientError, OSError) as error:
        raise web.HTTPBadGateway(text=f"the gateway did not answer: {error}\n") from None
