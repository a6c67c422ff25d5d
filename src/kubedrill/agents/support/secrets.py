"""Keeps the user's keys out of what is saved. It finds them as they are and in the usual encodings, and no others."""

import base64
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from kubedrill.files.atomic import write_whole
from kubedrill.model.approval import Approval
from kubedrill.record.folder import RecordFolder
from kubedrill.record.types import AgentRecord

HIDDEN = "[hidden]"

# Shorter values are settings, such as 1 or false, and hiding those would only spoil the text.
_SHORTEST = 6
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"(?!:)')
# What an agent writes itself, or can put words in through the gateway.
_AGENT_INFLUENCED = (
    "calls.jsonl", "approvals.jsonl", "visits.jsonl", "checks.json", "attempt.json", "state-answered.json",
    "state-ended.json",
)  # fmt: skip
_WRITTEN_BEFORE_THE_PAGE = ("plan.json", "state-paged.json")


@dataclass(frozen=True)
class Secrets:
    values: tuple[str, ...] = field(default=(), repr=False)

    @classmethod
    def of(cls, values: Iterable[str | None]) -> "Secrets":
        return cls(tuple(value for value in values if value and len(value) >= _SHORTEST))

    def __add__(self, other: "Secrets") -> "Secrets":
        return Secrets(self.values + other.values)

    def hidden(self, text: str) -> str:
        for spelling in sorted({s for value in self.values for s in _spellings(value)}, key=len, reverse=True):
            text = text.replace(spelling, HIDDEN)
        return text

    def hide_in(self, record: RecordFolder) -> None:
        if not self.values:
            return
        for path in (record.log, record.transcript):
            if path.exists():
                write_whole(path, self.hidden(_read(path)))
        # A value that the task held before the agent came is no secret, and hiding it could change the grade.
        known = "".join(_read(record.part(name)) for name in _WRITTEN_BEFORE_THE_PAGE) + _read(
            record.root / "ground_truth.yaml"
        )
        # Nor is a word of our own formats, which could not be read without it.
        known += json.dumps([model.model_json_schema() for model in (AgentRecord, Approval)])
        unknown = Secrets(tuple(value for value in self.values if value not in known))
        if record.answer.exists():
            write_whole(record.answer, unknown.hidden(_read(record.answer)))
        for path in map(record.part, _AGENT_INFLUENCED):
            if unknown.hidden(text := _read(path)) != text:
                write_whole(path, _JSON_STRING.sub(lambda string: unknown.hidden(string[0]), text))


def without_credentials(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="", fragment="").geturl()


def credentials_in(url: str) -> list[str]:
    parts = urlsplit(url)
    return [unquote(parts.password or ""), parts.query]


def _spellings(value: str) -> set[str]:
    once = {json.dumps(value, ensure_ascii=ascii_only)[1:-1] for ascii_only in (True, False)}
    # A call's body is JSON within the record's JSON.
    twice = {json.dumps(text, ensure_ascii=False)[1:-1] for text in once}
    data = value.encode(errors="replace")
    return {value, *once, *twice, quote(data, safe=""), base64.b64encode(data).decode().rstrip("=")}


def _read(path: Path) -> str:
    return path.read_bytes().decode(errors="replace") if path.exists() else ""
