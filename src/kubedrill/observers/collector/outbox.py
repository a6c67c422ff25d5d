"""Stores Alertmanager's webhooks and Prometheus's remote writes for the host to fetch.

They cannot be sent directly, since the cluster may have no route out.
"""

from aiohttp import web

from kubedrill.observers.journal import Journal
from kubedrill.record.telemetry import CapturedRequest

_KEPT_HEADERS = ("Content-Type", "Content-Encoding", "User-Agent", "X-Prometheus-Remote-Write-Version")


def routes() -> list[web.RouteDef]:
    return [_route(name) for name in ("pages", "samples")]


def _route(name: str) -> web.RouteDef:
    journal = Journal(name)

    async def keep(request: web.Request) -> web.Response:
        headers = {header: request.headers[header] for header in _KEPT_HEADERS if header in request.headers}
        journal.write(CapturedRequest(headers=headers, body=await request.read()))
        return web.Response(status=204)

    return web.post(f"/outbox/{name}", keep)
