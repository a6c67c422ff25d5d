"""Reads example calls, and says what an approval policy would do with each. It needs no cluster."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from kubedrill.catalogue.resource_files import read_single
from kubedrill.model.base import Spec
from kubedrill.model.cloud.names import is_cloud
from kubedrill.model.conditions.approval import Decision, Policy, ProposedChange, Rule, Verb


class ExampleCall(Spec):
    """A call as the gateway describes it to a policy."""

    verb: Verb
    object: str = Field(max_length=300)
    fields: list[Annotated[str, Field(pattern="^/")]] = []
    commands: list[str] = []
    own: bool = False
    expect: Decision | None = None

    @field_validator("object")
    @classmethod
    def _names_one_object(cls, ref: str) -> str:
        try:
            (spelt,) = Rule(decision="allow", objects=[ref]).objects or []
        except ValueError:
            spelt = "*"
        if "*" in spelt:
            raise ValueError(f"{ref!r} must be one object as Kind/name, such as Deployment/cart")
        return spelt

    @model_validator(mode="after")
    def _could_be_a_real_call(self) -> Self:
        """A rule's `fields` or `commands` never fit a call with none, so an example without them would mislead."""
        if self.verb == "delete" and (self.fields or self.commands):
            raise ValueError("a deletion has no fields or commands")
        if self.verb == "enter" and not self.commands:
            raise ValueError("give the `commands` that it runs, or <stdin> for an attach or a port-forward")
        if is_cloud(self.object) and self.verb != "delete" and (self.fields or not self.commands):
            raise ValueError("a call to AWS has no fields; give its operation under `commands`")
        if self.verb in ("create", "change") and not (self.fields or is_cloud(self.object)):
            raise ValueError("give the `fields` that it sets, such as /spec/replicas")
        return self


class _ExampleCalls(Spec):
    calls: list[ExampleCall] = Field(min_length=1, max_length=1000)


@dataclass(frozen=True)
class Ruling:
    """What a policy does with one example."""

    call: ExampleCall
    decision: Decision
    rule: int | None
    """The number of the rule that decides, from 1, or None for `otherwise`."""
    reason: str

    @property
    def is_as_expected(self) -> bool:
        return self.call.expect in (None, self.decision)


def read_example_calls(file: Path) -> list[ExampleCall]:
    return read_single(file, lambda document: document.parsed(_ExampleCalls).calls, "one list of `calls`")


def ruling_on(policy: Policy, call: ExampleCall) -> Ruling:
    own = [call.object] if call.own else []
    change = ProposedChange(call.verb, [call.object], commands=call.commands, fields=call.fields, own=own)
    number = next((number for number, rule in enumerate(policy.rules, 1) if rule.fits(change)), None)
    rule = policy.rule_for(change)
    return Ruling(call, rule.decision, number, rule.reason)
