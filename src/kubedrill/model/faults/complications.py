"""A complication is further trouble that belongs to an incident's story. The higher levels add several."""

from typing import Literal

from pydantic import Field

from kubedrill.model.base import Ref, Spec
from kubedrill.model.faults.checks import Check
from kubedrill.model.faults.consequences import Event, Spreading, Story, WaitingCause
from kubedrill.model.faults.spec import FaultSpec, Parameter, Word
from kubedrill.model.faults.steps import Steps

Dial = Literal["waiting", "silent", "moving", "scarce", "growing"]


class Complication(Spec):
    """Its fields are added to those of the same name in the Fault and its consequences."""

    story: Story
    dial: Dial
    """The way in which it makes a task harder."""
    hint: str
    parameters: dict[Word, Parameter] = Field(default_factory=dict)
    past: str = ""
    setup: Steps = Field(default_factory=list)
    inject: Steps = Field(default_factory=list)
    """Steps that come before the Fault's own, so that they bear the time of the change that they are a part of."""
    inject_last: Steps = Field(default_factory=list)
    """Steps that come after them, for a trace in a log that they might otherwise clear."""
    spreads: list[Spreading] = Field(default_factory=list)
    meanwhile: list[Event] = Field(default_factory=list)
    due: Steps = Field(default_factory=list)
    waiting: list[WaitingCause] = Field(default_factory=list)
    resolved: list[Check] = Field(default_factory=list)
    may_change: list[Ref] = Field(default_factory=list)
    fix_first: Steps = Field(default_factory=list)
    """Steps to put before each of the Fault's fixes: for harm that grows, or a cause that a restart would set off."""
    fix: Steps = Field(default_factory=list)
    """Steps to put after each of them."""

    def added_to(self, fault: FaultSpec) -> FaultSpec:
        own = fault.consequences
        assert own, "only a Fault with consequences has a story"
        consequences = {
            "hint": f"{own.hint} {self.hint}",
            "past": "\n;\n".join(filter(None, [own.past, self.past])),
            "spreads": own.spreads + self.spreads,
            "meanwhile": own.meanwhile + self.meanwhile,
            "due": own.due + self.due,
            "waiting": own.waiting + self.waiting,
        }
        return fault.model_copy(
            update={
                "consequences": own.model_copy(update=consequences),
                "parameters": fault.parameters | self.parameters,
                "setup": fault.setup + self.setup,
                "inject": self.inject + fault.inject + self.inject_last,
                "resolved": fault.resolved + self.resolved,
                "may_change": fault.may_change + self.may_change,
                "fixes": {name: self.fix_first + steps + self.fix for name, steps in fault.fixes.items()},
            }
        )
