"""The record of an Episode: everything that grading needs, and the files that hold it."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from kubedrill.errors import InputError
from kubedrill.model.approval import Approval
from kubedrill.model.base import Data, KubeObject
from kubedrill.model.plan import Plan
from kubedrill.model.result import Provenance, Result, Usage
from kubedrill.scoring.answer import read_answer

M = TypeVar("M", bound=BaseModel)

Moment = Literal[
    "admitted", "held", "released", "steady", "injected", "peaked", "paged", "answered",
    "settling", "settled", "replaced", "resettled", "ended",
]  # fmt: skip
EndedBy = Literal["exit", "submission", "time limit", "turn limit", "token limit"]
Trouble = Literal["throttled", "unavailable", "timed out", "reply lost"]
"""What a flaky gateway did to a call. Only with the last did the call reach its backend."""
StateName = Literal["steady", "paged", "answered", "ended"]


class DamagedError(InputError):
    """Not said of a file that a later release has written."""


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


class Checked(Data):
    says: str
    passed: bool
    output: str


class Checks(Data):
    checks: list[Checked]


class Handover(Data):
    at: float
    files: list[str]
    """What the agent had left in its working directory."""


class Attempt(Data):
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
    attempt: Attempt | None = None
    answer: str | None = None
    visits: list[Visit] | None = None
    calls: list[Call] | None = None
    checks: list[Checked] | None = None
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


@dataclass(frozen=True)
class RecordFolder:
    root: Path

    @property
    def answer(self) -> Path:
        return self.root / "agent_output.json"

    @property
    def result(self) -> Path:
        return self.root / "result.json"

    @property
    def log(self) -> Path:
        return self.root / "agent.log"

    @property
    def transcript(self) -> Path:
        return self.root / "transcript.jsonl"

    @property
    def snapshot(self) -> Path:
        return self.root / "snapshot"

    def part(self, name: str) -> Path:
        return self.root / "record" / name

    def save(self, name: str, value: BaseModel) -> None:
        write_whole(self.part(name), value.model_dump_json())

    def load(self, name: str, model: type[M]) -> M | None:
        path = self.part(name)
        return read_model(path, model) if path.exists() else None

    def save_result(self, result: Result) -> None:
        write_whole(self.result, result.model_dump_json(indent=2) + "\n")

    def read_result(self) -> Result | None:
        try:
            return read_model(self.result, Result) if self.result.is_file() else None
        except DamagedError as error:
            raise InputError(f"{error}. Remove its folder, and the run's command plays that episode again") from None

    def read_answer(self) -> str | None:
        return read_answer(self.answer) if self.answer.exists() else None

    def lines(self, name: str, model: type[M]) -> list[M] | None:
        return read_lines(self.part(name), model)

    def calls(self) -> list[Call] | None:
        calls, replies = self.lines("calls.jsonl", Call), self.lines("replies.jsonl", Reply)
        if calls is None or replies is None:
            return None
        by_number = {reply.number: dict(reply) for reply in replies}
        return [call.model_copy(update=by_number.get(call.number)) for call in calls]

    def mark(self, moment: Moment, at: float) -> None:
        """The first mark of a moment stands, so a phase that is resumed keeps its times."""
        if moment not in self.marks():
            self.move_mark(moment, at)

    def move_mark(self, moment: Moment, at: float) -> None:
        append_lines(self.part("timeline.jsonl"), f"{Mark(moment=moment, at=at).model_dump_json()}\n".encode())

    def marks(self) -> dict[Moment, float]:
        return {mark.moment: mark.at for mark in self.lines("timeline.jsonl", Mark) or []}

    def read(self) -> Record:
        plan = self.load("plan.json", Plan)
        if plan is None:
            raise InputError(f"{self.part('plan.json')} is missing, so there is no task to grade against")
        checks = self.load("checks.json", Checks)
        states = {name: self.load(f"state-{name}.json", State) for name in get_args(StateName)}
        return Record(
            plan=plan,
            marks=self.marks(),
            attempt=self.load("attempt.json", Attempt),
            answer=self.read_answer(),
            visits=self.lines("visits.jsonl", Visit),
            calls=self.calls(),
            checks=checks.checks if checks else None,
            states={name: state for name, state in states.items() if state},
            provenance=self.load("provenance.json", Provenance),
            approvals=self.lines("approvals.jsonl", Approval),
        )


def write_whole(path: Path, text: str) -> None:
    """A reader finds all of the text or none of it, whenever the writer is killed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_text(text, "utf-8", newline="")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def append_lines(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        file.write(data)


def whole_lines(path: Path) -> Iterator[bytes]:
    """Leaves out a last line that is still being written."""
    with path.open("rb") as file:
        yield from (line for line in file if line.endswith(b"\n"))


def read_lines(path: Path, model: type[M]) -> list[M] | None:
    return [_parse(path, line, model) for line in whole_lines(path)] if path.exists() else None


def read_model(path: Path, model: type[M]) -> M:
    try:
        return _parse(path, path.read_bytes().removeprefix(codecs.BOM_UTF8), model)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _parse(path: Path, text: bytes, model: type[M]) -> M:
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"]))
        if where == "version" and isinstance(problem["input"], int):
            raise InputError(f"{path} has version {problem['input']} of its format; upgrade kubedrill") from None
        raise DamagedError(f"{path} is damaged: {where} {problem['msg']}") from None
