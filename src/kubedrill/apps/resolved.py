"""What an application hands to the planner."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import JsonValue

from kubedrill.model.app import App

Values = dict[str, JsonValue]
"""The value of each placeholder, by its name."""


def placeholders_in(data: object) -> set[str]:
    """Returns the name in each ${name} of some JSON data. $${name} is no placeholder."""
    return set(re.findall(r"(?<!\$)\$\{([^{}]*)\}", json.dumps(data)))


@dataclass(frozen=True)
class Targets:
    """The components and calls that a parameter of a Fault or of the noise can pick."""

    components: dict[str, Values] = field(default_factory=dict)
    """The fields of each component, by role. A parameter that picks one offers them as ${name.field}."""
    services: list[str] = field(default_factory=list)
    http_services: list[str] = field(default_factory=list)
    calls: dict[tuple[str, str], Values] = field(default_factory=dict)
    """The fields of each call between two services, by the roles of its caller and its callee."""


@dataclass(frozen=True)
class NoiseSource:
    """A file of harmless changes, and the components to which they are harmless."""

    file: Path
    targets: Targets


@dataclass(frozen=True)
class ResolvedApp:
    """An application as one Scenario has it. The Plan keeps `app`, and only planning needs the rest."""

    app: App
    values: Values
    """The placeholders that every step may use, such as ${shop.quota}."""
    targets: Targets
    renames: dict[str, str]
    """The name that an object has here, by the usual name that steps know it by."""
    noise: list[NoiseSource]
    """The harmless changes to make around a fault."""
    history: NoiseSource
    """The harmless changes that a realistic pace makes beforehand."""
