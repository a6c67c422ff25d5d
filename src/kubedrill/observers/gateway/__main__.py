"""python -m kubedrill.observers.gateway MONITORING_HOST SHOP_URL"""

import asyncio
import hmac
import ssl
import sys
from functools import partial
from pathlib import Path

import aiohttp
from aiohttp import web
from yarl import URL

from kubedrill.kube import streams
from kubedrill.model.calls import writes_to_observers
from kubedrill.model.endpoints import JOURNALS_PORT, KUBERNETES_PORT, PORTS
from kubedrill.observers import journal, serving
from kubedrill.observers.gateway import proxy
from kubedrill.observers.gateway.recorder import Recorder
from kubedrill.observers.resolver import LastKnownResolver

_SECRETS = Path("/secrets")
_CLOSED = journal.FOLDER.parent / "closed"


def _refuse(status: int, reason: str, message: str) -> web.Response:
    """In the shape of a Kubernetes Status, which kubectl prints as a sentence."""
    body = {"kind": "Status", "apiVersion": "v1", "status": "Failure"}
    return web.json_response(body | {"reason": reason, "message": message, "code": status}, status=status)


class Gateway:
    def __init__(self, http: aiohttp.ClientSession) -> None:
        self._http = http
        self._recorder = Recorder()
        self._authorization = b"Bearer " + (_SECRETS / "token").read_bytes()
        self._running: set[asyncio.Task[None]] = set()

    def route(self, backend: str, base: URL) -> list[web.RouteDef]:
        return [web.route("*", "/{path:.*}", partial(self._handle, backend, base))]

    async def close(self, request: web.Request) -> web.Response:
        """Ends the agent's access, open shells included, so that nothing can prop the shop up while it is judged."""
        _CLOSED.touch()
        for task in self._running:
            task.cancel()
        return web.Response()

    async def reopen(self, request: web.Request) -> web.Response:
        """For an Episode that takes over the shop. The calls so far are in the record of the one before."""
        self._recorder.clear()
        _CLOSED.unlink(missing_ok=True)
        return web.Response()

    async def _handle(self, backend: str, base: URL, request: web.Request) -> web.StreamResponse:
        offered = request.headers.get("Authorization", "").encode(errors="replace")
        if backend == "kubernetes" and not hmac.compare_digest(offered, self._authorization):
            return _refuse(401, "Unauthorized", "use the kubeconfig that came with the page")
        body = await request.read()
        if _CLOSED.exists():
            return _refuse(403, "Forbidden", "the incident is closed")

        on_status = partial(self._recorder.reply, self._recorder.call(backend, request, body))
        if writes_to_observers(backend, request.method, request.path):
            on_status(403)
            return _refuse(403, "Forbidden", "the monitoring is read-only")
        upgrading = backend == "kubernetes" and "Upgrade" in request.headers
        url, headers = proxy.target(base, request), proxy.passed_on(request.headers, upgrading=upgrading)
        if backend == "kubernetes":
            headers.update(streams.authorization())
        self._running.add(request.task)
        try:
            if upgrading:
                return await proxy.splice(request, url, headers, streams.trust(), on_status)
            return await proxy.relay(self._http, request, url, headers, body, on_status)
        except (aiohttp.ClientError, OSError, EOFError) as error:
            on_status(502)
            return _refuse(502, "ServiceUnavailable", f"{backend} did not answer: {error or 'timed out'}")
        finally:
            self._running.discard(request.task)


async def main(monitoring_host: str, shop_url: str) -> None:
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(_SECRETS / "server.pem")
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(
            resolver=LastKnownResolver(),
            use_dns_cache=False,
            ssl=streams.trust(),
            limit=0,
            keepalive_timeout=2,
        ),
        # A watch or a followed log may last as long as the Episode, whose own deadline ends it.
        timeout=aiohttp.ClientTimeout(connect=proxy.CONNECT_TIMEOUT_S),
        auto_decompress=False,
        skip_auto_headers=("Accept-Encoding", "Content-Type", "User-Agent"),
        cookie_jar=aiohttp.DummyCookieJar(),
    ) as http:
        gateway = Gateway(http)
        await serving.serve(KUBERNETES_PORT, gateway.route("kubernetes", streams.server()), tls=tls, decompress=False)
        for backend, port in PORTS.items():
            base = URL(shop_url if backend == "shop" else f"http://{monitoring_host}:{port}")
            await serving.serve(port, gateway.route(backend, base), decompress=False)
        controls = [web.post("/close", gateway.close), web.post("/reopen", gateway.reopen)]
        await serving.serve(JOURNALS_PORT, [journal.ROUTE, *controls])
        await asyncio.Event().wait()


if __name__ == "__main__":
    serving.run(main(*sys.argv[1:]))
