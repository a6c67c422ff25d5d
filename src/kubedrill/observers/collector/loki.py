"""Serves the logs through Loki's HTTP API, and on a page for people."""

import asyncio
import heapq
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import jinja2
from aiohttp import web
from aiohttp.typedefs import Handler
from multidict import MultiDict

from kubedrill.observers.collector.logql.parsing import USAGE, parse
from kubedrill.observers.collector.logql.queries import Expression, Labels, Line, LogQuery, Source, is_scalar
from kubedrill.observers.collector.logql.stages import Entry
from kubedrill.observers.collector.logql.values import QueryError, seconds
from kubedrill.observers.collector.logs import LogStore

# These are Loki's own default limits.
MAX_LIMIT = 5000
MAX_SERIES = 500
MAX_STEPS = 11_000

Form = MultiDict[str]

_QUERY_S = 20
_BUILD = {"version": "3.5.0", "revision": "", "branch": "", "buildUser": "", "buildDate": "", "goVersion": ""}
_PAGES = jinja2.Environment(loader=jinja2.PackageLoader(__package__ or "", "."), autoescape=True)


def _instant_ns(text: str) -> int:
    """Parses a time as Loki does: seconds for up to ten digits or a fraction, nanoseconds for more, else RFC 3339."""
    if text.isdecimal() and len(text) > 10:
        return int(text)
    if re.fullmatch(r"\d+(\.\d*)?", text):
        return int(float(text) * 10**9)
    return int(datetime.fromisoformat(text).timestamp() * 10**9)


def _span_ns(form: Form) -> tuple[int, int]:
    given = form.get("end") or form.get("time")
    end = _instant_ns(given) if given else time.time_ns()
    start = _instant_ns(form["start"]) if form.get("start") else end - int(seconds(form.get("since", "1h")) * 1e9)
    if start > end:
        raise ValueError("end must not be before start")
    return start, end


def _lines(source: Source, query: LogQuery, form: Form) -> list[Entry]:
    if not 0 < (limit := int(form.get("limit", 100))) <= MAX_LIMIT:
        raise ValueError(f"limit must be from 1 to {MAX_LIMIT}")
    take = heapq.nsmallest if form.get("direction", "").lower() == "forward" else heapq.nlargest
    return take(limit, query.entries(source, *_span_ns(form)), key=lambda entry: entry.at_ns)


def _streams(source: Source, query: LogQuery, form: Form) -> dict[str, object]:
    streams: dict[Labels, list[list[str]]] = defaultdict(list)
    for entry in _lines(source, query, form):
        streams[tuple(sorted(entry.labels.items()))].append([str(entry.at_ns), entry.line])
    return {"resultType": "streams", "result": [{"stream": dict(key), "values": one} for key, one in streams.items()]}


def _samples(source: Source, expression: Expression, times_ns: range) -> dict[Labels, list[list[object]]]:
    series: dict[Labels, list[list[object]]] = defaultdict(list)
    for at_ns, vector in zip(times_ns, expression.at(source, times_ns), strict=True):
        for labels, value in vector.items():
            series[labels].append([round(at_ns / 1e9, 3), f"{value:.15g}".replace("nan", "NaN")])
    if len(series) > MAX_SERIES:
        raise QueryError(f"maximum of series ({MAX_SERIES}) reached for a single query; add sum by (...)")
    return series


def query_range(source: Source, form: Form) -> dict[str, object]:
    if isinstance(query := parse(form.get("query", "")), LogQuery):
        return _streams(source, query, form)
    (start, end), step = _span_ns(form), form.get("step", "")
    step_s = (
        max(1, (end - start) // (250 * 10**9)) if not step else float(step) if step[-1].isdigit() else seconds(step)
    )
    if step_s <= 0 or (end - start) / 1e9 / step_s > MAX_STEPS:
        raise ValueError(f"exceeded maximum resolution of {MAX_STEPS} points per time series; take a longer step")
    series = _samples(source, query, range(start, end + 1, int(step_s * 1e9)))
    return {"resultType": "matrix", "result": [{"metric": dict(key), "values": one} for key, one in series.items()]}


def instant_query(source: Source, form: Form) -> dict[str, object]:
    if isinstance(query := parse(form.get("query", "")), LogQuery):
        return _streams(source, query, form)
    end = _span_ns(form)[1]
    series = _samples(source, query, range(end, end + 1))
    if is_scalar(query):
        return {"resultType": "scalar", "result": series[()][0]}
    return {"resultType": "vector", "result": [{"metric": dict(key), "value": one[0]} for key, one in series.items()]}


def _selected(source: Source, form: Form) -> Iterator[Line]:
    """Returns the lines of the streams that any of the form's selectors picks, or of all if it has none."""
    queries = [parse(text) for name in ("query", "match", "match[]") for text in form.getall(name, []) if text]
    selectors = [query for query in queries if isinstance(query, LogQuery)]
    if len(selectors) < len(queries):
        raise QueryError('give a selector, such as {app="cart"}')
    return source.select(lambda labels: not selectors or any(one.selects(labels) for one in selectors), *_span_ns(form))


def series(source: Source, form: Form) -> list[Mapping[str, str]]:
    return list({id(stream): stream for _, stream, _ in _selected(source, form)}.values())


def index_stats(source: Source, form: Form) -> dict[str, int]:
    lines = list(_selected(source, form))
    count, size = len({id(stream) for _, stream, _ in lines}), sum(len(text) for _, _, text in lines)
    return {"streams": count, "chunks": count, "entries": len(lines), "bytes": size}


def _label_names(source: Source, form: Form) -> list[str]:
    return sorted({name for labels in series(source, form) for name in labels})


def _label_values(source: Source, form: Form) -> list[str]:
    return sorted({labels[form["name"]] for labels in series(source, form) if form["name"] in labels})


def _page(source: Source, form: Form) -> str:
    text = form.get("query", '{app=~".+"}')
    if not isinstance(query := parse(text), LogQuery):
        raise QueryError("this page shows lines, and not counts")
    lines = [
        f"{datetime.fromtimestamp(entry.at_ns / 1e9, UTC):%H:%M:%S} {entry.stream['pod']} {entry.line}"
        for entry in reversed(_lines(source, query, Form({"limit": "200", **form})))
    ]
    return _PAGES.get_template("logs.html").render(query=text, lines=lines)


def routes(store: LogStore) -> list[web.RouteDef]:
    # A thread keeps the collector following the logs during a query. There is only one, which bounds the memory even
    # when callers hang up and leave their queries running.
    one_at_a_time = ThreadPoolExecutor(1)

    def serving(find: Callable[[Source, Form], object], respond: Callable[[object], web.Response]) -> Handler:
        async def handle(request: web.Request) -> web.Response:
            posted = [(key, str(value)) for key, value in (await request.post()).items()]
            form = Form([*request.match_info.items(), *posted, *request.query.items()])
            source = Source(list(store.lines), time.monotonic() + _QUERY_S)
            try:
                return respond(await asyncio.get_running_loop().run_in_executor(one_at_a_time, find, source, form))
            except (QueryError, ValueError, OverflowError) as error:
                raise web.HTTPBadRequest(text=f"{error}\n") from None

        return handle

    def success(data: object) -> web.Response:
        return web.json_response({"status": "success", "data": data})

    async def other(request: web.Request) -> web.Response:
        if request.path == "/ready":
            return web.Response(text="ready\n")
        if request.path == "/loki/api/v1/status/buildinfo":
            return web.json_response(_BUILD)
        raise web.HTTPNotFound(text=f"/loki/api/v1/ has {', '.join(api)}, and {USAGE}\n")

    finders = {"query": instant_query, "query_range": query_range, "series": series, "labels": _label_names}
    api = {path: serving(find, success) for path, find in (finders | {"label/{name}/values": _label_values}).items()}
    api["index/stats"] = serving(index_stats, web.json_response)
    return [
        *(web.route("*", f"/loki/api/v1/{path}", handler) for path, handler in api.items()),
        web.get("/", serving(_page, lambda html: web.Response(text=str(html), content_type="text/html"))),
        web.route("*", "/{path:.*}", other),
    ]
