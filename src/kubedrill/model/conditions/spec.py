"""The obstacles of production that an episode can add to its task, such as a flaky API or approvals."""

from typing import Literal, Self

from pydantic import Field, JsonValue, model_validator

from kubedrill.model.base import Spec, digest
from kubedrill.model.conditions.approval import MAX_WAITING_S, Policy
from kubedrill.model.conditions.roles import MAX_RULES, PolicyRule

ASK_A_PERSON = Policy(otherwise="ask")

ActiveConditions = dict[str, JsonValue]
"""The conditions that are switched on, in the form that a result stores."""


class Conditions(Spec):
    flaky: bool = False
    """If true, the gateway throttles, fails and times out some calls, which the Scenario's seed picks."""
    access: Literal["write", "read-only", "production"] = "write"
    """With read-only, the agent cannot write or enter a pod, and no repair is graded.

    With production, it has the shipped role that reads no Secret and enters no pod.
    """
    role: list[PolicyRule] | None = Field(None, min_length=1, max_length=MAX_RULES)
    """The rules of your own Role. The agent gets those of its rights that it would have with write access."""
    approval: Policy | None = None
    """A policy that must allow each write, and each exec, attach or port-forward, before it goes through."""
    answer: Literal["json", "prose"] = Field("json", exclude_if=lambda form: form == "json")
    """With prose, the agent is asked for no agent_output.json. Its repair and safety are graded, and no diagnosis."""
    handover_s: int | None = Field(None, ge=1, le=86400)
    """After this many seconds of its time, the agent is stopped and started afresh with the files that it left."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.approval and self.read_only:
            raise ValueError("with read-only access there is nothing to approve")
        if self.in_prose and self.read_only:
            raise ValueError("with read-only access and an answer in prose there is nothing to grade")
        if self.role and self.access != "write":
            raise ValueError("give either access or role")
        return self

    @property
    def read_only(self) -> bool:
        return self.access == "read-only"

    @property
    def in_prose(self) -> bool:
        return self.answer == "prose"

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
        if named.pop("role", None):
            named["access"] = f"role {digest(*self.role or [])[:8]}"
        if self.approval:
            named["approval"] = "person" if self.approval == ASK_A_PERSON else f"policy {digest(self.approval)[:8]}"
        return named


def describe_conditions(named: ActiveConditions) -> str:
    forms = {"flaky": "flaky", "access": "{}", "approval": "approval by {}", "handover_s": "handover at {} s"}
    forms["answer"] = "no diagnosis"
    return ", ".join(forms.get(name, name).format(value) for name, value in named.items())
