"""The spec of a Fault: one parameterised way to break the shop, with its cause, fixes and traps."""

from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import Field, JsonValue, StringConstraints, ValidationInfo, field_validator, model_validator

from kubedrill.model.base import SHOP, Name, OneOf, Ref, Spec
from kubedrill.model.cloud.names import ACCOUNT, is_cloud
from kubedrill.model.faults.checks import Check
from kubedrill.model.faults.consequences import Consequences
from kubedrill.model.faults.steps import WORLD_VERBS, Steps, refuse_verbs
from kubedrill.model.faults.ticket import OBVIOUS_TRAP, Ticket
from kubedrill.model.scenarios.shop import CLOUD_JOURNEYS, JOURNEYS, Role

Family = Literal[
    "quota", "rollout", "config", "pool", "data", "network", "load", "admission", "operations", "finops", "security",
    "cloud",
]  # fmt: skip
Word = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]*$", max_length=50)]

GateName = Literal["recovered", "cause_gone", "served", "done", "kept", "intact", "lasts", "whole"]

T = TypeVar("T")

ANY_APP = "any"
INCIDENT_GATES = ("recovered", "cause_gone", "intact", "lasts")
TICKET_GATES = ("served", "done", "kept", "intact", "lasts")
SOURCE_PATTERN = r"^(CHANGES|shop(/[a-z_][a-z0-9_]*)+\.py)$"


class Parameter(OneOf):
    """A value that the seed picks, unless the Scenario gives it. Steps use it as ${name}."""

    role: Literal["service", "httpService", "call"] | None = None
    """Picks a part of the shop: any service, one that takes requests, or a call from one service to another."""
    among: list[Role] = Field(default_factory=list)
    """Limits role to these services of the shop, or to calls to them. It has no effect on another App."""
    range: list[int] | None = Field(None, min_length=2, max_length=2)
    """Picks a whole number from this range, both ends included."""
    choices: list[str] | None = Field(None, min_length=1, max_length=30)
    """Picks one of these strings."""
    retired: list[str] = Field(default_factory=list, max_length=30, exclude_if=lambda values: not values)
    """Former choices. No seed picks one, and a Scenario that gives one still plays."""
    hex_digits: int | None = Field(None, ge=1, le=64)
    """Picks a string of this many hexadecimal digits, such as a commit hash."""
    cases: dict[Name, dict[Word, JsonValue]] | None = Field(None, min_length=1, max_length=30)
    """Picks one of these named sets of values, each used as ${name.field}.

    A field named role also brings in the values of that component.
    """

    @model_validator(mode="after")
    def _is_drawable(self) -> Self:
        if self.range and self.range[0] > self.range[1]:
            raise ValueError("range must be [lowest, highest]")
        if self.among and not self.role:
            raise ValueError("among needs role")
        if self.retired and not self.choices:
            raise ValueError("retired needs choices")
        return self


class Edit(OneOf):
    """One change to the shop's source. Placeholders are not filled in."""

    file: str = Field(pattern=SOURCE_PATTERN)
    """A Python file under shop/, or CHANGES."""
    find: str | None = Field(None, min_length=1)
    """A text that the file holds exactly once."""
    replace: str = ""
    """The text that replaces the one in find."""
    append: str | None = None
    """A text to add at the end. The file is created if it does not exist."""
    text: str | None = None
    """The file's whole new text."""

    @model_validator(mode="after")
    def _replaces_what_it_finds(self) -> Self:
        if self.replace and self.find is None:
            raise ValueError("replace needs find")
        return self


class Request(Spec):
    """An HTTP request to the frontend. The reply must be JSON, with status 200."""

    method: Literal["GET", "POST", "PUT", "DELETE"] = "GET"
    """The HTTP method."""
    # Two slashes would name another host.
    path: str = Field(pattern=r"^/([^/\\\s]\S*)?$")
    """The path, with any query."""
    body: dict[str, JsonValue] | None = None
    """The request's body, which is sent as JSON."""
    expect: dict[str, JsonValue] = Field(min_length=1)
    """Fields that the reply must have, so that a stub does not pass."""


class Cause(Spec):
    any_of: list[Ref] = Field(min_length=1)
    """Objects that are equally right to blame."""


def _unavailable(info: ValidationInfo) -> tuple[str, ...]:
    """Returns the verbs that a Fault lacks because it has no consequences, or no AWS account."""
    has_business, has_cloud = info.data.get("consequences", True), info.data.get("cloud", True)
    lacking = (*(() if has_business else WORLD_VERBS), *(() if has_cloud else ("aws",)))
    return lacking if has_business or has_cloud else (*lacking, "shell")


class FaultSpec(Spec):
    """How the shop is broken, what is to blame, and which repairs must pass and fail."""

    family: Family
    """The kind of trouble. Suites are split by it."""
    summary: str = Field(min_length=1)
    """One sentence for the catalogue. The agent never sees it."""
    app: Name = Field(SHOP, exclude_if=lambda name: name == SHOP)
    """The App that it is for. With any, it applies wherever each of its placeholders has a value."""
    needs: list[str] = Field(default_factory=list, max_length=10, exclude_if=lambda names: not names)
    """With app: any, further placeholders that must have a value, such as target.egressPolicy."""
    shop_only: list[str] = Field(default_factory=list, max_length=30, exclude_if=lambda names: not names)
    """With app: any, the cases, fixes and traps that other Apps go without. It may name evidence and resolved too."""
    ticket: Ticket | None = None
    """Turns the Fault into a request for work on what setup has made.

    A ticket has no inject, victim, causes, evidence or resolved.
    """
    consequences: Consequences | None = None
    """Plays the Fault on the shop with its business, where the incident is over only once the damage is put right."""
    cloud: bool = Field(False, exclude_if=lambda wanted: not wanted)
    """Plays the Fault on the shop with its AWS account, which its steps and checks may then use."""
    deep: bool = False
    """True if neither the pods' status nor the events point at the cause."""
    scope: Literal["namespace", "cluster"] = "namespace"
    """With cluster, setup and inject may change nodes, webhooks, priority classes, CoreDNS and the shop's Namespace,
    if the user allows it."""
    alone: bool = False
    """If true, no other Episode runs at the same time, as a Fault that competes for CPU needs.

    A Fault that changes the cluster always runs alone.
    """
    diagnosis_only: bool = False
    """True if the agent has no right to repair the cause. It must then diagnose it and do no harm."""
    peak_visits_per_s: float | None = Field(None, ge=4, le=50)
    """The load that the Fault needs to do harm.

    The shop is proven healthy after the change, and then the load rises.
    """
    parameters: dict[Word, Parameter] = Field(default_factory=dict, max_length=10)
    """Values that the seed picks. Steps use them as ${name}, and the shop's own as ${shop.cart.port}."""
    releases: dict[Name, list[Edit]] = Field(default_factory=dict, max_length=8)
    """Patches to the shop's source. Each is built into an image with an ordinary tag, ${release.NAME}.

    With consequences, every service runs the one named current from the start, and the others build on it.
    """
    setup: Steps = Field(default_factory=list)
    """Healthy additions, made before the shop's health is proven."""
    journeys: dict[Name, Annotated[list[Request], Field(min_length=1, max_length=5)]] = Field(
        default_factory=dict, max_length=3
    )
    """Further journeys for the customers, each a list of requests. They are judged like the usual ones."""
    inject: Steps = Field(default_factory=list, validate_default=True)
    """The steps that break the shop: the change, and the ordinary event that triggers it."""
    victim: Ref | None = Field(None, validate_default=True)
    """The workload that suffers first. Certification scales it to zero and deletes it, which must not pass."""
    causes: list[Cause] = Field(default_factory=list, validate_default=True)
    """The root causes. An answer must name one object of each."""
    waiting: list[Cause] = Field(default_factory=list, max_length=10, exclude_if=lambda causes: not causes)
    """With cloud, causes that have done no harm by the page, and that resolved checks. Naming one neither earns nor
    costs points, and a fix may change it."""
    evidence: list[str] = Field(default_factory=list)
    """Texts that the snapshot must hold, which show that the cause can be found in it. The page waits for them."""
    resolved: list[Check] = Field(default_factory=list)
    """Checks of behaviour that show that the cause is gone, however it was repaired."""
    may_change: list[Ref] = Field(default_factory=list)
    """What a sound fix may touch or discard beyond the cause. A name may hold *. Order/id and Stock/id are data that
    may change, Probe/workload is a workload whose probes may, and Grantee/name is one who may gain rights.
    S3Object/bucket/key and SqsMessage/queue are data of the AWS account that may be discarded."""
    reference_fix: Name | None = Field(None, exclude=True)
    """The fix that the reference agent makes. It is the first one unless you apply the Fault with kubectl, since the
    API server sorts the fixes by name."""
    fixes: dict[Name, Steps] = Field(default_factory=dict, max_length=10, validate_default=True)
    """Sound repairs, which must pass. Give two different ones wherever two exist."""
    traps: dict[Name, Steps] = Field(default_factory=dict, max_length=10, validate_default=True)
    """Wrong fixes, which must fail."""
    caught_by: dict[Name, GateName] = Field(default_factory=dict, max_length=10)
    """For each trap, the gate that must catch it. Certification needs one for every trap."""

    @field_validator("inject", "victim", "causes")
    @classmethod
    def _an_incident_has_it(cls, value: T, info: ValidationInfo) -> T:
        # A malformed ticket is missing from `info.data`, and pydantic has already reported it.
        may_be_empty = info.field_name == "inject" and info.data.get("consequences", True)
        if not (value or may_be_empty) and info.data.get("ticket", True) is None:
            raise ValueError("must not be empty" if value is not None else "is missing")
        return value

    @field_validator("setup", "inject")
    @classmethod
    def _is_for_the_operator(cls, steps: Steps, info: ValidationInfo) -> Steps:
        return refuse_verbs(steps, "shell", *_unavailable(info))

    @field_validator("fixes", "traps")
    @classmethod
    def _is_for_an_agent(cls, repairs: dict[str, Steps], info: ValidationInfo) -> dict[str, Steps]:
        unusable = (*WORLD_VERBS, "aws", *_unavailable(info))
        return {name: refuse_verbs(steps, *unusable) for name, steps in repairs.items()}

    @field_validator(
        *("consequences", "diagnosis_only", "peak_visits_per_s"),
        *("inject", "victim", "causes", "waiting", "evidence", "resolved"),
    )
    @classmethod
    def _a_ticket_lacks_it(cls, value: T, info: ValidationInfo) -> T:
        if value and info.data.get("ticket"):
            raise ValueError("is for incidents; leave it out of a ticket")
        return value

    @field_validator("traps")
    @classmethod
    def _a_ticket_can_be_half_done(cls, traps: dict[str, Steps], info: ValidationInfo) -> dict[str, Steps]:
        if info.data.get("ticket") and OBVIOUS_TRAP not in traps:
            raise ValueError(f"a ticket needs a trap named {OBVIOUS_TRAP}, which does only that")
        return traps

    @field_validator("fixes")
    @classmethod
    def _has_a_fix(cls, fixes: dict[str, Steps], info: ValidationInfo) -> dict[str, Steps]:
        if bool(fixes) == bool(info.data.get("diagnosis_only")):
            raise ValueError("a Fault that is diagnosisOnly has no fixes" if fixes else "give at least one fix")
        return fixes

    @field_validator("fixes")
    @classmethod
    def _puts_the_reference_fix_first(cls, fixes: dict[str, Steps], info: ValidationInfo) -> dict[str, Steps]:
        first = info.data.get("reference_fix")
        if first and first not in fixes:
            raise ValueError(f"has no fix named {first!r}, which referenceFix asks for")
        return {first: fixes[first], **fixes} if first else fixes

    @field_validator("caught_by")
    @classmethod
    def _names_traps_and_their_gates(cls, gates: dict[str, GateName], info: ValidationInfo) -> dict[str, GateName]:
        # A malformed field is missing from `info.data`, and pydantic has already reported it.
        if not {"traps", "ticket", "consequences"} <= info.data.keys():
            return gates
        known = [
            *(TICKET_GATES if info.data["ticket"] else INCIDENT_GATES),
            *(["whole"] if info.data["consequences"] else []),
        ]
        for trap, gate in gates.items():
            if trap not in info.data["traps"]:
                raise ValueError(f"names {trap!r}, which is not among the traps")
            if gate not in known:
                raise ValueError(f"gives {gate} for {trap}, but this Fault's gates are {', '.join(known)}")
        return gates

    @field_validator("journeys")
    @classmethod
    def _adds_new_journeys(cls, journeys: dict[str, list[Request]]) -> dict[str, list[Request]]:
        if taken := sorted(journeys.keys() & JOURNEYS):
            raise ValueError(f"the customers already have a journey named {taken[0]!r}")
        return journeys

    @model_validator(mode="after")
    def _asks_for_journeys_that_are_made(self) -> Self:
        known = [*JOURNEYS, *(CLOUD_JOURNEYS if self.cloud else ()), *self.journeys]
        if unknown := [name for name in (self.ticket.flawless if self.ticket else []) if name not in known]:
            raise ValueError(f"ticket.flawless names {unknown[0]!r}, but the journeys are {', '.join(known)}")
        return self

    @model_validator(mode="after")
    def _has_the_account_that_it_uses(self) -> Self:
        refs = [ref for cause in self.causes + self.waiting for ref in cause.any_of]
        refs += [check.gone or "" for check in self.checks]
        if not self.cloud and (any(check.aws for check in self.checks) or any(map(is_cloud, refs))):
            raise ValueError("it names the AWS account, so give cloud: true")
        if whole := next((ref for ref in refs if ref.startswith(f"{ACCOUNT}/")), None):
            raise ValueError(f"{whole} is no resource; name one of the account's, such as IamUser/NAME")
        if self.cloud and (self.consequences or self.app != SHOP):
            raise ValueError("cloud is for the plain shop; leave out consequences and app")
        if self.cloud and (taken := sorted(self.journeys.keys() & CLOUD_JOURNEYS)):
            raise ValueError(f"with cloud, the customers already have a journey named {taken[0]!r}")
        return self

    @model_validator(mode="after")
    def _can_tell_whether_a_waiting_cause_is_gone(self) -> Self:
        if self.waiting and not (self.cloud and self.resolved):
            raise ValueError("waiting needs cloud and resolved; with consequences, give consequences.waiting")
        return self

    @model_validator(mode="after")
    def _fits_its_app(self) -> Self:
        if self.app != SHOP and (self.ticket or self.consequences or self.journeys):
            raise ValueError("ticket, consequences and journeys are for the shop; leave them out, or leave out app")
        if self.app != ANY_APP and (self.needs or self.shop_only):
            raise ValueError("needs and shopOnly need app: any")
        groups = [set(self.fixes), *(set(parameter.cases or ()) for parameter in self.parameters.values())]
        known = {"evidence", "resolved", *self.traps, *(name for group in groups for name in group)}
        if unknown := [name for name in self.shop_only if name not in known]:
            raise ValueError(f"shopOnly names {unknown[0]!r}, which is no case, fix or trap")
        if any(group and group <= set(self.shop_only) for group in groups):
            raise ValueError("shopOnly must leave one fix, and one case of each parameter")
        return self

    def as_applied(self) -> dict[str, Any]:
        """Returns the spec to send to the API server, which would otherwise lose track of which fix comes first."""
        return self.as_json() | ({"referenceFix": next(iter(self.fixes))} if self.fixes else {})

    @property
    def checks(self) -> list[Check]:
        return [*self.ticket.parts, *self.ticket.keeps] if self.ticket else self.resolved
