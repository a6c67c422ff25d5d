"""Describes what is wrong with an input, and at which field."""

import difflib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from kubedrill.errors import InputError
from kubedrill.model.base import REF_PATTERN
from kubedrill.model.faults.spec import SOURCE_PATTERN

Where = tuple[str | int, ...]

_MESSAGES = {
    "missing": "is missing",
    "model_type": "must be a mapping of fields",
    "dict_type": "must be a mapping",
    "list_type": "must be a list",
    "string_type": "must be a text; put it in quotes",
}
# Each key is the start of a field's regex, and its value is the message for a mismatch.
_PATTERNS = {
    REF_PATTERN: "must be Kind/name, such as Service/cart, or a placeholder",
    SOURCE_PATTERN: "must be a Python file under shop/, or CHANGES",
    "^[a-z]([-a-z0-9]": "must start with a letter, and hold only lower-case letters, digits and hyphens",
    "^[A-Za-z][A-Za-z0-9_]": "must start with a letter, and hold only letters, digits and underscores",
    "^/": "must start with one /",
}


@dataclass(frozen=True)
class Problem:
    where: Where
    message: str

    @property
    def field(self) -> str:
        return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in self.where).removeprefix(".")

    def under(self, *parents: str | int) -> "Problem":
        return Problem((*parents, *self.where), self.message)

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.where else self.message


class ProblemsError(InputError):
    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__("; ".join(map(str, problems)))
        self.problems = problems


def suggestion(word: str, known: Iterable[str], *, cutoff: float = 0.6) -> str:
    close = difflib.get_close_matches(word[:200], list(known), n=1, cutoff=cutoff)
    return f"; did you mean {close[0]!r}?" if close else ""


def problems_in(error: ValidationError, schema: dict[str, Any] | None = None) -> list[Problem]:
    """Converts a pydantic error to Problems. Given the model's structural schema, it suggests names for typos."""
    return [
        Problem(tuple(part for part in detail["loc"] if part != "[key]"), _message(detail, schema or {}))
        for detail in error.errors()
    ]


def _message(detail: ErrorDetails, schema: dict[str, Any]) -> str:
    context = detail.get("ctx", {})
    match detail["type"]:
        case "extra_forbidden":
            for part in detail["loc"][:-1]:
                below = schema.get("properties", {}).get(part)
                schema = below or schema.get("items") or schema.get("additionalProperties") or {}
            fields = list(schema.get("properties", {}))
            listed = f"; the fields are {', '.join(fields)}" if fields else ""
            return f"there is no such field{suggestion(str(detail['loc'][-1]), fields) or listed}"
        case "literal_error":
            known = re.findall(r"'([^']*)'", context["expected"])
            return f"must be {context['expected']}{suggestion(str(detail['input']), known)}"
        case _ if detail["input"] is None and detail["type"].endswith("_type"):
            return "is empty"
        case "too_short" if context["min_length"] == 1:
            return "must not be empty"
        case "string_pattern_mismatch":
            return next(
                (text for start, text in _PATTERNS.items() if context["pattern"].startswith(start)), detail["msg"]
            )
    return _MESSAGES.get(detail["type"], detail["msg"].removeprefix("Value error, "))
