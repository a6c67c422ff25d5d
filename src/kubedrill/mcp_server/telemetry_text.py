"""Turns the replies of the telemetry APIs into short text.

As JSON they would fill a model's context with punctuation.
"""

import json
import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

_Json = Any

_OMITTED_TAGS = ("k8s.", "otel.status_code", "internal.", "span.kind")


def alerts(reply: _Json) -> str:
    return "\n".join(
        f"{alert['startsAt']} {_labels(alert['labels'])} {alert['annotations'].get('summary', '')}" for alert in reply
    )


def series(reply: _Json) -> str:
    result = reply["data"]["result"]
    if reply["data"]["resultType"] in ("scalar", "string"):
        return str(result[1])

    def values(one: _Json) -> str:
        if "values" not in one:
            return str(one["value"][1])
        return " ".join(f"{_time_of_day(at)}={value}" for at, value in one["values"])

    return "\n".join(f"{_labels(one['metric'])} {values(one)}" for one in result)


def logs(reply: _Json) -> str:
    streams = reply["data"]["result"]
    lines = sorted((int(at), one["stream"]["pod"], text) for one in streams for at, text in one["values"])
    return "\n".join(f"{_time_of_day(at_ns / 1e9)} {pod} {text}" for at_ns, pod, text in lines)


def traces(reply: _Json) -> str:
    return "\n".join(line for trace in reply["data"] or [] for line in _trace(trace))


def refusal(output: str) -> str:
    """Returns the server's reason from what curl printed for a request that was refused."""
    body = re.sub(r"curl: \(22\) .*\n?", "", output).strip()
    try:
        reply = json.loads(body)
        # Prometheus has the first field, and the gateway the second.
        return str(reply.get("error") or reply["message"])
    except (ValueError, AttributeError, KeyError):
        return body or output


def _trace(trace: _Json) -> Iterator[str]:
    spans = sorted(trace["spans"], key=lambda span: span["startTime"])
    known = {span["spanID"] for span in spans}
    children: dict[str | None, list[_Json]] = {}
    for span in spans:
        parent = next((ref["spanID"] for ref in span["references"] or [] if ref["spanID"] in known), None)
        children.setdefault(parent, []).append(span)
    yield f"trace {trace['traceID']} at {_time_of_day(spans[0]['startTime'] / 1e6)}"
    stack = [(1, span) for span in reversed(children.pop(None, []))]
    while stack:
        depth, span = stack.pop()
        tags = {tag["key"]: tag["value"] for tag in span["tags"]}
        service, mark = trace["processes"][span["processID"]]["serviceName"], " ERROR" if tags.pop("error", 0) else ""
        shown = " ".join(f"{key}={value}" for key, value in tags.items() if not key.startswith(_OMITTED_TAGS))
        yield f"{'  ' * depth}{service}: {span['operationName']} {span['duration'] / 1000:.0f} ms{mark} {shown}"
        stack += [(depth + 1, child) for child in reversed(children.pop(span["spanID"], []))]


def _labels(labels: Mapping[str, str]) -> str:
    pairs = ",".join(f'{name}="{value}"' for name, value in labels.items() if name != "__name__")
    return f"{labels.get('__name__', '')}{{{pairs}}}"


def _time_of_day(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%H:%M:%S}"
