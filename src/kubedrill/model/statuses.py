"""The parts of a resource's status that follow Kubernetes's conventions."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import Field

from kubedrill.model.base import Spec

Time = Annotated[str, Field(json_schema_extra={"format": "date-time"})]


class StatusCondition(Spec):
    type: str
    """What the condition is about."""
    status: Literal["True", "False"]
    """Whether it holds."""
    reason: str
    """Why, in one word."""
    message: str = ""
    """Why, in a sentence."""
    last_transition_time: Time
    """When its status last changed."""
    observed_generation: int
    """The generation of the spec that it is about."""

    def since(self, earlier: Sequence[Self]) -> Self:
        """Returns the condition with the time of an earlier one that already had this status."""
        same = (one for one in earlier if (one.type, one.status) == (self.type, self.status))
        return self.model_copy(update={"last_transition_time": next(same, self).last_transition_time})


class Readiness(Spec):
    """What the operator found when it checked the resource."""

    ready: bool = False
    """Whether the operator found no problem that would keep it from working."""
    problems: list[str] = Field(default_factory=list)
    """The reasons why it cannot work."""
    observed_generation: int = 0
    """The generation that this status is about."""
    observed_dependencies: str = ""
    """A digest of the App and the Faults that it was checked with. It is checked again when one of them changes."""
    conditions: list[StatusCondition] = Field(default_factory=list)
    """The condition Ready, for kubectl wait."""
