"""Reads LogQL's strings, patterns, durations and sizes."""

import json
import re
from typing import Any

import re2

_SECONDS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_DURATION = r"(\d+(?:\.\d+)?)(ns|us|µs|ms|s|m|h|d|w)"


class QueryError(Exception):
    pass


def unquoted(quoted: str) -> str:
    try:
        return quoted[1:-1] if quoted.startswith("`") else str(json.loads(quoted, strict=False))
    except ValueError as error:
        raise QueryError(f"cannot read {quoted}: {error}; in `backticks`, a backslash needs no escape") from None


def compiled(pattern: str) -> Any:
    # Loki uses RE2 too. No pattern can make it take more than linear time.
    try:
        return re2.compile(pattern)
    except re2.error as error:
        raise QueryError(f"cannot read the pattern {pattern!r}: {error}") from None


def seconds(text: str) -> float:
    """Reads a duration such as 1m30s, or raises ValueError."""
    if not re.fullmatch(f"(?:{_DURATION})+", text):
        raise ValueError(f"{text[:40]!r} is not a duration such as 5m")
    return sum(float(count) * _SECONDS[unit] for count, unit in re.findall(_DURATION, text))


def size_in_bytes(text: str) -> float:
    """Reads a size such as 20KB or 1.5MiB, or raises ValueError."""
    if not (found := re.fullmatch(r"(\d+(?:\.\d+)?) ?(?:([kmgtp])(i?))?b?", text.lower())):
        raise ValueError(f"{text[:40]!r} is not a size such as 20KB")
    return float(found[1]) * float(1024 if found[3] else 1000) ** " kmgtp".index(found[2] or " ")
