"""Cuts an agent's answer, transcript and log to size for the page, and escapes their invisible characters."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_TEXT_FIELDS = ("text", "content", "message")
# These are control characters other than white space, bidirectional marks, and lone surrogates.
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
# The tags around one line of a transcript take about this much.
_LINE_BYTES = 48
_SHOWN_LINES = 12
_CAUSE_CHARS = 160


@dataclass(frozen=True)
class Excerpt:
    file_bytes: int
    start: str
    end: str = ""
    cut_bytes: int = 0


@dataclass(frozen=True)
class Message:
    role: str
    at: float | None
    start: str
    rest: list[str]
    """The lines that are folded away."""


def shortened(text: str, max_chars: int) -> str:
    return text if len(text) <= max_chars else f"{text[:max_chars]} [and {len(text) - max_chars:,} more characters]"


def cause_of(error: str) -> str:
    """Returns the end of an error's last line, since each layer puts its own words in front of the cause."""
    line = error.strip().rpartition("\n")[2]
    return line if len(line) <= _CAUSE_CHARS else f"…{line[-_CAUSE_CHARS:]}"


def visible(text: str) -> str:
    """Spells out the characters that a browser would hide or obey."""
    return _INVISIBLE.sub(lambda found: ascii(found[0])[1:-1], text)


def excerpt_of(path: Path, max_bytes: int) -> Excerpt | None:
    """Returns the file, or its start and end, so that it takes about `max_bytes` of the page at most."""
    if not path.is_file() or not (size := path.stat().st_size):
        return None
    excerpt = _read(path, size, max_bytes)
    text = excerpt.start + excerpt.end
    page_bytes = len(html.escape(visible(text)).encode()) + _LINE_BYTES * text.count("\n") * (path.suffix == ".jsonl")
    return excerpt if page_bytes <= max_bytes else _read(path, size, min(size, max_bytes) * max_bytes // page_bytes)


def _read(path: Path, size: int, max_bytes: int) -> Excerpt:
    with path.open("rb") as file:
        if size <= max_bytes:
            return Excerpt(size, file.read().decode("utf-8-sig", "replace"))
        start = file.read(max_bytes // 2).decode("utf-8-sig", "replace")
        file.seek(size - max_bytes // 2)
        return Excerpt(size, start, file.read().decode(errors="replace"), size - max_bytes)


def messages_in(transcript: str) -> Iterator[Message]:
    """Yields each line of a transcript. One in an unknown format is yielded as it is."""
    for line in filter(str.strip, transcript.split("\n")):
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            message = None
        fields = message if isinstance(message, dict) else {}
        text = next((fields[name] for name in _TEXT_FIELDS if isinstance(fields.get(name), str)), line)
        if text is not line and fields.get("tool_calls"):
            text = f"{text}\n{json.dumps(fields['tool_calls'], ensure_ascii=False)}"
        role, at, lines = fields.get("role") or fields.get("type") or "", fields.get("at"), text.rstrip().split("\n")
        is_time = isinstance(at, int | float) and 0 < at < 2**53
        yield Message(str(role)[:30], at if is_time else None, "\n".join(lines[:_SHOWN_LINES]), lines[_SHOWN_LINES:])
