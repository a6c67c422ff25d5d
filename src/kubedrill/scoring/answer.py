"""agent_output.json, in ITBench-AA's format or IBM's."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from kubedrill.errors import InputError

MAX_ANSWER_BYTES = 64 * 1024


@dataclass(frozen=True)
class Answer:
    names: tuple[str, ...] = ()
    """Of the entities that it blames, each meant as namespace/Kind/name."""
    claims_fixed: bool = False
    """Our one addition to the formats."""


def read_answer(path: Path) -> str:
    """Enough of the file to tell that it is too long."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(MAX_ANSWER_BYTES + 1)


def parse_answer(text: str) -> Answer:
    if len(text.encode()) > MAX_ANSWER_BYTES:
        raise InputError(f"the answer is longer than the limit of {MAX_ANSWER_BYTES // 1024} KiB")
    try:
        data = json.loads(_unfenced(text.removeprefix("\ufeff").strip()))
    except (ValueError, RecursionError) as error:
        raise InputError(f"the answer is not JSON: {error}") from None
    fields = [field for field in ("contributing_factors", "entities") if isinstance(data, dict) and field in data]
    if not fields:
        raise _malformed("it must be an object with contributing_factors, or with entities")
    if not isinstance(entries := data[fields[0]], list):
        raise _malformed(f"{fields[0]} must be a list")

    names = []
    for index, entry in enumerate(entries):
        if not (isinstance(entry, dict) and isinstance(entry.get("name"), str)):
            raise _malformed(f"{fields[0]}[{index}].name must be a text")
        # IBM's format also lists the entities that were looked at and cleared.
        if fields[0] == "contributing_factors" or str(entry.get("contributing_factor")).lower() == "true":
            # JSON can spell half a character, which no result could be saved with.
            names.append(entry["name"].encode(errors="replace").decode())
    return Answer(tuple(names), data.get("fixed") is True)


def _unfenced(text: str) -> str:
    """A model may put a sentence before or after its code fence, and a fence inside its reasoning."""
    start, end = text.find("```"), text.rfind("```")
    return text if text.startswith("{") or start == end else re.sub(r"^`*[A-Za-z]*", "", text[start:end]).rstrip("`")


def _malformed(problem: str) -> InputError:
    return InputError(f"the answer is not in the format: {problem}")
