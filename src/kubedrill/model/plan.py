"""What an Episode freezes when it starts: every choice made, every placeholder filled in."""

from typing import Literal

from kubedrill.model.base import Data
from kubedrill.model.episode import Namespaces
from kubedrill.model.fault import FaultSpec
from kubedrill.model.images import Images
from kubedrill.model.scenario import ScenarioSpec
from kubedrill.model.steps import Step

JOURNEYS = ("search", "product", "quote", "cart", "purchase", "history")


class Rules(Data):
    """The numbers that an Episode is graded by. They are saved with it, so grading again uses the same."""

    journeys: tuple[str, ...] = JOURNEYS
    error_rate: float = 0.05
    latency_s: float = 4.0
    """Far above a healthy visit's, so that a machine that is busy with another shop does not fail one."""
    purchase_latency_s: float = 8.0
    min_visits: int = 8
    """Of each journey, in a hold window."""
    hold_s: float = 15
    settle_s: float = 40
    rail_factor: float = 4

    def latency_limit_s(self, journey: str) -> float:
        return self.purchase_latency_s if journey == "purchase" else self.latency_s


class Plan(Data):
    version: Literal[1] = 1
    name: str
    task_digest: str = ""
    """Of the Scenario and its Faults as they were written."""
    scenario: ScenarioSpec
    namespaces: Namespaces
    images: Images
    rules: Rules = Rules()
    faults: dict[str, FaultSpec] = {}
    setup: list[Step] = []
    changes: list[Step] = []
    """The Faults' steps and the noise, in the order they are made."""
