"""Receives spans over OTLP/HTTP, records them, and passes them to Jaeger.

They are converted to Zipkin's format, since the packaged Jaeger cannot read OTLP.
"""

import logging
from collections.abc import Iterable

import aiohttp
from aiohttp import web
from google.protobuf.message import DecodeError
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import KeyValue

from kubedrill.observers.journal import Journal
from kubedrill.record.telemetry import Attributes, Span, SpanEvent

log = logging.getLogger(__name__)

_JAEGER = "http://127.0.0.1:9411/api/v2/spans"
_KINDS = {2: "Server", 3: "Client", 4: "Producer", 5: "Consumer"}
_STATUSES = {1: "Ok", 2: "Error"}


def _attributes(pairs: Iterable[KeyValue]) -> Attributes:
    return {pair.key: str(getattr(pair.value, kind)) for pair in pairs if (kind := pair.value.WhichOneof("value"))}


def decode(body: bytes) -> list[Span]:
    spans = []
    for group in ExportTraceServiceRequest.FromString(body).resource_spans:
        resource = _attributes(group.resource.attributes)
        spans += [
            Span(
                at_ns=span.start_time_unix_nano,
                duration_ns=max(0, span.end_time_unix_nano - span.start_time_unix_nano),
                trace_id=span.trace_id.hex(),
                span_id=span.span_id.hex(),
                parent_id=span.parent_span_id.hex(),
                name=span.name,
                kind=_KINDS.get(span.kind, "Internal"),
                status=_STATUSES.get(span.status.code, "Unset"),
                message=span.status.message,
                scope=scope.scope.name,
                resource=resource,
                attributes=_attributes(span.attributes),
                events=[
                    SpanEvent(at_ns=event.time_unix_nano, name=event.name, attributes=_attributes(event.attributes))
                    for event in span.events
                ],
            )
            for scope in group.scope_spans
            for span in scope.spans
        ]
    return spans


def zipkin(span: Span) -> dict[str, object]:
    tags = {key: value for key, value in span.resource.items() if key.startswith("k8s.")} | span.attributes
    if span.status == "Error":
        tags |= {"error": "true", "otel.status_code": "ERROR", "otel.status_description": span.message}
    optional = {"parentId": span.parent_id, "kind": "" if span.kind == "Internal" else span.kind.upper()}
    return {
        "traceId": span.trace_id,
        "id": span.span_id,
        "name": span.name,
        "timestamp": span.at_ns // 1000,
        "duration": max(1, span.duration_ns // 1000),
        "localEndpoint": {"serviceName": span.resource.get("service.name", "unknown")},
        "tags": tags,
        "annotations": [{"timestamp": event.at_ns // 1000, "value": event.name} for event in span.events],
        **{key: value for key, value in optional.items() if value},
    }


def route(journal: Journal, http: aiohttp.ClientSession) -> web.RouteDef:
    async def receive(request: web.Request) -> web.Response:
        try:
            spans = decode(await request.read())
        except DecodeError:
            raise web.HTTPBadRequest(text="the body must be an OTLP trace request in protobuf") from None
        journal.write(*spans)
        try:
            async with http.post(_JAEGER, json=[zipkin(span) for span in spans]):
                pass
        except (aiohttp.ClientError, TimeoutError) as error:
            log.warning("Jaeger did not take %d spans: %r", len(spans), error)
        return web.Response(body=b"", content_type="application/x-protobuf")

    return web.post("/v1/traces", receive)
