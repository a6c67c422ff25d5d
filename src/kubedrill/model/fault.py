"""A Fault: one parameterised way to break the shop, with its cause, fixes and traps."""

from typing import Literal, Self

from pydantic import Field, model_validator

from kubedrill.model.base import Name, OneOf, Ref, Spec
from kubedrill.model.shop import Role
from kubedrill.model.steps import Exec, Step

Family = Literal["quota", "rollout", "config", "pool", "data", "network", "load", "admission"]


class Parameter(OneOf):
    """A value that the seed picks, unless the Scenario gives it. Steps use it as ${name}."""

    role: Literal["service", "httpService", "call"] | None = None
    """A part of the shop: any service, one that takes requests, or a call from one service to another."""
    among: list[Role] = Field(default_factory=list)
    """With role: only these services, or only calls to them."""
    range: list[int] | None = Field(None, min_length=2, max_length=2)
    """A whole number, both ends included."""
    choices: list[str] | None = Field(None, min_length=1)
    hex_digits: int | None = Field(None, ge=1, le=64)
    """A string of this many hexadecimal digits, such as a commit hash."""

    @model_validator(mode="after")
    def _is_drawable(self) -> Self:
        if self.range and self.range[0] > self.range[1]:
            raise ValueError("range must be [lowest, highest]")
        if self.among and not self.role:
            raise ValueError("among needs role")
        return self


class Cause(Spec):
    any_of: list[Ref] = Field(min_length=1)
    """Objects that are equally right to blame."""


class Check(OneOf):
    """A behaviour that shows the cause is gone."""

    says: str
    """What holds when the check passes."""
    rolled_out: Ref | None = None
    """Every replica of this workload is ready and runs its current template."""
    sql: str | None = None
    """A query on the shop's database that returns true."""
    exec: Exec | None = None
    """A command that exits with 0."""


class FaultSpec(Spec):
    family: Family
    summary: str
    deep: bool = False
    """True if neither the pods' status nor the events point at the cause."""
    parameters: dict[str, Parameter] = Field(default_factory=dict)
    setup: list[Step] = Field(default_factory=list)
    """Healthy additions, made before the shop's health is proven."""
    inject: list[Step] = Field(min_length=1)
    """The change and its ordinary trigger."""
    victim: Ref
    """The workload that suffers first. Certification scales it to zero and deletes it, which must not pass."""
    causes: list[Cause] = Field(min_length=1)
    evidence: list[str] = Field(default_factory=list)
    """Texts that the snapshot must hold, which show that the cause can be found in it."""
    resolved: list[Check] = Field(default_factory=list)
    may_change: list[Ref] = Field(default_factory=list)
    """What a sound fix may touch or discard beyond the cause. A name may hold *."""
    fixes: dict[Name, list[Step]] = Field(min_length=1)
    traps: dict[Name, list[Step]] = Field(default_factory=dict)
    """Wrong fixes, which must fail."""
