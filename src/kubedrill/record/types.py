"""The types in an episode's record, which holds everything that grading needs."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field

from kubedrill.model.base import Data, KubeObject
from kubedrill.model.business import Entry, Past, Purchase
from kubedrill.model.cloud.account import Account, Operation
from kubedrill.model.conditions.approval import Approval
from kubedrill.model.episode import EndedBy
from kubedrill.model.plan import Plan
from kubedrill.record.result import Provenance, Usage

Moment = Literal[
    "admitted", "held", "released", "steady", "injected", "peaked", "paged", "answered",
    "settling", "settled", "renewed", "replaced", "resettled", "due", "ended",
]  # fmt: skip
Trouble = Literal["throttled", "unavailable", "timed out", "reply lost"]
"""A failure that a flaky gateway injected into a call. Only with "reply lost" did the call reach its backend."""
StateName = Literal["steady", "paged", "answered", "ended"]


class Mark(Data):
    """A line of timeline.jsonl, which gives the time of one moment of the episode."""

    moment: Moment
    at: float


class Order(Data):
    id: str
    total_cents: int


class Visit(Data):
    """One journey of one customer."""

    at: float
    """The time at which the visit ended."""
    journey: str
    duration_s: float
    error: str | None = None
    order: Order | None = None
    """The order that the shop accepted. It is set even if the visit failed afterwards."""
    accepted: list[tuple[str, str]] = Field([], exclude_if=lambda rows: not rows)
    """The same for an App: the name of the data and the key of each row that it promised to keep."""


class Lag(Data):
    """How far a node's pulse fell behind its schedule, which shows whether the node was starved of CPU."""

    at: float
    lag_s: float
    node: str


class Call(Data):
    """One request to the gateway, recorded before it is forwarded.

    `status`, `trouble` and `retry_after_s` are filled in from the call's Reply when the record is read.
    """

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
    """Whether a protobuf body asked for a dry run. The body itself is not recorded."""
    command: str | None = None
    aws: Operation | None = Field(None, exclude_if=lambda operation: operation is None)
    """What a call to the AWS account asks for, if that could be read."""
    status: int | None = None
    trouble: Trouble | None = None
    retry_after_s: int | None = None


class Reply(Data):
    """A line of replies.jsonl, which says how the Call with the same number ended."""

    number: int
    status: int
    """The HTTP status. It is the backend's own if the call reached the backend."""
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
    """Each product's stock plus its reservations. A purchase leaves that sum unchanged."""
    on_hand: dict[int, int] = {}
    """Each product's stock. Like the next two, it is read only from a shop with a business."""
    queued: dict[str, int] = {}
    """The cents that the next run of the refunds job is to pay each customer."""
    held: list[tuple[str, int, int]] = []
    """The customer, the product and the units of each recent reservation."""


class Grants(Data):
    """Who may do what in the database."""

    privileges: dict[str, dict[str, list[str]]]
    """Each role's privileges on each table and schema. Its attributes are listed under "the server"."""
    owners: dict[str, str]
    """The role that owns each table and view."""


class State(Data):
    """The shop's Kubernetes objects and the contents of its database at one moment."""

    objects: list[KubeObject]
    database: Database | None = None
    grants: Grants | None = None
    database_error: str | None = None
    rows: dict[str, dict[str, str]] = Field({}, exclude_if=lambda rows: not rows)
    """For an App, a digest of each row's value, by the name of its data and its key. Unreadable data is left out."""
    account: Account | None = Field(None, exclude_if=lambda account: account is None)


class CheckResult(Data):
    """The outcome of one of a Fault's checks."""

    says: str
    passed: bool
    output: str


class CheckResults(Data):
    checks: list[CheckResult]


PAST_FILE = "past.json"


class PastWithLedger(Past):
    ledger: list[Entry]


@dataclass(frozen=True)
class Books:
    """The truth about a business, from its past and from the episode. The agent can edit none of it."""

    purchases: list[Purchase]
    ledger: list[Entry]
    received: dict[int, int]


CONTROL_FILE = "control.json"


class Control(Data):
    """What certification observed in the healthy shop, before the Fault was injected."""

    evidence_seen: list[str]
    """The Fault's evidence texts that already appeared in a snapshot of the healthy shop."""


class Handover(Data):
    """The moment at which the agent was stopped and started afresh."""

    at: float
    files: list[str]
    """The names of the files that the agent had left in its working directory."""


class AgentRecord(Data):
    """The format of attempt.json, which says which agent ran and how it ended."""

    agent: str
    agent_digest: str | None = None
    ended_by: EndedBy
    exit_code: int | None = None
    usage: Usage = Usage()
    calls: int = 0
    """The number of recorded calls when the gateway closed. It reveals a calls.jsonl that was cut short later."""
    handover: Handover | None = None


@dataclass(frozen=True)
class Record:
    """One episode's record, loaded into memory. A missing file is None, which grading tells apart from an empty one."""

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
    books: Books | None = None
    lags: list[Lag] | None = None

    @property
    def has_every_call(self) -> bool:
        return self.attempt is not None and self.calls is not None and len(self.calls) >= self.attempt.calls

    @property
    def has_baseline(self) -> bool:
        """Whether the record shows the shop before the agent acted. Against an empty state, any damage would pass."""
        steady, paged = self.states.get("steady"), self.states.get("paged")
        if not (steady and steady.objects and paged and paged.objects):
            return False
        if self.plan.app.cloud and not all(state.account for state in self.states.values()):
            return False
        if self.plan.app.is_shop:
            return bool(steady.database and steady.database.prices)
        return steady.rows.keys() == self.plan.app.data.keys()

    def ledger(self, until: float) -> list[Order]:
        """Returns the orders that the shop accepted from customers during this episode, up to `until`.

        A reused shop also has orders from earlier episodes. Those that it still stores are in its steady state.
        """
        since = self.marks.get("admitted", 0)
        return [visit.order for visit in self.visits or [] if visit.order and since <= visit.at <= until]
