"""The formats of run.json and errors.jsonl, which describe a results folder."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from kubedrill.files.json_files import whole_lines
from kubedrill.model.base import Data
from kubedrill.model.conditions.spec import ActiveConditions
from kubedrill.record.result import ErrorSource, Mode

RUN_FILE = "run.json"
ERRORS_FILE = "errors.jsonl"


class Run(Data):
    """The settings and tasks of a run. Each shard stores all of them, so that a report can tell what is missing."""

    version: Literal[1] = 1
    agent: str
    agent_digest: str
    mode: Mode
    conditions: ActiveConditions = {}
    time_limit_s: int
    repeats: int
    tasks: dict[str, str]
    """The digest of each task, by the task's name."""

    @property
    def labels(self) -> set[str]:
        """Returns <task>/<repeat> for each episode that the run is to have."""
        return {f"{name}/{number + 1}" for name in self.tasks for number in range(self.repeats)}


class FailedEpisode(Data):
    """A line of errors.jsonl: an episode that ended in an error, whether or not a retry was graded."""

    version: Literal[1] = 1
    scenario: str
    repeat: str
    at: float
    source: ErrorSource
    error: str
    writes: int | None = None
    """The number of writes that the agent had made to the cluster before the error."""
    kept: str | None = None
    """The folder that keeps the episode's log, transcript and calls, relative to the run's folder."""
    cost_usd: float | None = None


def read_failed_episodes(out: Path) -> Iterator[FailedEpisode | None]:
    """Yields each line of errors.jsonl, or None for a damaged one. A full disk can tear a line."""
    for line in whole_lines(out / ERRORS_FILE) if (out / ERRORS_FILE).is_file() else []:
        try:
            yield FailedEpisode.model_validate_json(line)
        except ValidationError:
            yield None
