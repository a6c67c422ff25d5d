"""Traces over OTLP, and one JSON line on standard output for each log record."""

import logging
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from prometheus_client import Counter, Histogram, disable_created_metrics
from pythonjsonlogger.json import JsonFormatter

BUCKETS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5)

tracer = trace.get_tracer("shop")

disable_created_metrics()  # type: ignore[no-untyped-call]
_calls = Counter("client_requests", "Calls to other services", ["peer", "outcome"])
_call_seconds = Histogram("client_request_duration_seconds", "Their duration", ["peer"], buckets=BUCKETS)


class UpstreamError(Exception):
    """Something that this service depends on has failed."""


def start_logging() -> None:
    handler = logging.StreamHandler(sys.stdout)
    fields = {"levelname": "level", "name": "logger"}
    handler.setFormatter(JsonFormatter("%(levelname)s %(name)s %(message)s", rename_fields=fields))
    handler.addFilter(_add_trace)
    logging.basicConfig(level=os.environ.get("LOG_LEVEL", "info").upper(), handlers=[handler])


def start() -> None:
    start_logging()
    provider = TracerProvider(shutdown_on_exit=False)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(timeout=2), schedule_delay_millis=2000))
    trace.set_tracer_provider(provider)


def _add_trace(record: logging.LogRecord) -> bool:
    context = trace.get_current_span().get_span_context()
    if context.is_valid:
        record.trace_id = trace.format_trace_id(context.trace_id)
        record.span_id = trace.format_span_id(context.span_id)
    return True


@contextmanager
def client_call(
    name: str, peer: str, attributes: dict[str, str], failures: tuple[type[Exception], ...]
) -> Iterator[trace.Span]:
    """Traces and counts a call, and turns the client library's failures into UpstreamError."""
    started, outcome = time.monotonic(), "error"
    with tracer.start_as_current_span(
        name,
        kind=trace.SpanKind.CLIENT,
        attributes={"peer.service": peer, **attributes},
        record_exception=False,
    ) as span:
        try:
            yield span
            outcome = "ok"
        except failures as error:
            span.set_attribute("error.type", type(error).__name__)
            raise UpstreamError(f"{peer}: {str(error) or 'timed out'}") from error
        finally:
            _calls.labels(peer, outcome).inc()
            _call_seconds.labels(peer).observe(time.monotonic() - started)
