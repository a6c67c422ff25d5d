"""Builds the rows of ITBench's tab-separated files, which are exports of OpenTelemetry's ClickHouse tables."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from kubedrill.record.telemetry import LogLine, Series, Span, WatchEvent
from kubedrill.scoring.entities import OFFSPRING

_Row = Mapping[str, object]

LOG_COLUMNS = (
    "Timestamp", "TimestampTime", "TraceId", "SpanId", "TraceFlags", "SeverityText", "SeverityNumber",
    "ServiceName", "Body", "ResourceSchemaUrl", "ResourceAttributes", "ScopeSchemaUrl", "ScopeName",
    "ScopeVersion", "ScopeAttributes", "LogAttributes", "EventName",
)  # fmt: skip
TRACE_COLUMNS = (
    "Timestamp", "TraceId", "SpanId", "ParentSpanId", "TraceState", "SpanName", "SpanKind", "ServiceName",
    "ResourceAttributes", "ScopeName", "ScopeVersion", "SpanAttributes", "Duration", "StatusCode",
    "StatusMessage", "Events.Timestamp", "Events.Name", "Events.Attributes", "Links.TraceId", "Links.SpanId",
    "Links.TraceState", "Links.Attributes",
)  # fmt: skip
POD_METRIC_COLUMNS = ("metric_name", "timestamp", "value", "pod_name", "namespace", "tags")
SERVICE_METRIC_COLUMNS = (
    "metric_name", "timestamp", "value", "service_name", "namespace", "bucket_le", "tags", "metric_type",
    "status_code",
)  # fmt: skip

_SEVERITIES = {"DEBUG": 5, "INFO": 9, "LOG": 9, "WARNING": 13, "ERROR": 17, "CRITICAL": 21, "FATAL": 21}


def write_table(path: Path, columns: Sequence[str], rows: Iterable[_Row], mode: Literal["w", "a"] = "w") -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # A log line in JSON can encode a lone surrogate, which UTF-8 cannot. It is written as the escape that it was.
    with path.open(mode, encoding="utf-8", errors="backslashreplace", newline="") as file:
        writer = csv.DictWriter(file, columns, delimiter="\t", lineterminator="\n", extrasaction="ignore")
        if not file.tell():
            writer.writeheader()
        writer.writerows(rows)


def _timestamp(at_ns: int, digits: int = 9) -> str:
    seconds, fraction = divmod(at_ns, 10**9)
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M:%S}.{fraction:09}"[: 20 + digits].rstrip(".")


def _log_row(at_ns: int, body: str, resource: _Row, attributes: _Row) -> dict[str, object]:
    times = {"Timestamp": _timestamp(at_ns), "TimestampTime": _timestamp(at_ns, 0)}
    blanks = {"TraceFlags": 0, "SeverityNumber": 0, "ScopeAttributes": {}}
    return {**times, **blanks, "Body": body, "ResourceAttributes": resource, "LogAttributes": attributes}


def change_row(change: WatchEvent) -> _Row:
    """Returns the row for a change. An Event is wrapped as a watch reports it, and any other object is not."""
    body = {"object": change.object, "type": change.type} if change.resource == "events" else change.object
    resource = {"k8s.namespace.name": change.object["metadata"].get("namespace", "")}
    return _log_row(change.at_ns, json.dumps(body), resource, {"k8s.resource.name": change.resource})


def log_row(line: LogLine) -> _Row:
    try:
        parsed = json.loads(line.text)
    except (ValueError, RecursionError):
        parsed = None
    fields = {key: str(value) for key, value in parsed.items()} if isinstance(parsed, dict) else {}
    # PostgreSQL and PgBouncer put the level among the first words of the line.
    words = (word.rstrip(":").upper() for word in line.text.split()[:9] if word.isupper() or word.endswith(":"))
    level = fields.pop("level", None) or next((word for word in words if word in _SEVERITIES), "")
    labels = line.labels
    resource = {"service.name": labels["app"]}
    resource |= {f"k8s.{name}.name": labels[name] for name in ("namespace", "pod", "container", "node")}
    # ITBench's log reader finds a Deployment's lines by this attribute.
    if owner := re.fullmatch(f"(.+){OFFSPRING['Deployment']['Pod']}", labels["pod"]):
        resource["k8s.deployment.name"] = owner[1]
    ids = {"TraceId": fields.pop("trace_id", ""), "SpanId": fields.pop("span_id", "")}
    row = _log_row(line.at_ns, fields.pop("message", line.text), resource, fields)
    return (
        row | ids | {"SeverityText": level, "SeverityNumber": _SEVERITIES.get(level, 0), "ServiceName": labels["app"]}
    )


def span_row(span: Span) -> _Row:
    return {
        "Timestamp": _timestamp(span.at_ns),
        "TraceId": span.trace_id,
        "SpanId": span.span_id,
        "ParentSpanId": span.parent_id,
        "SpanName": span.name,
        "SpanKind": span.kind,
        "ServiceName": span.resource.get("service.name", ""),
        "ResourceAttributes": span.resource,
        "ScopeName": span.scope,
        "SpanAttributes": span.attributes,
        "Duration": span.duration_ns,
        "StatusCode": span.status,
        "StatusMessage": span.message,
        "Events.Timestamp": [_timestamp(event.at_ns) for event in span.events],
        "Events.Name": [event.name for event in span.events],
        "Events.Attributes": [event.attributes for event in span.events],
        **{column: [] for column in TRACE_COLUMNS if column.startswith("Links.")},
    }


def _metric_type(name: str) -> str:
    if name.endswith(("_bucket", "_sum", "_count")):
        return "histogram"
    return "counter" if name.endswith("_total") else "gauge"


def metric_rows(series: Series) -> Iterable[_Row]:
    """Returns a row for each sample, with the columns of both the pod and the service metrics files."""
    tags = dict(series.metric)
    name = tags.pop("__name__")
    common = {
        "metric_name": name,
        "pod_name": tags.get("pod", ""),
        "service_name": tags.get("service", ""),
        "namespace": tags.get("namespace", ""),
        "bucket_le": tags.get("le", ""),
        "status_code": tags.get("status", ""),
        "metric_type": _metric_type(name),
        "tags": tags,
    }
    return (
        {**common, "timestamp": _timestamp(round(at * 1000) * 10**6, 3), "value": value} for at, value in series.values
    )
