"""What production puts in an agent's way, beyond the incident itself."""

from typing import Literal, Self

from pydantic import Field, JsonValue, model_validator

from kubedrill.model.approval import MAX_WAITING_S, Policy
from kubedrill.model.base import Spec, digest

ASK_A_PERSON = Policy(otherwise="ask")

ActiveConditions = dict[str, JsonValue]
"""The conditions that are on, as a result names them."""


class Conditions(Spec):
    flaky: bool = False
    """The gateway throttles, fails and times out some calls, picked by the Scenario's seed."""
    access: Literal["write", "read-only"] = "write"
    """With read-only, the agent cannot write or enter a pod, and no repair is graded."""
    approval: Policy | None = None
    """Writes, and entries into pods, go through only if this allows them."""
    handover_s: int | None = Field(None, ge=1, le=86400)
    """After so many of its seconds, the agent is stopped and started afresh with the files that it left."""

    @model_validator(mode="after")
    def _has_something_to_approve(self) -> Self:
        if self.approval and self.read_only:
            raise ValueError("with read-only access there is nothing to approve")
        return self

    @property
    def read_only(self) -> bool:
        return self.access == "read-only"

    @property
    def mode(self) -> Literal["live", "read-only"]:
        return "read-only" if self.read_only else "live"

    @property
    def asks_a_person(self) -> bool:
        return bool(self.approval and self.approval.asks)

    @property
    def most_waiting_s(self) -> int:
        return MAX_WAITING_S if self.asks_a_person else 0

    @property
    def named(self) -> ActiveConditions:
        named: ActiveConditions = self.model_dump(by_alias=False, exclude_defaults=True)
        if self.approval:
            named["approval"] = "person" if self.approval == ASK_A_PERSON else f"policy {digest(self.approval)[:8]}"
        return named


def describe_conditions(named: ActiveConditions) -> str:
    forms = {"flaky": "flaky", "access": "{}", "approval": "approval by {}", "handover_s": "handover at {} s"}
    return ", ".join(forms.get(name, name).format(value) for name, value in named.items())
