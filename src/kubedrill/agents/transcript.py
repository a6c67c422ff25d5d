"""The transcript of an agent whose turns pass through us."""

import threading
import time

from kubedrill.model.ending import MAX_TRANSCRIPT_BYTES, Said


class Transcript:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._size = 0
        self._lock = threading.Lock()

    def add(self, role: str, text: str) -> None:
        with self._lock:
            if self._size > MAX_TRANSCRIPT_BYTES:
                return
            # JSON can spell half a character, which no file could be saved with.
            data = text.encode(errors="replace")
            self._size += len(data)
            if self._size > MAX_TRANSCRIPT_BYTES:
                role, data = "note", b"The rest was not kept."
            self._lines.append(Said(role=role, text=data.decode(), at=time.time()).model_dump_json() + "\n")

    def __str__(self) -> str:
        return "".join(self._lines)
