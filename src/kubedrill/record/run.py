"""What a folder of results says of itself: run.json and errors.jsonl."""

from typing import Literal

from kubedrill.model.base import Data
from kubedrill.model.conditions import ActiveConditions
from kubedrill.record.result import ErrorSource, Mode

RUN_FILE = "run.json"
ERRORS_FILE = "errors.jsonl"


class Run(Data):
    """All of the run, in each of its shards, so that a report can tell what is missing."""

    version: Literal[1] = 1
    agent: str
    agent_digest: str
    mode: Mode
    conditions: ActiveConditions = {}
    time_limit_s: int
    repeats: int
    tasks: dict[str, str]
    """The digest of each."""

    @property
    def labels(self) -> set[str]:
        """Returns <task>/<repeat> for each episode that the run is to have."""
        return {f"{name}/{number + 1}" for name in self.tasks for number in range(self.repeats)}


class FailedEpisode(Data):
    """A play that ended in an error, whether or not a later try was graded."""

    version: Literal[1] = 1
    scenario: str
    repeat: str
    at: float
    source: ErrorSource
    error: str
    writes: int | None = None
    """The agent's writes to the cluster before the try ended in its error."""
    kept: str | None = None
    """The folder, from that of the run, that keeps the try's log, transcript and calls."""
