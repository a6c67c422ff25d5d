"""Reads and writes the files of one episode's record."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar, get_args

from pydantic import BaseModel

from kubedrill.errors import InputError
from kubedrill.files.atomic import append_lines, write_whole
from kubedrill.files.json_files import DamagedError, read_lines, read_model
from kubedrill.model.business import Entry, Purchase
from kubedrill.model.conditions.approval import Approval
from kubedrill.model.plan import Plan
from kubedrill.record.result import Provenance, Result
from kubedrill.record.stored_plan import read_stored_plan
from kubedrill.record.types import (
    PAST_FILE,
    AgentRecord,
    Books,
    Call,
    CheckResults,
    Lag,
    Mark,
    Moment,
    PastWithLedger,
    Record,
    Reply,
    State,
    StateName,
    Visit,
)
from kubedrill.scoring.answer import read_answer

M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class RecordFolder:
    """The folder of one episode, which holds its result, the agent's output and the files in record/."""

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
        """Returns the path of a file in the record/ subfolder."""
        return self.root / "record" / name

    def save(self, name: str, value: BaseModel) -> None:
        write_whole(self.part(name), value.model_dump_json())

    def load(self, name: str, model: type[M]) -> M | None:
        path = self.part(name)
        return read_model(path, model) if path.exists() else None

    def read_plan(self) -> Plan | None:
        path = self.part("plan.json")
        return read_stored_plan(path) if path.exists() else None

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
        """Returns the gateway's calls, each merged with its reply, or None if either file is missing."""
        calls, replies = self.lines("calls.jsonl", Call), self.lines("replies.jsonl", Reply)
        if calls is None or replies is None:
            return None
        by_number = {reply.number: dict(reply) for reply in replies}
        return [call.model_copy(update=by_number.get(call.number)) for call in calls]

    def books(self) -> Books | None:
        """Returns the books of a business, or None if any of their files is missing."""
        past = self.load(PAST_FILE, PastWithLedger)
        purchases, ledger = self.lines("purchases.jsonl", Purchase), self.lines("ledger.jsonl", Entry)
        if past is None or purchases is None or ledger is None:
            return None
        # A customer of the episode buys once, and the later line about it says more.
        latest = {purchase.customer: purchase for purchase in purchases}
        return Books([*past.purchases, *latest.values()], [*past.ledger, *ledger], past.received)

    def mark(self, moment: Moment, at: float) -> None:
        """Adds a moment to the timeline unless it is there already, so that a resumed phase keeps its times."""
        if moment not in self.marks():
            self.move_mark(moment, at)

    def move_mark(self, moment: Moment, at: float) -> None:
        """Adds a moment to the timeline, overriding any earlier time for it."""
        append_lines(self.part("timeline.jsonl"), f"{Mark(moment=moment, at=at).model_dump_json()}\n".encode())

    def marks(self) -> dict[Moment, float]:
        return {mark.moment: mark.at for mark in self.lines("timeline.jsonl", Mark) or []}

    def read(self) -> Record:
        plan = self.read_plan()
        if plan is None:
            raise InputError(f"{self.part('plan.json')} is missing, so there is no task to grade against")
        checks = self.load("checks.json", CheckResults)
        states = {name: self.load(f"state-{name}.json", State) for name in get_args(StateName)}
        return Record(
            plan=plan,
            marks=self.marks(),
            attempt=self.load("attempt.json", AgentRecord),
            answer=self.read_answer(),
            visits=self.lines("visits.jsonl", Visit),
            calls=self.calls(),
            checks=checks.checks if checks else None,
            states={name: state for name, state in states.items() if state},
            provenance=self.load("provenance.json", Provenance),
            approvals=self.lines("approvals.jsonl", Approval),
            books=self.books(),
            lags=self.lines("lags.jsonl", Lag),
        )
