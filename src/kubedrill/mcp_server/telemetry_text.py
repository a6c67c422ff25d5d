"""Turns the replies of the telemetry APIs into short text.

As JSON they would fill a model's context with punctuation.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from operator import itemgetter
from typing import Any

from kubedrill.agents.support import shell

_Json = Any

_OMITTED_TAGS = ("k8s.", "otel.status_code", "internal.", "span.kind")
_MAX_SUMMARY_CHARS = 390


def alerts(reply: _Json) -> str:
    lines = (f"{one['startsAt']} {_labels(one['labels'])} {one['annotations'].get('summary', '')}" for one in reply)
    return shell.cut("\n".join(lines))


def series(reply: _Json, limit: int) -> str:
    result = reply["data"]["result"]
    if reply["data"]["resultType"] in ("scalar", "string"):
        return str(result[1])

    def values(one: _Json) -> str:
        if "values" not in one:
            return str(one["value"][1])
        return " ".join(f"{_time_of_day(at)}={_rounded(value)}" for at, value in one["values"])

    shown = _that_fit(f"{_labels(one['metric'])} {values(one)}" for one in result[:limit])
    more = len(result) - len(shown)
    return "\n".join([*shown, *([f"[{more} more series; aggregate, filter or raise `limit`]"] if more else [])])


def logs(reply: _Json, limit: int) -> str:
    if reply["data"]["resultType"] != "streams":
        return series(reply, limit)
    streams = reply["data"]["result"]
    lines = sorted((int(at), one["stream"].get("pod", "-"), text) for one in streams for at, text in one["values"])
    shown = _that_fit(f"{_time_of_day(at_ns / 1e9)} {pod} {text}" for at_ns, pod, text in reversed(lines))
    is_all = len(shown) == len(lines) < limit
    return "\n".join([*([] if is_all else ["[there may be earlier lines; give `end` for those]"]), *reversed(shown)])


def trace_list(reply: _Json) -> str:
    """Returns a line for each trace, with its first span and the deepest one that failed."""
    lines = []
    for trace in sorted(reply["data"] or [], key=_started_at):
        spans = list(_in_order(trace))
        failed = [(depth, span) for depth, span in spans if _tags(span).get("error")]
        line = f"{_time_of_day(_started_at(trace))} {trace['traceID']} {_timed(trace, spans[0][1])}"
        deepest = f"; deepest error in {_span(trace, max(failed, key=itemgetter(0))[1])}" if failed else ""
        lines.append(f"{line}, {len(spans)} spans{deepest}"[:_MAX_SUMMARY_CHARS])
    return "\n".join([*lines, "[give `trace_id` for all the spans of one]"]) if lines else ""


def span_tree(reply: _Json) -> str:
    (trace,) = reply["data"]
    lines = (f"{'  ' * depth}{_span(trace, span)}" for depth, span in _in_order(trace))
    return shell.cut("\n".join([f"trace {trace['traceID']} at {_time_of_day(_started_at(trace))}", *lines]))


def refusal(output: str) -> str:
    """Returns the server's reason from what curl printed for a request that was refused."""
    body = re.sub(r"curl: \(22\) .*\n?", "", output).strip()
    try:
        reply = json.loads(body)
        # Prometheus has the first field, the gateway the second, and Jaeger the third.
        return str(reply.get("error") or reply.get("message") or reply["errors"][0]["msg"])
    except (ValueError, AttributeError, LookupError):
        return body or output


def _that_fit(lines: Iterable[str]) -> list[str]:
    """Returns as many of the first lines as one output may hold. A first line that is too long is cut."""
    kept: list[str] = []
    room = shell.MAX_OUTPUT_BYTES
    for line in lines:
        if (room := room - len(line) - 1) < 0:
            return kept or [shell.cut(line)]
        kept.append(line)
    return kept


def _in_order(trace: _Json) -> Iterator[tuple[int, _Json]]:
    """Yields each span with its depth, after its parent."""
    spans = sorted(trace["spans"], key=itemgetter("startTime"))
    known = {span["spanID"] for span in spans}
    children: dict[str | None, list[_Json]] = {}
    for span in spans:
        parent = next((ref["spanID"] for ref in span["references"] or [] if ref["spanID"] in known), None)
        children.setdefault(parent, []).append(span)
    stack = [(1, span) for span in reversed(children.pop(None, []))]
    while stack:
        depth, span = stack.pop()
        yield depth, span
        stack += [(depth + 1, child) for child in reversed(children.pop(span["spanID"], []))]


def _started_at(trace: _Json) -> float:
    return float(min(span["startTime"] for span in trace["spans"]) / 1e6)


def _tags(span: _Json) -> dict[str, object]:
    return {tag["key"]: tag["value"] for tag in sorted(span["tags"], key=itemgetter("key"))}


def _timed(trace: _Json, span: _Json) -> str:
    service = trace["processes"][span["processID"]]["serviceName"]
    return f"{service}: {span['operationName']} {span['duration'] / 1000:.0f} ms"


def _span(trace: _Json, span: _Json) -> str:
    tags = _tags(span)
    mark = ["ERROR"] if tags.pop("error", False) else []
    shown = (f"{key}={value}" for key, value in tags.items() if not key.startswith(_OMITTED_TAGS))
    return " ".join([_timed(trace, span), *mark, *shown])


def _rounded(value: str) -> str:
    """Shortens a fraction to four digits. A whole number, such as a counter's or a time, stays exact."""
    number = float(value)
    return f"{number:.4g}" if abs(number) < 1000 else f"{number:.0f}"


def _labels(labels: Mapping[str, str]) -> str:
    pairs = ",".join(f'{name}="{value}"' for name, value in labels.items() if name != "__name__")
    return f"{labels.get('__name__', '')}{{{pairs}}}"


def _time_of_day(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%H:%M:%S}"
