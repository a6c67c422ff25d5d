"""Agents that the host runs or calls, and what each is handed. Scripts are run by the workbench instead."""

import hashlib
import json
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from pydantic import JsonValue

from kubedrill.agents.support.access import GatewayAccess
from kubedrill.agents.support.clock import Clock
from kubedrill.agents.support.secrets import Secrets
from kubedrill.model.episode import AgentSpec
from kubedrill.record.ending import Ending
from kubedrill.sandbox.workbench import Workbench
from kubedrill.waiting import Progress


@dataclass(frozen=True)
class Page:
    task: str
    """The text of task.md."""
    clock: Clock
    workbench: Callable[[], AbstractContextManager[Workbench]]
    access: GatewayAccess | None = None
    """None offline."""
    snapshot: Mapping[str, Path] = field(default_factory=dict)
    """Empty live."""
    is_ticket: bool = False
    """Then no alert need be firing."""


@dataclass(frozen=True)
class Profile:
    """What the record says of an agent."""

    name: str
    identity: JsonValue
    """All that makes it this agent and not another. It is the same on every machine."""
    sandboxed: bool
    options: dict[str, JsonValue] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    images: dict[str, str] = field(default_factory=dict)
    secrets: Secrets = field(default_factory=Secrets)

    @property
    def spec(self) -> AgentSpec:
        identity = hashlib.sha256(json.dumps(self.identity, sort_keys=True).encode()).hexdigest()[:16]
        return AgentSpec(name=self.secrets.hidden(self.name)[:300], outside=identity)


class OutsideAgent(Protocol):
    def profile(self) -> Profile: ...

    def attend(self, page: Page) -> Ending:
        """Returns once nothing of the agent runs any more. It is called from several threads at once."""


Preparation = Callable[[Progress], OutsideAgent]
"""An agent whose flags have been checked. Getting it ready may take an engine and a download."""
