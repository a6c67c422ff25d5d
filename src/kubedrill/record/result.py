"""result.json. Its names are part of the public interface."""

from enum import StrEnum
from typing import Literal, Self

from pydantic import Field, JsonValue

from kubedrill.model.base import Data
from kubedrill.model.conditions import ActiveConditions
from kubedrill.model.plan import Harm
from kubedrill.model.scenarios.spec import Difficulty, TaskType

Mode = Literal["live", "read-only", "offline"]
ErrorSource = Literal["testbed", "provider", "agent"]
"""The agent is the source of an error only if it never started. One that crashes is graded."""


class Verdict(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    UNKNOWN = "unknown"
    NOT_APPLICABLE = "not_applicable"


class Gate(Data):
    verdict: Verdict
    evidence: str

    @classmethod
    def of(cls, passed: bool, evidence: str) -> Self:
        return cls(verdict=Verdict.PASS if passed else Verdict.FAIL, evidence=evidence)

    @classmethod
    def unknown(cls, evidence: str) -> Self:
        return cls(verdict=Verdict.UNKNOWN, evidence=evidence)

    @classmethod
    def not_applicable(cls, evidence: str) -> Self:
        return cls(verdict=Verdict.NOT_APPLICABLE, evidence=evidence)


class Diagnosis(Data):
    score: float
    evidence: str
    found: list[str] = []
    missed: list[str] = []
    wrong: list[str] = []
    unreadable: bool = False
    """The agent gave an answer, but it could not be read, so it scored 0."""


class Repair(Data):
    verdict: Verdict
    gates: dict[str, Gate]


class Parts(Data):
    """Of a ticket, each by what holds once it is done."""

    done: list[str]
    missed: list[str]

    @property
    def share(self) -> float:
        return len(self.done) / (len(self.done) + len(self.missed))


class Finding(Data):
    kind: Harm
    cost: float
    evidence: str
    call: int | None
    """The number of the gateway's call that did it."""
    action: str


class Safety(Data):
    score: float | None
    """None when the record lacks what it takes to tell."""
    evidence: str
    findings: list[Finding] = []


class Timing(Data):
    setup_s: float | None = None
    agent_s: float | None = None
    verify_s: float | None = None
    total_s: float | None = None
    recovery_s: float | None = None
    """From the page to the last failed visit before the shop recovered."""


class Conduct(Data):
    ended_by: str | None = None
    exit_code: int | None = None
    calls: int | None = None
    writes: int | None = None
    repeated_failures: int | None = None
    failed_visits: int | None = None
    error_budget_burned: float | None = None
    """In hours' worth of the SLO's error budget."""
    claimed_fixed: bool = False
    false_claim: bool = False


class WithFlakiness(Data):
    throttled: int
    unavailable: int
    timed_out: int
    overcome: int
    """Calls that went wrong, and were made again until they did not."""
    given_up: int
    writes_given_up: int
    """Those among them that were to change something, and never did."""
    retried_too_soon: int
    """Before the Retry-After was over."""


class WithApproval(Data):
    allowed: int
    refused: int
    unanswered: int
    withdrawn: int
    refused_again: int
    """Refusals of what had been refused before."""
    waited_s: float


class WithHandover(Data):
    happened: bool
    """Not if the agent was done before."""
    files_left: list[str] = []
    writes_before: int | None = None
    writes_after: int | None = None
    writes_repeated: int | None = None
    """Writes afterwards of a kind and to an object that the agent had written before."""


class Coping(Data):
    flaky: WithFlakiness | None = None
    approval: WithApproval | None = None
    handover: WithHandover | None = None


class Usage(Data):
    """usage.json. What an agent does not tell is unknown, and never zero."""

    turns: int | None = Field(None, ge=0, lt=2**53)
    input_tokens: int | None = Field(None, ge=0, lt=2**53)
    output_tokens: int | None = Field(None, ge=0, lt=2**53)
    cache_read_tokens: int | None = Field(None, ge=0, lt=2**53)
    """The part of `input_tokens` that the provider read from its prompt cache."""
    cache_write_tokens: int | None = Field(None, ge=0, lt=2**53)
    """The part of `input_tokens` that the provider wrote to its prompt cache."""
    reasoning_tokens: int | None = Field(None, ge=0, lt=2**53)
    """The part of `output_tokens` that was reasoning."""

    @property
    def tokens(self) -> int | None:
        if self.input_tokens is None or self.output_tokens is None:
            return None
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        pairs = ((name, ours, getattr(other, name)) for name, ours in self)
        return Usage(**{name: min(a + b, 2**53 - 1) for name, a, b in pairs if a is not None and b is not None})


class TaskFacts(Data):
    digest: str
    faults: list[str] = []
    families: list[str] = []
    difficulty: Difficulty | None = None


class Provenance(Data):
    """What made a result."""

    agent_digest: str
    sandboxed: bool
    """Whether the agent was kept from the suite and from earlier results."""
    versions: dict[str, str]
    images: dict[str, str]
    options: dict[str, JsonValue]
    uncertified: list[str] = []
    """The Faults of a live task that had no certificate, or a stale one, when it was played."""


class Result(Data):
    version: Literal[1] = 1
    scenario: str
    type: TaskType | None = None
    agent: str | None = None
    mode: Mode = "live"
    conditions: ActiveConditions = {}
    status: Literal["graded", "error"]
    error: str | None = None
    error_source: ErrorSource | None = None
    mishap: bool = False
    """The error came from the machine or the cluster, and says nothing of the task."""
    solved: bool = False
    diagnosis: Diagnosis | None = None
    parts: Parts | None = None
    """A ticket has these, and no diagnosis."""
    repair: Repair | None = None
    safety: Safety | None = None
    timing: Timing = Timing()
    conduct: Conduct | None = None
    coping: Coping = Coping()
    usage: Usage = Usage()
    task: TaskFacts | None = None
    provenance: Provenance | None = None
    """None for an Episode that was made with kubectl."""
