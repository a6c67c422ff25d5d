"""Serves the logs through Loki's HTTP API, and on a page for people."""

import heapq
import re
import time
from collections.abc import Mapping
from datetime import UTC, datetime

import jinja2
from aiohttp import web

from kubedrill.observers.collector import logql
from kubedrill.observers.collector.logs import LogStore
from kubedrill.record.telemetry import Attributes

MAX_LIMIT = 5000
_Entry = tuple[int, Attributes, str]

_UNITS_NS = {"ms": 10**6, "s": 10**9, "m": 60 * 10**9, "h": 3600 * 10**9, "d": 86400 * 10**9}
_PAGES = jinja2.Environment(loader=jinja2.PackageLoader(__package__ or "", "."), autoescape=True)


def _instant_ns(text: str) -> int:
    """Parses a time as Loki does: seconds for up to ten digits or a fraction, nanoseconds for more, else RFC 3339."""
    if text.isdecimal() and len(text) > 10:
        return int(text)
    if re.fullmatch(r"\d+(\.\d*)?", text):
        return int(float(text) * 10**9)
    return int(datetime.fromisoformat(text).timestamp() * 10**9)


def _duration_ns(text: str) -> int:
    if not re.fullmatch(r"(\d+(ms|[smhd]))+", text):
        raise ValueError(f"since must be a duration such as 5m, not {text!r}")
    return sum(int(count) * _UNITS_NS[unit] for count, unit in re.findall(r"(\d+)(ms|[smhd])", text))


def search(store: LogStore, form: Mapping[str, str]) -> list[_Entry]:
    try:
        query = logql.parse(form.get("query", ""))
        end = _instant_ns(form["end"]) if "end" in form else time.time_ns()
        start = _instant_ns(form["start"]) if "start" in form else end - _duration_ns(form.get("since", "1h"))
        limit = int(form.get("limit", 100))
        if not 0 < limit <= MAX_LIMIT:
            raise ValueError(f"limit must be from 1 to {MAX_LIMIT}")
    except (logql.QueryError, ValueError, OverflowError) as error:
        raise web.HTTPBadRequest(text=f"{error}\n") from None
    selected = {id(labels) for labels in store.streams() if query.selects(labels)}
    found = (e for e in store.lines if id(e[1]) in selected and start <= e[0] <= end and query.keeps(e[2]))
    take = heapq.nsmallest if form.get("direction", "").lower() == "forward" else heapq.nlargest
    return take(limit, found, key=lambda entry: entry[0])


def routes(store: LogStore) -> list[web.RouteDef]:
    def success(data: object) -> web.Response:
        return web.json_response({"status": "success", "data": data})

    async def query_range(request: web.Request) -> web.Response:
        form = {**request.query, **{key: str(value) for key, value in (await request.post()).items()}}
        streams: dict[int, tuple[Attributes, list[list[str]]]] = {}
        for at_ns, labels, text in search(store, form):
            streams.setdefault(id(labels), (labels, []))[1].append([str(at_ns), text])
        result = [{"stream": labels, "values": values} for labels, values in streams.values()]
        return success({"resultType": "streams", "result": result})

    async def names(request: web.Request) -> web.Response:
        return success(sorted({name for labels in store.streams() for name in labels}))

    async def values(request: web.Request) -> web.Response:
        name = request.match_info["name"]
        return success(sorted({labels[name] for labels in store.streams() if name in labels}))

    async def page(request: web.Request) -> web.Response:
        form = {"query": '{app=~".+"}', "limit": "200", **request.query}
        lines = [
            f"{datetime.fromtimestamp(at_ns / 1e9, UTC):%H:%M:%S} {labels['pod']} {text}"
            for at_ns, labels, text in reversed(search(store, form))
        ]
        html = _PAGES.get_template("logs.html").render(query=form["query"], lines=lines)
        return web.Response(text=html, content_type="text/html")

    return [
        web.get("/loki/api/v1/query_range", query_range),
        web.post("/loki/api/v1/query_range", query_range),
        web.get("/loki/api/v1/labels", names),
        web.get("/loki/api/v1/label/{name}/values", values),
        web.get("/", page),
    ]
