"""Keeps the user's secrets out of what is saved. It finds them verbatim and in JSON, URL and base64 encoding only."""

import base64
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from kubedrill.files.atomic import write_whole
from kubedrill.model.conditions.approval import Approval
from kubedrill.record.folder import RecordFolder
from kubedrill.record.key import KEY_FILE
from kubedrill.record.types import AgentRecord

HIDDEN = "[hidden]"
TASK_FILES = ("record/plan.json", "record/state-paged.json", KEY_FILE)
"""The files of a record that show what the task held before the agent came."""
CREDENTIAL_PARAMETER = re.compile(r"key|token|secret|pass|auth|sig|code|credential", re.IGNORECASE)
"""Finds the names in a URL's query whose values are credentials."""

# Shorter values are settings, such as 1 or false, and hiding those would only spoil the text.
_SHORTEST = 6
# The names of fields are matched too, or a search would start again at their closing quote and miss the value.
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"(?P<is_name>:)?')
# An agent writes these files of a record itself, or can get text into them through the gateway.
_AGENT_INFLUENCED = (
    "calls.jsonl", "approvals.jsonl", "visits.jsonl", "checks.json", "attempt.json", "state-answered.json",
    "state-ended.json",
)  # fmt: skip


@dataclass(frozen=True)
class Secrets:
    """A set of values to hide."""

    values: tuple[str, ...] = field(default=(), repr=False)

    @classmethod
    def of(cls, values: Iterable[str | None]) -> "Secrets":
        return cls(tuple(value for value in values if value and len(value) >= _SHORTEST))

    def __add__(self, other: "Secrets") -> "Secrets":
        return Secrets(self.values + other.values)

    def hidden(self, text: str) -> str:
        """Returns the text with each secret replaced by a placeholder."""
        for spelling in sorted({s for value in self.values for s in _encodings(value)}, key=len, reverse=True):
            text = text.replace(spelling, HIDDEN)
        return text

    def absent_from(self, task_text: str) -> "Secrets":
        """Returns the values that can be hidden without changing a grade. `task_text` is the text of TASK_FILES.

        A value that the task already held is no secret. Nor is a word of our own formats, which need it to be read.
        """
        known = task_text + json.dumps([model.model_json_schema() for model in (AgentRecord, Approval)])
        return Secrets(tuple(value for value in self.values if value not in known))

    def hide_in(self, record: RecordFolder) -> bool:
        """Hides the values in a record, and returns whether that changed any file that a result may quote."""
        if not self.values:
            return False
        for path in (record.log, record.transcript):
            if path.exists():
                write_whole(path, self.hidden(_read(path)))
        unknown = self.absent_from("".join(_read(record.root / name) for name in TASK_FILES))
        paths = (record.answer, *map(record.part, _AGENT_INFLUENCED))
        exposed = {path: text for path in paths if unknown.hidden(text := _read(path)) != text}
        for path, text in exposed.items():
            if path == record.answer:
                write_whole(path, unknown.hidden(text))
            else:
                write_whole(path, unknown._hidden_in_json(text))
        return bool(exposed)

    def hide_everywhere(self, folder: Path) -> None:
        """Hides the values in every file below a folder, whoever wrote it."""
        for path in (path for path in folder.rglob("*") if self.values and path.is_file()):
            text = _read(path)
            if (hidden := self.hidden(text)) != text:
                write_whole(path, self._hidden_in_json(text) if path.suffix in (".json", ".jsonl") else hidden)

    def _hidden_in_json(self, text: str) -> str:
        """Hides the values in the strings of compact JSON, and leaves its numbers and the names of its fields."""
        return _JSON_STRING.sub(lambda string: string[0] if string["is_name"] else self.hidden(string[0]), text)


def without_credentials(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="", fragment="").geturl()


def credentials_in(url: str) -> list[str]:
    """Returns what may be a credential in a URL's login or its query."""
    parts = urlsplit(url)
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    in_query = (value for name, value in parse_qsl(parts.query) if CREDENTIAL_PARAMETER.search(name))
    # A user's name is the credential if there is no password. Basic authentication encodes the two together.
    return [password or user, f"{user}:{password}", parts.query, *in_query]


def _encodings(value: str) -> set[str]:
    once = {json.dumps(value, ensure_ascii=ascii_only)[1:-1] for ascii_only in (True, False)}
    # A call's body is JSON within the record's JSON.
    twice = {json.dumps(text, ensure_ascii=False)[1:-1] for text in once}
    data = value.encode(errors="replace")
    return {value, *once, *twice, quote(data, safe=""), base64.b64encode(data).decode().rstrip("=")}


def _read(path: Path) -> str:
    return path.read_bytes().decode(errors="replace") if path.exists() else ""
