"""What a store's replies do to the stream. tests/end_to_end streams a real shop's telemetry."""

import pytest
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceResponse
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

from kubedrill.agents.support.receivers import Receiver
from kubedrill.errors import ProviderError
from kubedrill.record.telemetry import CapturedRequest, LogLine, Span
from kubedrill.runner.live.telemetry_export import Stream, Telemetry

SPAN = {"at_ns": 1, "duration_ns": 1, "trace_id": "ab" * 16, "span_id": "cd" * 8, "parent_id": "", "name": "GET /"}
SPAN |= {"kind": "Server", "status": "Unset", "message": "", "scope": "", "resource": {}, "attributes": {}}
NEWS = {
    "spans": Span(**SPAN, events=[]),
    "logs": LogLine(at_ns=1, labels={"app": "cart"}, text="started"),
    "samples": CapturedRequest(headers={}, body=b"samples"),
}


class OneOfEach:
    def read_new(self, name, _):
        return [[NEWS[name]]]


def stream_to(store, warnings, *, otlp):
    receiver = Receiver(store.url, {})
    return Stream(Telemetry(receiver, None) if otlp else Telemetry(None, receiver), OneOfEach(), warnings.append)


@pytest.mark.parametrize(("taken", "left_out"), [("traces", "logs"), ("logs", "traces")])
def test_a_store_for_one_signal_gets_that_one(serve, taken, left_out):
    store, warnings = serve(lambda request: (200 if request.path == f"/v1/{taken}" else 404, b"")), []
    stream = stream_to(store, warnings, otlp=True)
    stream.catch_up()
    stream.catch_up()
    assert [request.path for request in store.requests] == ["/v1/traces", "/v1/logs", f"/v1/{taken}"]
    assert warnings == [f"{store.url} takes no {left_out}, so they are left out"]


@pytest.mark.parametrize("statuses", [[404, 404], [200, 200, 404]], ids=["from the start", "later"])
def test_any_other_404_is_a_lasting_error(serve, statuses):
    replies = iter(statuses)
    stream = stream_to(serve(lambda _: (next(replies), b"")), [], otlp=True)
    with pytest.raises(ProviderError, match="answered 404") as raised:
        stream.catch_up()
        stream.catch_up()
    assert raised.value.lasting


@pytest.mark.parametrize(
    ("path", "reply", "words"),
    [
        ("/v1/traces", ExportTraceServiceResponse(partial_success={"rejected_spans": 200}), "rejected 200 spans"),
        (
            "/v1/logs",
            ExportLogsServiceResponse(partial_success={"rejected_log_records": 3, "error_message": "too old"}),
            "rejected 3 log lines: too old",
        ),
    ],
)
def test_a_partial_success_is_no_delivery(serve, path, reply, words):
    store = serve(lambda request: (200, reply.SerializeToString() if request.path == path else b""))
    with pytest.raises(ProviderError, match=words):
        stream_to(store, [], otlp=True).catch_up()


@pytest.mark.parametrize(
    "reply", [b"OK", b"{}", ExportTraceServiceResponse(partial_success={"error_message": "a hint"}).SerializeToString()]
)
def test_a_reply_that_rejects_nothing_is_a_delivery(serve, reply):
    store = serve(lambda _: (200, reply))
    stream_to(store, [], otlp=True).catch_up()
    assert len(store.requests) == 2


def test_remote_write_outlasts_a_500_and_a_refused_sample(serve):
    replies, warnings = iter([500, 204, 400, 204]), []
    store = serve(lambda _: (next(replies), b""))
    stream = stream_to(store, warnings, otlp=False)
    for _ in range(3):
        stream.catch_up()
    assert (len(store.requests), len(warnings)) == (4, 1)


@pytest.mark.parametrize(("status", "requests"), [(400, 5), (401, 1)])
def test_remote_write_fails_if_the_store_takes_nothing(serve, status, requests):
    store = serve(lambda _: (status, b""))
    stream = stream_to(store, [], otlp=False)
    with pytest.raises(ProviderError, match=f"answered {status}"):
        for _ in range(9):
            stream.catch_up()
    assert len(store.requests) == requests
