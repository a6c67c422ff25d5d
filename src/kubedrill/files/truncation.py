"""Truncates a long log or transcript, keeping its start and its end, where a crash or a conclusion shows."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self


@dataclass
class HeadAndTail:
    """The first and the last bytes of a stream. A stream of at most `max_bytes` is kept whole."""

    max_bytes: int
    size: int = 0
    kept: bytearray = field(default_factory=bytearray)

    @classmethod
    def of_file(cls, path: Path, max_bytes: int) -> Self:
        with path.open("rb") as file:
            size, start = file.seek(0, os.SEEK_END), os.pread(file.fileno(), max_bytes // 2, 0)
            file.seek(max(len(start), size - max_bytes // 2))
            return cls(max_bytes, size, bytearray(start + file.read(max_bytes // 2)))

    def add(self, piece: bytes) -> None:
        self.size += len(piece)
        self.kept += piece
        half = self.max_bytes // 2
        del self.kept[half : max(half, len(self.kept) - half)]

    def text(self, decode: Callable[[bytes], str], line_of: Callable[[str], str]) -> str:
        """Returns the stream as text. `line_of` formats the note that stands for its middle, if that was cut."""
        kept, half = bytes(self.kept), self.max_bytes // 2
        if self.size <= self.max_bytes:
            return decode(kept)
        start, end = decode(kept[:half]), decode(kept[half:])
        # Half a line would be broken JSON, or half a key that could no longer be recognised and hidden.
        start, end = start.rpartition("\n")[0] or start, end.partition("\n")[2] or end
        note = f"The middle was cut here: of {self.size:,} bytes, only the start and the end are kept."
        return f"{start}\n{line_of(note)}\n{end}"
