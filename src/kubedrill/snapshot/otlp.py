"""Encodes the collector's spans and log lines as OTLP requests. Every attribute is a string, as in its journals."""

from collections.abc import Iterable

from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, InstrumentationScope, KeyValue
from opentelemetry.proto.logs.v1.logs_pb2 import LogRecord, ResourceLogs, ScopeLogs
from opentelemetry.proto.resource.v1.resource_pb2 import Resource
from opentelemetry.proto.trace.v1 import trace_pb2

from kubedrill.record.telemetry import Attributes, LogLine, Span

_LOG_RESOURCE = {
    "app": "service.name",
    "namespace": "k8s.namespace.name",
    "pod": "k8s.pod.name",
    "container": "k8s.container.name",
    "node": "k8s.node.name",
}


def traces(spans: Iterable[Span]) -> bytes:
    groups: dict[tuple[str, ...], trace_pb2.ResourceSpans] = {}
    for span in spans:
        if (origin := (span.scope, *span.resource.values())) not in groups:
            scope = trace_pb2.ScopeSpans(scope=InstrumentationScope(name=span.scope))
            groups[origin] = trace_pb2.ResourceSpans(
                resource=Resource(attributes=_pairs(span.resource)), scope_spans=[scope]
            )
        groups[origin].scope_spans[0].spans.append(_span(span))
    return ExportTraceServiceRequest(resource_spans=groups.values()).SerializeToString()


def logs(lines: Iterable[LogLine]) -> bytes:
    groups: dict[tuple[str, ...], ResourceLogs] = {}
    for line in lines:
        resource = {name: line.labels[label] for label, name in _LOG_RESOURCE.items() if label in line.labels}
        if (origin := tuple(resource.values())) not in groups:
            groups[origin] = ResourceLogs(resource=Resource(attributes=_pairs(resource)), scope_logs=[ScopeLogs()])
        record = LogRecord(time_unix_nano=line.at_ns, body=AnyValue(string_value=line.text))
        groups[origin].scope_logs[0].log_records.append(record)
    return ExportLogsServiceRequest(resource_logs=groups.values()).SerializeToString()


def _span(span: Span) -> trace_pb2.Span:
    return trace_pb2.Span(
        trace_id=bytes.fromhex(span.trace_id),
        span_id=bytes.fromhex(span.span_id),
        parent_span_id=bytes.fromhex(span.parent_id),
        name=span.name,
        kind=trace_pb2.Span.SpanKind.Value(f"SPAN_KIND_{span.kind.upper()}"),
        start_time_unix_nano=span.at_ns,
        end_time_unix_nano=span.at_ns + span.duration_ns,
        attributes=_pairs(span.attributes),
        events=[
            trace_pb2.Span.Event(time_unix_nano=event.at_ns, name=event.name, attributes=_pairs(event.attributes))
            for event in span.events
        ],
        status=trace_pb2.Status(
            code=trace_pb2.Status.StatusCode.Value(f"STATUS_CODE_{span.status.upper()}"), message=span.message
        ),
    )


def _pairs(attributes: Attributes) -> list[KeyValue]:
    return [KeyValue(key=key, value=AnyValue(string_value=value)) for key, value in attributes.items()]
