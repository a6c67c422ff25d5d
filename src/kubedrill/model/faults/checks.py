"""What a Fault can ask of the live shop, to tell whether its cause is gone or a ticket's part is done."""

from typing import Self

from pydantic import Field, model_validator

from kubedrill.model.base import OneOf, Ref, Spec
from kubedrill.model.faults.steps import Exec


class Probe(Spec):
    """A fresh pod of the shop's image, whose programs no agent can have changed."""

    command: list[str] = Field(min_length=1)
    """The program and its arguments. It must exit with 0 within 20 s."""
    labels: dict[str, str] = Field(default_factory=dict)
    """The pod's, which decide what it may reach."""
    like: Ref | None = None
    """A workload whose pods' labels it gets too."""
    with_settings: bool = False
    """With like: it also gets that workload's environment. That is the agent's to choose, so ask only that
    something works, and never that it fails."""

    @model_validator(mode="after")
    def _has_settings_to_take(self) -> Self:
        if self.with_settings and not self.like:
            raise ValueError("withSettings needs like")
        return self


class Access(Spec):
    """A question to Kubernetes's authorizer, about the shop's namespace."""

    user: str
    """Who asks."""
    groups: list[str] = Field(default_factory=list)
    """Those that the user comes with."""
    verb: str
    """Such as get or patch."""
    resource: str
    """As in secrets, pods/log or deployments.apps."""
    allowed: bool
    """The answer that passes."""


class Token(Spec):
    """A question to Kubernetes's authenticator."""

    secret: Ref
    """A service account's token, as this Secret held it while the shop was being proven healthy."""
    accepted: bool
    """The answer that passes."""


class Check(OneOf):
    """A behaviour that is asked of the shop, whatever the route to it."""

    says: str
    """What holds when the check passes."""
    rolled_out: Ref | None = None
    """Every replica of this workload is ready and runs its current template."""
    sql: str | None = Field(None, min_length=1)
    """A query on the shop's database that returns true."""
    exec: Exec | None = None
    """A command that exits with 0."""
    probe: Probe | None = None
    """A command that exits with 0 in a pod of its own."""
    promql: str | None = Field(None, min_length=1)
    """A query that returns a series. It must select a job, since the shop's pods can expose any metric."""
    access: Access | None = None
    """Whether someone may do something."""
    token: Token | None = None
    """Whether a token still works."""
    restricted: Ref | None = None
    """Pod Security's restricted level admits the pods of this workload."""
    gone: Ref | None = None
    """There is no such object."""
