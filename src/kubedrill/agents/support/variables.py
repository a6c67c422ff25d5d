"""The environment variables that the user passes to a program or a container."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pydantic import JsonValue

from kubedrill.agents.support.secret_patterns import is_secret, masked, secrets_of
from kubedrill.agents.support.secrets import HIDDEN, Secrets
from kubedrill.errors import InputError

_NAMES_A_MODEL = re.compile(r"(?i)(^|_)(ur[il]|base|endpoint|host|port|addr(ess)?|server|region|model|deployment)(_|$)")


@dataclass(frozen=True)
class Variables:
    hidden: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The variables from --agent-env. Their values are not recorded, and a new key does not make a new agent."""
    settings: Mapping[str, str] = field(default_factory=dict)
    """The variables from --agent-setting, which are recorded and are part of the agent's name."""
    inherited: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The variables that a program on this machine inherits from the user's environment. None is a secret."""

    @classmethod
    def parse(cls, hidden: Sequence[str], settings: Sequence[str]) -> "Variables":
        found = cls(_read(hidden, "--agent-env"), _read(settings, "--agent-setting"))
        if both := found.hidden.keys() & found.settings.keys():
            raise InputError(f"{min(both)} is given by both --agent-env and --agent-setting")
        return found

    @property
    def env(self) -> dict[str, str]:
        return {**self.inherited, **self.hidden, **self.settings}

    @property
    def secrets(self) -> Secrets:
        return Secrets.of([*self.hidden.values(), *secrets_of(self.env)])

    @property
    def identity(self) -> list[JsonValue]:
        """The part of the variables that sets one agent apart from another."""
        # An unrecorded value counts only if it chooses a model, since others, such as a job's id, always differ.
        unrecorded = {name: value for name, value in self.env.items() if name not in self.settings}
        models = (
            f"{name}={masked(value)}" for name, value in sorted(unrecorded.items()) if _selects_a_model(name, value)
        )
        # A setting that only looks like a key is masked, and must still tell two agents apart.
        return [*self.hidden, *models, *(f"{name}={value}" for name, value in self.settings.items())]

    @property
    def options(self) -> dict[str, JsonValue]:
        return {"agent_env": [*self.hidden], "agent_settings": {**self._shown}}

    def named(self, agent: str) -> str:
        """Returns the agent's name followed by its settings, with any secret hidden."""
        return " ".join([agent, *(f"{name}={value}" for name, value in self._shown.items())])

    @property
    def _shown(self) -> dict[str, str]:
        return {name: HIDDEN if is_secret(name, value) else masked(value) for name, value in self.settings.items()}


def _selects_a_model(name: str, value: str) -> bool:
    return not is_secret(name, value) and bool("://" in value or _NAMES_A_MODEL.search(name))


def _read(texts: Sequence[str], flag: str) -> dict[str, str]:
    found = {}
    for name, given, typed in (text.partition("=") for text in texts):
        # Neither error quotes the text, which may be a key that was given in place of its name.
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
            raise InputError(f"{flag} takes NAME, or NAME=VALUE")
        if not given and name not in os.environ:
            raise InputError(f"{flag} names a variable that is not set{f': {name}' if name.isupper() else ''}")
        # A key that was read from a file ends with a newline.
        found[name] = (typed if given else os.environ[name]).rstrip("\r\n")
        if "\n" in found[name]:
            raise InputError(f"the value of {name} has several lines; pass it in base64")
        if found[name].encode(errors="replace").decode() != found[name]:
            raise InputError(f"the value of {name} holds a byte that is not UTF-8; pass it in base64")
    return dict(sorted(found.items()))
