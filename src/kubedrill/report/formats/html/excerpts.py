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
_LINE_BYTES = 32


@dataclass(frozen=True)
class Excerpt:
    file_bytes: int
    start: str
    end: str = ""
    cut_bytes: int = 0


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


def messages_in(transcript: str) -> Iterator[tuple[str, str]]:
    """Yields the role and text of each line of a transcript. A line in an unknown format is yielded as it is."""
    for line in filter(str.strip, transcript.split("\n")):
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            message = None
        fields = message if isinstance(message, dict) else {}
        text = next((fields[name] for name in _TEXT_FIELDS if isinstance(fields.get(name), str)), line)
        if text is not line and fields.get("tool_calls"):
            text = f"{text}\n{json.dumps(fields['tool_calls'], ensure_ascii=False)}"
        yield str(fields.get("role") or fields.get("type") or "")[:30], text
