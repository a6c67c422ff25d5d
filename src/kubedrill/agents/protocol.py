"""The interface between the runner and an adapter.

The runner gives an `OutsideAgent` a `Page` for each episode, and gets an `Ending` back. Scripts do not use this
interface, because the workbench runs them.
"""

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
    """Everything that an agent is given when it is paged for one episode."""

    task: str
    """The text of task.md."""
    clock: Clock
    """The agent's time limit. The adapter starts it once the agent is ready to work."""
    workbench: Callable[[], AbstractContextManager[Workbench]]
    """Opens the sandbox that holds task.md and the agent's tools, for an adapter that runs commands there."""
    access: GatewayAccess | None = None
    """The way to the episode's gateway, or None offline."""
    snapshot: Mapping[str, Path] = field(default_factory=dict)
    """The files of an offline task, by their paths in snapshot/. It is empty in a live episode."""
    is_ticket: bool = False
    """Whether the task is a ticket, in which case there may be no alert firing."""


@dataclass(frozen=True)
class Profile:
    """How an agent is described in its results."""

    name: str
    identity: JsonValue
    """Whatever sets this agent apart from another of the same name, such as its code and settings.

    A run is resumed, and results are pooled, only while this stays the same, so it must not differ between machines.
    """
    sandboxed: bool
    """Whether the agent's commands are cut off from this machine, which holds the task's answer key."""
    options: dict[str, JsonValue] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    images: dict[str, str] = field(default_factory=dict)
    secrets: Secrets = field(default_factory=Secrets)
    """The values to hide in everything that is saved."""

    @property
    def spec(self) -> AgentSpec:
        identity = hashlib.sha256(json.dumps(self.identity, sort_keys=True).encode()).hexdigest()[:16]
        return AgentSpec(name=self.secrets.hidden(self.name)[:300], outside=identity)


class OutsideAgent(Protocol):
    """An agent that the host runs or calls. Each adapter implements this."""

    def profile(self) -> Profile:
        """Returns the agent's name and identity, which must be the same at every call."""

    def respond(self, page: Page) -> Ending:
        """Lets the agent work on one episode, and returns its answer, its log and the reason that it stopped.

        It must stop the agent when `page.clock` runs out, and return only once nothing of the agent is still running.
        It raises ProviderError for a failure that is not the agent's, such as an outage of its model, and the episode
        is then not scored. It is called from several threads at once.
        """


Preparation = Callable[[Progress], OutsideAgent]
"""A function that gets an agent ready, once its flags have been checked. This may build or pull an image."""
