"""The variables that the user gives a program or a container."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pydantic import JsonValue

from kubedrill.agents.secrets import Secrets
from kubedrill.errors import InputError


@dataclass(frozen=True)
class Variables:
    hidden: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Only their names are recorded, so a key can be changed without making it another agent."""
    settings: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def parse(cls, hidden: Sequence[str], settings: Sequence[str]) -> "Variables":
        found = cls(_read(hidden, "--agent-env"), _read(settings, "--agent-setting"))
        if both := found.hidden.keys() & found.settings.keys():
            raise InputError(f"{min(both)} is given by both --agent-env and --agent-setting")
        return found

    @property
    def env(self) -> dict[str, str]:
        return {**self.hidden, **self.settings}

    @property
    def secrets(self) -> Secrets:
        return Secrets.of(self.hidden.values())

    @property
    def identity(self) -> list[JsonValue]:
        return [*self.hidden, *self._pairs]

    @property
    def options(self) -> dict[str, JsonValue]:
        return {"agent_env": [*self.hidden], "agent_settings": {**self.settings}}

    def named(self, agent: str) -> str:
        return " ".join([agent, *self._pairs])

    @property
    def _pairs(self) -> list[str]:
        return [f"{name}={value}" for name, value in self.settings.items()]


def _read(texts: Sequence[str], flag: str) -> dict[str, str]:
    found = {}
    for name, given, typed in (text.partition("=") for text in texts):
        # Neither error quotes the text, which may be a key that was given in place of its name.
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
            raise InputError(f"{flag} takes NAME, or NAME=VALUE")
        if not given and name not in os.environ:
            raise InputError(f"{flag} names a variable that is not set{f': {name}' if name.isupper() else ''}")
        # A key that was read from a file brings its line end.
        found[name] = (typed if given else os.environ[name]).rstrip("\r\n")
        if "\n" in found[name]:
            raise InputError(f"the value of {name} has several lines; pass it in base64")
    return dict(sorted(found.items()))
