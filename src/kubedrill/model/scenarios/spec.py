"""The spec of a Scenario, which defines one task."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from kubedrill.model.base import SHOP, Name, Spec
from kubedrill.model.scenarios.shop import ShopSpec

TaskType = Literal["incident", "false-alarm", "ticket"]
Difficulty = Literal["easy", "medium", "hard"]
Level = Annotated[int, Field(ge=1, le=10)]
PagingAlert = Literal["ErrorBudgetBurn", "KubePodCrashLooping"]
Severity = Literal["critical", "warning"]


class FaultUse(Spec):
    name: Name
    """The name of a Fault."""
    values: dict[str, int | str] = Field(default_factory=dict)
    """Values of the Fault's parameters. A service is given by its role, a call as caller>callee."""
    masked_by: Name | None = None
    """Another Fault of the Scenario, which keeps requests from reaching this one until it is repaired."""
    complications: list[Name] = Field(default_factory=list, max_length=6)
    """Built-in complications to add to a Fault with consequences. Each must belong to one of its stories."""


class PageSpec(Spec):
    """How the agent is paged. The seed picks whatever is left out."""

    alert: PagingAlert | None = None
    """The alert that pages the agent. Either can page for an incident or for a false alarm."""
    severity: Severity | None = None
    """With warning, no alert of the episode is critical."""


class ScenarioSpec(Spec):
    """The Faults of one task, and the shop, the load and the noise that they play on."""

    type: TaskType = "incident"
    """A false alarm has no faults, and its alert fires on a healthy shop. A ticket has one Fault, and no noise."""
    seed: int = Field(0, ge=0, lt=2**53)
    """The seed that picks the Faults' values, the noise, the page, the goods and the customers' schedule."""
    app: Name = Field(SHOP, exclude_if=lambda name: name == SHOP)
    """The App to run in place of the shop."""
    shop: ShopSpec = ShopSpec()
    """The names, ports and sizes of the shop's components."""
    faults: list[FaultUse] = Field(default_factory=list)
    """The Faults that break the shop."""
    resembles: list[FaultUse] = Field(default_factory=list)
    """The Faults that a false alarm looks like. It gets their load, their journeys and their healthy setup, or else
    the business and the complaint of one with consequences."""
    access: Literal["write", "production"] = "write"
    """With production, the agent has the shipped role of that name, whatever more the episode's conditions allow."""
    noise: Literal["none", "light", "full"] = "full"
    """How many distractions there are: harmless changes, a standing warning and a pod that has always crashed."""
    page: PageSpec = PageSpec()
    """Which alert pages the agent, and at what severity."""
    visits_per_s: float = Field(5, ge=4, le=50)
    """How many of the six usual journeys the customers start each second."""
    peak_visits_per_s: float | None = Field(None, ge=4, le=50)
    """The customers' load from after the changes to the end. It is raised to what any of the Faults needs."""
    difficulty: Difficulty | None = None
    """A label for reports, which has no effect on the episode."""
    level: Level | None = None
    """The level that the task was generated for. It is a label for reports too."""

    @property
    def uses(self) -> list[FaultUse]:
        """Every Fault that is needed to plan the task."""
        return self.faults or self.resembles

    @model_validator(mode="after")
    def _faults_fit_the_type(self) -> Self:
        if self.app != SHOP and self.shop != ShopSpec():
            raise ValueError("shop is for the shop; leave it out of a Scenario with an app")
        if self.type == "incident" and not self.faults:
            raise ValueError("an incident needs at least one fault")
        if self.type == "ticket" and (len(self.faults) != 1 or self.peak_visits_per_s):
            raise ValueError("a ticket has exactly one fault, and no peak")
        if self.type == "false-alarm" and (self.faults or self.noise == "none"):
            raise ValueError("a false alarm has no faults, and needs noise to raise its alert")
        if self.resembles and self.type != "false-alarm":
            raise ValueError("resembles is for a false alarm")
        if self.type == "ticket" and self.page != PageSpec():
            raise ValueError("a ticket pages nobody; leave out page")
        if self.page.alert == "KubePodCrashLooping" and self.noise == "none":
            raise ValueError("the page KubePodCrashLooping needs noise, which has the pod that crashes")
        unmasked = [use.name for use in self.faults if use.masked_by is None]
        if masked := [use.name for use in self.faults if use.masked_by not in (None, *unmasked)]:
            raise ValueError(f"{masked[0]} must be maskedBy another of the faults, which is not masked itself")
        return self
