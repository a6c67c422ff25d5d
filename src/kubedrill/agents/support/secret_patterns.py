"""Recognises secrets that the user has not declared as such: by their names, by their shapes, and inside URLs."""

import os
import re
from collections.abc import Iterator, Mapping

from kubedrill.agents.support.secrets import HIDDEN

_SECRET_NAME = re.compile(
    r"(keys?|token|secrets?|passw(or)?d|passphrase|credentials?|auth(orization)?|(?<![a-z])(pat|pass))(?![a-z])",
    re.IGNORECASE,
)
_VALUE = r"""(?P<value>'[^']*'|"[^"]*"|[^\s'";|&<>()]+)"""
_NAMED = (
    re.compile(rf"(?<![\w-])(?=(?P<name>[\w-]+)={_VALUE})"),
    re.compile(rf"(?<![\w-])(?=(?P<name>--?[\w-]+)\s+(?!-){_VALUE})"),
    re.compile(rf"(?<![\w-])(?=(?P<name>[\w-]+)\\?[\"']?:\s*(?:(?:Bearer|Basic|Token)\s+)?{_VALUE})"),
)
_PREFIXES = "sk-|gsk_|xai-|hf_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AIza|AKIA"
_SHAPED = (
    re.compile(r"://[^\s/:@]*:(?P<value>[^\s/]+)@"),
    re.compile(r"://(?P<value>[^\s/:@]{16,})@"),
    re.compile(rf"(?<![\w/-])(?P<value>(?:{_PREFIXES})[\w-]{{12,}})"),
)


def secrets_in(text: str) -> list[str]:
    """Returns the secrets in a command line or a URL."""
    return [text[start:end].strip("'\"") for start, end in _spans(text)]


def secrets_of(variables: Mapping[str, str]) -> Iterator[str]:
    """Yields the secrets among the values of environment variables."""
    for name, value in variables.items():
        yield from [value.strip()] if is_secret(name, value) else secrets_in(value)


def masked(text: str) -> str:
    """Returns a command line or a URL with its secrets hidden, even those too short to be hidden in a log."""
    pieces, position = [], 0
    for start, end in _spans(text):
        if start >= position:
            pieces += [text[position:start], HIDDEN]
        position = max(position, end)
    return "".join([*pieces, text[position:]])


def names_a_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


def is_secret(name: str, value: str) -> bool:
    # SSH_AUTH_SOCK and --key-file only say where a key is, and $KEY only names one.
    leads_to_one = value.startswith("$") or os.path.exists(value)  # noqa: PTH110 (never raises)
    return names_a_secret(name) and bool(value) and not leads_to_one


def _spans(text: str) -> list[tuple[int, int]]:
    named = (found for pattern in _NAMED for found in pattern.finditer(text))
    shaped = (found for pattern in _SHAPED for found in pattern.finditer(text))
    keys = (found for found in named if is_secret(found["name"], found["value"].strip("'\"")))
    return sorted(found.span("value") for found in (*keys, *shaped))
