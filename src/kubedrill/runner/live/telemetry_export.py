"""Streams an episode's telemetry to the user's stores. The host carries it, since the cluster may have no route out."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from google.protobuf.message import DecodeError
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceResponse
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse
from pydantic import JsonValue

from kubedrill.agents.support.access import GatewayAccess, Journals
from kubedrill.agents.support.receivers import Receiver, RefusedError
from kubedrill.errors import KubedrillError, ProviderError
from kubedrill.record.telemetry import CapturedRequest, LogLine, Span
from kubedrill.snapshot import otlp
from kubedrill.waiting import Progress

_PROTOBUF = {"Content-Type": "application/x-protobuf"}
# A batch of this size is well within the 4 MiB that receivers take by default.
_BATCH = 200
_INTERVAL_S = 2
# The specification of remote write asks for a retry on these statuses.
_WRITE_AGAIN_ON = (429, *range(500, 600))
# A store answers 400 if it drops even one sample of a request, so a few refusals do not mean that it is broken.
_FEW_REFUSALS = 4


@dataclass(frozen=True)
class Telemetry:
    otlp: Receiver | None
    remote_write: Receiver | None

    @property
    def options(self) -> dict[str, JsonValue]:
        named = {"otlp_endpoint": self.otlp, "remote_write": self.remote_write}
        return {name: str(receiver) for name, receiver in named.items() if receiver}

    @contextmanager
    def stream(self, access: GatewayAccess, warn: Progress) -> Iterator["Stream"]:
        with access.journals() as journals:
            stream, closing = Stream(self, journals, warn), threading.Event()

            def flow() -> None:
                while not stream.error and not closing.wait(_INTERVAL_S):
                    stream.send_new()

            thread = threading.Thread(target=flow, daemon=True)
            thread.start()
            try:
                yield stream
            finally:
                closing.set()
                thread.join(120)


class Stream:
    def __init__(self, to: Telemetry, journals: Journals, warn: Progress) -> None:
        self._to, self._journals, self._warn = to, journals, warn
        self._writes_taken = self._writes_refused = 0
        # This records whether the store has an endpoint for each OTLP signal that has been tried.
        self._takes: dict[str, bool] = {}
        self._lock = threading.Lock()
        self.error: KubedrillError | None = None
        """The error that stopped the stream, after which some telemetry is lost."""

    def catch_up(self) -> None:
        self.send_new()
        if self.error:
            raise self.error

    def send_new(self) -> None:
        with self._lock:
            try:
                if not self.error:
                    self._send()
            except KubedrillError as error:
                self.error = error

    def _send(self) -> None:
        if store := self._to.remote_write:
            for posted in (posted for piece in self._journals.read_new("samples", CapturedRequest) for posted in piece):
                self._write(store, posted)
        if store := self._to.otlp:
            for spans in self._journals.read_new("spans", Span):
                for start in range(0, len(spans), _BATCH):
                    self._export(store, "traces", otlp.traces(spans[start : start + _BATCH]))
            for lines in self._journals.read_new("logs", LogLine):
                for start in range(0, len(lines), _BATCH):
                    self._export(store, "logs", otlp.logs(lines[start : start + _BATCH]))

    def _write(self, store: Receiver, posted: CapturedRequest) -> None:
        try:
            store.post("", posted.body, posted.headers, _WRITE_AGAIN_ON)
            self._writes_taken += 1
        except RefusedError as error:
            self._writes_refused += 1
            if error.status != 400 or self._writes_refused > max(_FEW_REFUSALS, self._writes_taken):
                raise
            self._warn(f"Some samples were refused, and the stream goes on: {error}")

    def _export(self, store: Receiver, signal: str, body: bytes) -> None:
        if not self._takes.get(signal, True):
            return
        try:
            reply = store.post(f"/v1/{signal}", body, _PROTOBUF)
        except RefusedError as error:
            # A store such as Jaeger has an endpoint for only one signal. If it has none, the URL is wrong.
            if error.status != 404 or signal in self._takes or False in self._takes.values():
                raise
            self._takes[signal] = False
            self._warn(f"{store} takes no {signal}, so they are left out")
            return
        self._takes[signal] = True
        if rejection := _rejection(signal, reply):
            raise ProviderError(store.secrets.hidden(f"{store} {rejection}"))


def _rejection(signal: str, reply: bytes) -> str | None:
    """Says what an OTLP store has dropped, which it reports with the status 200, as a partial success."""
    with suppress(DecodeError):
        if (
            signal == "traces"
            and (spans := ExportTraceServiceResponse.FromString(reply).partial_success).rejected_spans
        ):
            return f"rejected {spans.rejected_spans} spans: {spans.error_message[:300]}"
        if (
            signal == "logs"
            and (logs := ExportLogsServiceResponse.FromString(reply).partial_success).rejected_log_records
        ):
            return f"rejected {logs.rejected_log_records} log lines: {logs.error_message[:300]}"
    return None
