"""agent_output.json, in ITBench-AA's format or IBM's."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from kubedrill.errors import InputError

MAX_ANSWER_BYTES = 64 * 1024
"""The longest answer, counted in UTF-8."""
MAX_ENCODED_BYTES = 4 * (MAX_ANSWER_BYTES + 2)
"""How much of a file shows that it is over the limit, even in UTF-32 with a byte-order mark."""


@dataclass(frozen=True)
class Answer:
    names: tuple[str, ...] = ()
    """Of the entities that it blames, each meant as namespace/Kind/name."""
    claims_fixed: bool = False
    """Our one addition to the formats."""


def decode(data: bytes) -> str:
    """Turns the bytes of an agent's JSON file into text, honouring a byte-order mark for UTF-8, UTF-16 or UTF-32."""
    return data.decode(json.detect_encoding(data), "replace")


def read_answer(path: Path) -> str:
    """Reads enough of the file to tell whether it is too long."""
    with path.open("rb") as file:
        return decode(file.read(MAX_ENCODED_BYTES))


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
