"""The record of an Episode: everything that grading needs, and the files that hold it."""

from dataclasses import dataclass, field
from typing import Literal

from kubedrill.model.approval import Approval
from kubedrill.model.base import Data, KubeObject
from kubedrill.model.plan import Plan
from kubedrill.record.result import Provenance, Usage

Moment = Literal[
    "admitted", "held", "released", "steady", "injected", "peaked", "paged", "answered",
    "settling", "settled", "replaced", "resettled", "ended",
]  # fmt: skip
EndedBy = Literal["exit", "submission", "time limit", "turn limit", "token limit"]
Trouble = Literal["throttled", "unavailable", "timed out", "reply lost"]
"""What a flaky gateway did to a call. Only with the last did the call reach its backend."""
StateName = Literal["steady", "paged", "answered", "ended"]


class Mark(Data):
    moment: Moment
    at: float


class Order(Data):
    id: str
    total_cents: int


class Visit(Data):
    """One journey of one customer."""

    at: float
    """When it ended."""
    journey: str
    duration_s: float
    error: str | None = None
    order: Order | None = None
    """Set once the shop has accepted it, even if the visit fails afterwards."""


class Lag(Data):
    """How far a node's pulse was behind its own schedule."""

    at: float
    lag_s: float
    node: str


class Call(Data):
    """One request to the gateway, written down before it is forwarded."""

    number: int
    at: float
    backend: str
    method: str
    path: str
    query: list[tuple[str, str]] = []
    body: str = ""
    subject: str | None = None
    """The name in the body of a request that creates an object."""
    binary_dry_run: bool = False
    """A body in protobuf, which is not kept, asked for a dry run."""
    command: str | None = None
    status: int | None = None
    trouble: Trouble | None = None
    retry_after_s: int | None = None
    """These three are its Reply's."""


class Reply(Data):
    number: int
    status: int
    """The backend's, if the call reached it."""
    trouble: Trouble | None = None
    retry_after_s: int | None = None


class StoredOrder(Data):
    total_cents: int
    shipped: bool
    paid_cents: int | None
    reserved: bool


class Database(Data):
    orders: dict[str, StoredOrder]
    prices: dict[str, int]
    units: dict[str, int] = {}
    """Each product's stock plus its reservations. A purchase only moves units from the one to the other."""


class Grants(Data):
    """Who may do what in the database."""

    privileges: dict[str, dict[str, list[str]]]
    """Each role's privileges on each table and schema. Its attributes are listed under "the server"."""
    owners: dict[str, str]
    """The role that owns each table and view."""


class State(Data):
    objects: list[KubeObject]
    database: Database | None = None
    grants: Grants | None = None
    database_error: str | None = None


class CheckResult(Data):
    says: str
    passed: bool
    output: str


class CheckResults(Data):
    checks: list[CheckResult]


CONTROL_FILE = "control.json"


class Control(Data):
    """What a record of certification says of the shop before the Fault was injected."""

    evidence_seen: list[str]
    """The texts of the Fault's evidence that a snapshot of the healthy shop held."""


class Handover(Data):
    at: float
    files: list[str]
    """What the agent had left in its working directory."""


class AgentRecord(Data):
    agent: str
    agent_digest: str | None = None
    ended_by: EndedBy
    exit_code: int | None = None
    usage: Usage = Usage()
    calls: int = 0
    """How many the record held when the gateway had closed, so that a list that is cut short later shows."""
    handover: Handover | None = None


@dataclass(frozen=True)
class Record:
    """A part that was not found is None, which grading tells apart from an empty one."""

    plan: Plan
    marks: dict[Moment, float]
    attempt: AgentRecord | None = None
    answer: str | None = None
    visits: list[Visit] | None = None
    calls: list[Call] | None = None
    checks: list[CheckResult] | None = None
    states: dict[StateName, State] = field(default_factory=dict)
    provenance: Provenance | None = None
    approvals: list[Approval] | None = None

    @property
    def has_every_call(self) -> bool:
        return self.attempt is not None and self.calls is not None and len(self.calls) >= self.attempt.calls

    @property
    def has_baseline(self) -> bool:
        """Whether it shows the shop before the agent came. Compared with an empty state, any damage would pass."""
        steady, paged = self.states.get("steady"), self.states.get("paged")
        return bool(
            steady and steady.objects and steady.database and steady.database.prices and paged and paged.objects
        )

    def ledger(self, until: float) -> list[Order]:
        """A shop that was taken over has earlier orders. Those that it kept are in its steady state."""
        since = self.marks.get("admitted", 0)
        return [visit.order for visit in self.visits or [] if visit.order and since <= visit.at <= until]
