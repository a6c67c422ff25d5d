"""The checks that a Fault can run on the live shop, to tell whether its cause is gone or a ticket's part is done."""

from typing import Self

from pydantic import Field, model_validator

from kubedrill.model.base import OneOf, Ref, Spec
from kubedrill.model.cloud.calls import AwsCheck
from kubedrill.model.faults.steps import Exec


class Probe(Spec):
    """A fresh pod of the shop's image, whose programs no agent can have changed."""

    command: list[str] = Field(min_length=1)
    """The program and its arguments. It must exit with 0 within 20 s."""
    labels: dict[str, str] = Field(default_factory=dict)
    """The pod's labels, which decide what the NetworkPolicies let it reach."""
    like: Ref | None = None
    """A workload whose pod labels the probe also gets."""
    with_settings: bool = False
    """If true, the probe also gets the environment of the workload in like.

    The agent controls that environment, so check only that something works, and never that it fails.
    """

    @model_validator(mode="after")
    def _has_settings_to_take(self) -> Self:
        if self.with_settings and not self.like:
            raise ValueError("withSettings needs like")
        return self


class Access(Spec):
    """A question to Kubernetes's authorizer, about the shop's namespace."""

    user: str
    """The user whose access is checked."""
    groups: list[str] = Field(default_factory=list)
    """The groups that the user belongs to."""
    verb: str
    """The API verb, such as get or patch."""
    resource: str
    """The resource, such as secrets, pods/log or deployments.apps."""
    allowed: bool
    """Whether the access must be allowed or denied for the check to pass."""


class Token(Spec):
    """A question to Kubernetes's authenticator."""

    secret: Ref
    """A Secret with a service account's token. The check uses the token that it held in the healthy shop."""
    accepted: bool
    """Whether the token must be accepted or rejected for the check to pass."""


class Check(OneOf):
    """A behaviour that the shop must show, however the agent brought it about."""

    says: str
    """A statement that is true when the check passes. Results quote it."""
    rolled_out: Ref | None = None
    """Every replica of this workload is ready and runs its current template."""
    sql: str | None = Field(None, min_length=1)
    """A query on the shop's database that must return true."""
    exec: Exec | None = None
    """A command that must exit with 0 in a workload's pod."""
    probe: Probe | None = None
    """A command that must exit with 0 in a pod of its own."""
    promql: str | None = Field(None, min_length=1)
    """A query that must return a series. It must select a job, since the shop's pods can expose any metric."""
    access: Access | None = None
    """A test of whether RBAC lets a user do something."""
    token: Token | None = None
    """A test of whether a token still works."""
    restricted: Ref | None = None
    """Pod Security's restricted level admits the pods of this workload."""
    gone: Ref | None = None
    """An object that must not exist. A KMS key or a secret of the AWS account may be pending deletion."""
    aws: list[AwsCheck] | None = Field(None, min_length=1, max_length=50)
    """Questions to the AWS account, all of which must have the expected answer. It needs cloud."""
