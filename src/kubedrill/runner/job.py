"""What live and offline plays share: who plays, where the result goes, and what the result says of its making."""

import importlib.metadata
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Protocol

from kubedrill.agents.protocol import OutsideAgent, Page, Profile
from kubedrill.agents.support.secrets import Secrets
from kubedrill.errors import InputError
from kubedrill.files.atomic import is_free
from kubedrill.fingerprints import grading_version
from kubedrill.model.base import digest
from kubedrill.model.conditions import Conditions
from kubedrill.model.episode import AgentSpec
from kubedrill.record.ending import Ending
from kubedrill.record.folder import RecordFolder
from kubedrill.record.offline_task import TASK_INFO_FILE, TaskInfo
from kubedrill.record.result import Provenance, Result
from kubedrill.record.types import AgentRecord

Responder = AgentSpec | OutsideAgent


class Named(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def digest(self) -> str: ...


class Session(Protocol):
    """An episode whose agent the host runs, from the page to the result."""

    def page(self) -> Page: ...

    def end(self, ending: Ending) -> None:
        """Ends the agent's access, and does not wait."""

    def result(self) -> Result:
        """Waits until it is saved."""


@dataclass(frozen=True)
class Job:
    label: str
    task: Named
    agent: Responder
    folder: Path
    _: KW_ONLY
    time_limit_s: int = 1800
    conditions: Conditions = field(default_factory=Conditions)

    @cached_property
    def profile(self) -> Profile | None:
        return None if isinstance(self.agent, AgentSpec) else self.agent.profile()

    @property
    def spec(self) -> AgentSpec:
        return spec_of(self.agent)

    @property
    def secrets(self) -> Secrets:
        return self.profile.secrets if self.profile else Secrets()

    def saved(self) -> Result | None:
        """From an earlier run. An error is no result, and is played again."""
        record = RecordFolder(self.folder)
        result = record.read_result()
        mend = "remove that folder to play the episode again, or choose another --out"
        if result is None and not is_free(self.folder):
            raise InputError(f"{self.folder} holds something other than a result; {mend}")
        if result is None or result.status == "error":
            return None
        attempt = record.load("attempt.json", AgentRecord)
        task = record.read_plan() or record.load(TASK_INFO_FILE, TaskInfo)
        if not (attempt and task):
            raise InputError(f"{self.folder} has lost part of its record; {mend}")
        if attempt.agent_digest != digest(self.spec):
            raise InputError(f"{self.folder} holds a result of another agent or script; choose another --out")
        if task.task_digest != self.task.digest:
            raise InputError(f"{self.folder} holds a result for another version of the task; choose another --out")
        return result

    def provenance(self, images: Mapping[str, str], **versions: str) -> Provenance:
        profile = self.profile or Profile(name="", identity=None, sandboxed=True)
        ours = {"kubedrill": importlib.metadata.version("kubedrill"), "grading": grading_version()}
        return Provenance(
            agent_digest=digest(self.spec),
            sandboxed=profile.sandboxed,
            versions=ours | versions | profile.versions,
            images={**images, **profile.images},
            options={"time_limit_s": self.time_limit_s, **profile.options},
        )


def spec_of(agent: Responder) -> AgentSpec:
    return agent if isinstance(agent, AgentSpec) else agent.profile().spec


def outcome_of(result: Result) -> str:
    return f"Error: {result.error}" if result.error else f"Graded: {'solved' if result.solved else 'not solved'}"
