"""Agents that the host runs or calls, and what each is handed. Scripts are run by the workbench instead."""

import hashlib
import json
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from pydantic import JsonValue

from kubedrill.agents.access import Access
from kubedrill.agents.secrets import Secrets
from kubedrill.episode.workbench import Workbench
from kubedrill.errors import InterruptedRunError
from kubedrill.model.ending import Ending
from kubedrill.model.episode import AgentSpec
from kubedrill.waiting import Progress

_POLL_S = 0.1


@dataclass
class Clock:
    """An agent's time. It is started once all is ready, so that our own preparations cost the agent nothing."""

    limit_s: float
    stop: threading.Event
    started_at: float | None = None
    ended_at: float | None = None

    def start(self) -> None:
        self.started_at = time.time()

    def end(self) -> None:
        self.ended_at = self.ended_at or time.time()

    @property
    def left_s(self) -> float:
        return self.limit_s - (time.time() - self.started_at if self.started_at else 0)

    def runs_until(self, done: Callable[[], object]) -> bool:
        """False if the time ran out first."""
        while not (in_time := bool(done())) and self.left_s > 0:
            if self.stop.wait(_POLL_S):
                raise InterruptedRunError
        self.end()
        return in_time


@dataclass(frozen=True)
class Page:
    task: str
    """The text of task.md."""
    clock: Clock
    workbench: Callable[[], AbstractContextManager[Workbench]]
    access: Access | None = None
    """None offline."""
    snapshot: Mapping[str, Path] = field(default_factory=dict)
    """Empty live."""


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


class Outside(Protocol):
    def profile(self) -> Profile: ...

    def attend(self, page: Page) -> Ending:
        """Returns once nothing of the agent runs any more. It is called from several threads at once."""


Preparation = Callable[[Progress], Outside]
"""An agent whose flags have been checked. Getting it ready may take an engine and a download."""
