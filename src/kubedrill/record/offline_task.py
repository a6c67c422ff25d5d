"""task.json: what is known of an offline task beside its snapshot and its key. The agent never sees it."""

from typing import Literal

from pydantic import Field

from kubedrill.model.base import Data
from kubedrill.model.episode import Pace
from kubedrill.model.faults.spec import Family
from kubedrill.model.scenarios.spec import Difficulty, TaskType

TASK_INFO_FILE = "task.json"


class TaskInfo(Data):
    version: Literal[1] = 1
    name: str = Field(pattern=r"^[^/\\.\x00][^/\\\x00]*$")
    """Its results' folder is named so, and a task may come from anyone."""
    type: TaskType
    task_digest: str
    """In a captured task, of the Scenario and its Faults. In a record, of what the agent saw and the key."""
    difficulty: Difficulty | None = None
    pace: Pace | None = None
    faults: list[str] = []
    families: list[Family] = []
    causes: list[str] | None = None
    """A right answer. ITBench's tasks have none."""
