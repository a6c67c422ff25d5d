"""Streams an episode's telemetry to the user's stores. The host carries it, since the cluster may have no route out."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pydantic import JsonValue

from kubedrill.agents.access import Access, Journals
from kubedrill.agents.receivers import Receiver
from kubedrill.errors import KubedrillError
from kubedrill.model.telemetry import LogLine, Posted, Span
from kubedrill.snapshot import otlp

_PROTOBUF = {"Content-Type": "application/x-protobuf"}
# Well within the 4 MiB that receivers take by default.
_BATCH = 200
_INTERVAL_S = 2


@dataclass(frozen=True)
class Telemetry:
    otlp: Receiver | None
    remote_write: Receiver | None

    @property
    def options(self) -> dict[str, JsonValue]:
        named = {"otlp_endpoint": self.otlp, "remote_write": self.remote_write}
        return {name: str(receiver) for name, receiver in named.items() if receiver}

    @contextmanager
    def stream(self, access: Access) -> Iterator["Stream"]:
        with access.journals() as journals:
            stream, closing = Stream(self, journals), threading.Event()

            def flow() -> None:
                while not stream.error and not closing.wait(_INTERVAL_S):
                    stream.send_news()

            thread = threading.Thread(target=flow, daemon=True)
            thread.start()
            try:
                yield stream
            finally:
                closing.set()
                thread.join(120)


class Stream:
    def __init__(self, to: Telemetry, journals: Journals) -> None:
        self._to, self._journals = to, journals
        self._lock = threading.Lock()
        self.error: KubedrillError | None = None
        """Set once something has been lost."""

    def catch_up(self) -> None:
        self.send_news()
        if self.error:
            raise self.error

    def send_news(self) -> None:
        with self._lock:
            try:
                if not self.error:
                    self._send()
            except KubedrillError as error:
                self.error = error

    def _send(self) -> None:
        if self._to.remote_write:
            for posted in (posted for piece in self._journals.news("samples", Posted) for posted in piece):
                self._to.remote_write.post("", posted.body, posted.headers)
        if self._to.otlp:
            for spans in self._journals.news("spans", Span):
                for start in range(0, len(spans), _BATCH):
                    self._to.otlp.post("/v1/traces", otlp.traces(spans[start : start + _BATCH]), _PROTOBUF)
            for lines in self._journals.news("logs", LogLine):
                for start in range(0, len(lines), _BATCH):
                    self._to.otlp.post("/v1/logs", otlp.logs(lines[start : start + _BATCH]), _PROTOBUF)
