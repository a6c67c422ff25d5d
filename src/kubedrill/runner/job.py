"""Defines a job, which is a request for one live or offline episode: its task, its agent and its result folder."""

import importlib.metadata
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Protocol

from kubedrill.agents.protocol import OutsideAgent, Page, Profile
from kubedrill.agents.support.secrets import Secrets
from kubedrill.agents.support.transcript import saveable
from kubedrill.errors import InputError
from kubedrill.files.atomic import is_free
from kubedrill.fingerprints import grading_version
from kubedrill.model.base import digest
from kubedrill.model.conditions.spec import Conditions
from kubedrill.model.episode import AgentSpec
from kubedrill.record.ending import Ending
from kubedrill.record.folder import RecordFolder
from kubedrill.record.offline_task import TASK_INFO_FILE, TaskInfo
from kubedrill.record.result import ErrorSource, Mode, Provenance, Result
from kubedrill.record.types import AgentRecord

AnyAgent = AgentSpec | OutsideAgent


class NamedTask(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def digest(self) -> str: ...


class Session(Protocol):
    """The host's handle on one episode whose agent it runs, from the page to the result."""

    def page(self) -> Page: ...

    def end(self, ending: Ending) -> None:
        """Ends the agent's access and hands in what it left, without waiting for the grade."""

    def result(self) -> Result:
        """Waits until the result is saved, and returns it."""


@dataclass(frozen=True)
class Job:
    label: str
    task: NamedTask
    agent: AnyAgent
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
        """Returns the result that an earlier run saved. An error returns None, so that the episode is played again."""
        record = RecordFolder(self.folder)
        result = record.read_result()
        mend = "remove that folder to play the episode again, or choose another --out"
        if result is None and not is_free(self.folder):
            raise InputError(f"{self.folder} holds something other than a result; {mend}")
        if result is None or result.status == "error":
            return None
        agent_record = record.load("attempt.json", AgentRecord)
        task = record.read_plan() or record.load(TASK_INFO_FILE, TaskInfo)
        if not (agent_record and task):
            raise InputError(f"{self.folder} has lost part of its record; {mend}")
        if agent_record.agent_digest != digest(self.spec):
            raise InputError(f"{self.folder} holds a result of another agent or script; choose another --out")
        if task.task_digest != self.task.digest:
            raise InputError(f"{self.folder} holds a result for another version of the task; choose another --out")
        return result

    def failure(self, mode: Mode, source: ErrorSource, error: str) -> Result:
        """Returns the result of an episode that this error has left without a grade."""
        return Result(
            scenario=self.task.name,
            agent=self.spec.name,
            mode=mode,
            conditions=self.conditions.named,
            status="error",
            error=saveable(self.secrets.hidden(error)),
            error_source=source,
            provenance=self.provenance({}),
        )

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


def spec_of(agent: AnyAgent) -> AgentSpec:
    return agent if isinstance(agent, AgentSpec) else agent.profile().spec


def outcome_of(result: Result) -> str:
    return f"Error: {result.error}" if result.error else f"Graded: {'solved' if result.solved else 'not solved'}"
