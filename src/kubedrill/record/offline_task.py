"""The format of task.json, which describes an offline task. The agent never sees that file."""

from typing import Literal

from pydantic import Field

from kubedrill.model.base import SHOP, Data
from kubedrill.model.episode import Pace
from kubedrill.model.faults.spec import Family
from kubedrill.model.scenarios.spec import Difficulty, TaskType

TASK_INFO_FILE = "task.json"


class HarmedKey(Data):
    customers: list[str]
    """The customers for whom one of the handbook's rules does not hold at the page."""
    either_way: list[str]
    """The customers whom an answer may name or leave out."""


class TaskInfo(Data):
    """What is known about an offline task apart from its snapshot and its answer key."""

    version: Literal[1] = 1
    name: str = Field(pattern=r"^[^/\\.\x00][^/\\\x00]*$")
    """The task's name. It becomes a folder name and a task may come from anyone, so it cannot be a path."""
    type: TaskType
    app: str = SHOP
    task_digest: str
    """A digest of the Scenario and Faults in a captured task, or of the agent's input and the key in a record."""
    difficulty: Difficulty | None = None
    level: int | None = None
    pace: Pace | None = None
    faults: list[str] = []
    families: list[Family] = []
    causes: list[str] | None = None
    """The entities that one correct answer names. ITBench's tasks do not provide them."""
    harmed: HarmedKey | None = None
    """Who was harmed, if the task has a business and so asks for that."""
