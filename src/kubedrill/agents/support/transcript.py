"""Collects the transcript of an agent whose messages pass through kubedrill."""

import threading
import time

from kubedrill.files.truncation import HeadAndTail
from kubedrill.record.ending import MAX_TRANSCRIPT_BYTES, TranscriptLine, transcript_text


class _Line(TranscriptLine):
    tool: str | None = None
    """The tool of a call whose text is its name and its arguments. Without it, a call is a shell command."""


class Transcript:
    def __init__(self) -> None:
        self._ends = HeadAndTail(MAX_TRANSCRIPT_BYTES)
        self._lock = threading.Lock()

    def add(self, role: str, text: str, tool: str | None = None) -> None:
        said = _Line(role=role, text=saveable(text), at=time.time(), tool=tool and saveable(tool))
        with self._lock:
            self._ends.add(f"{said.model_dump_json(exclude_none=True)}\n".encode())

    def __str__(self) -> str:
        with self._lock:
            return transcript_text(self._ends)


def saveable(text: str) -> str:
    # JSON can encode a lone surrogate, which cannot be saved as UTF-8.
    return text.encode(errors="replace").decode()
