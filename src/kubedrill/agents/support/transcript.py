"""Collects the transcript of an agent whose messages pass through kubedrill."""

import threading
import time

from kubedrill.files.truncation import HeadAndTail
from kubedrill.record.ending import MAX_TRANSCRIPT_BYTES, TranscriptLine, transcript_text


class Transcript:
    def __init__(self) -> None:
        self._ends = HeadAndTail(MAX_TRANSCRIPT_BYTES)
        self._lock = threading.Lock()

    def add(self, role: str, text: str) -> None:
        # JSON can encode a lone surrogate, which cannot be saved as UTF-8.
        said = TranscriptLine(role=role, text=text.encode(errors="replace").decode(), at=time.time())
        with self._lock:
            self._ends.add(f"{said.model_dump_json()}\n".encode())

    def __str__(self) -> str:
        with self._lock:
            return transcript_text(self._ends)
