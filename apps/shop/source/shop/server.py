"""The HTTP server that every service runs in."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from weakref import WeakKeyDictionary

from aiohttp import web
from aiohttp.typedefs import Handler
from opentelemetry import propagate, trace
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Counter, Histogram, generate_latest

from shop import settings
from shop.telemetry import BUCKETS, UpstreamError, tracer

Chore = Callable[[], Coroutine[None, None, None]]

log = logging.getLogger("http")

_requests = Counter("http_requests", "Requests answered", ["method", "route", "status"])
_seconds = Histogram("http_request_duration_seconds", "Time to answer", ["route"], buckets=BUCKETS)
_chores: list[Chore] = []
_closes_at: WeakKeyDictionary[asyncio.Task[None], float] = WeakKeyDictionary()

_SLOW_S = 0.5


def in_background(chore: Chore) -> Chore:
    """Runs it for as long as the service does. If it fails, the service exits."""
    _chores.append(chore)
    return chore


async def _health(request: web.Request) -> web.Response:
    return web.Response(text="ok")


async def _metrics(request: web.Request) -> web.Response:
    return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})


@web.middleware
async def _retire_connections(request: web.Request, handler: Handler) -> web.StreamResponse:
    response = await handler(request)
    # aiohttp serves each connection from one task.
    if time.monotonic() > _closes_at.setdefault(request.task, time.monotonic() + settings.connection_lifetime_s()):
        response.force_close()
    return response


@web.middleware
async def _observe(request: web.Request, handler: Handler) -> web.StreamResponse:
    if request.match_info.handler in (_health, _metrics):
        return await handler(request)
    resource = request.match_info.route.resource
    route = resource.canonical if resource else "unknown"
    started = time.monotonic()
    with tracer.start_as_current_span(
        f"{request.method} {route}",
        context=propagate.extract(request.headers),
        kind=trace.SpanKind.SERVER,
        attributes={"http.request.method": request.method, "http.route": route, "url.path": request.path},
    ) as span:
        response, problem = await _answer(request, handler)
        seconds = time.monotonic() - started
        span.set_attribute("http.response.status_code", response.status)
        details = {"route": route, "status": response.status, "duration_ms": round(seconds * 1000)}
        if response.status >= 500:
            span.set_status(trace.StatusCode.ERROR, problem)
            log.error("request failed: %s", problem, extra=details)
        elif seconds > _SLOW_S:
            log.warning("slow request", extra=details)
        else:
            log.debug("request", extra=details)
    _requests.labels(request.method, route, response.status).inc()
    _seconds.labels(route).observe(seconds)
    return response


async def _answer(request: web.Request, handler: Handler) -> tuple[web.StreamResponse, str]:
    try:
        return await handler(request), ""
    except web.HTTPException as refusal:
        status, problem = refusal.status, refusal.text or refusal.reason
    except UpstreamError as error:
        status, problem = 503, str(error)
    except Exception as error:
        log.exception("unhandled error")
        status, problem = 500, repr(error)
    # Callers learn that it failed. Why it did stays in this service's logs and spans.
    shown = problem if status < 500 else "service unavailable"
    return web.json_response({"error": shown}, status=status), problem


def whole_number(value: object, name: str) -> int:
    if not (str(value).isdecimal() and len(str(value)) < 10):
        raise web.HTTPBadRequest(text=f"{name} must be a whole number")
    return int(str(value))


def run(routes: web.RouteTableDef) -> None:
    app = web.Application(middlewares=[_retire_connections, _observe])
    app.add_routes([*routes, web.get("/healthz", _health), web.get("/metrics", _metrics)])
    running: list[asyncio.Task[None]] = []

    def stop_if_failed(task: asyncio.Task[None]) -> None:
        if not task.cancelled():
            log.critical("background task ended", exc_info=task.exception())
            raise SystemExit(1)

    async def start_chores(app: web.Application) -> None:
        for chore in _chores:
            running.append(asyncio.create_task(chore()))
            running[-1].add_done_callback(stop_if_failed)

    app.on_startup.append(start_chores)
    port = int(settings.number("PORT"))
    log.info("listening", extra={"port": port})
    web.run_app(app, port=port, print=None, access_log=None, shutdown_timeout=1)
