"""Holds a write, or a way into a pod such as an exec, until the policy or a person has decided on it."""

import asyncio
import time
from pathlib import Path

from aiohttp import web

from kubedrill.files.json_files import read_lines
from kubedrill.model.base import Data, KubeObject
from kubedrill.model.conditions.approval import (
    ANSWER_WITHIN_S,
    MAX_WAITING_S,
    Approval,
    ApprovalOutcome,
    OpenQuestions,
    Policy,
    ProposedChange,
    Question,
    Ruling,
    waited_s,
)
from kubedrill.observers.journal import Journal


class _Created(Data):
    uid: str


class Approvals:
    def __init__(self, policy: Policy, folder: Path) -> None:
        self._policy, self._journal = policy, Journal("approvals", folder)
        self._waits = [one for one in read_lines(self._journal.path, Approval) or [] if one.waited_s]
        self._open: dict[int, tuple[Question, asyncio.Future[Ruling]]] = {}
        self._creations = Journal("created", folder)
        self.created = {one.uid for one in read_lines(self._creations.path, _Created) or []}
        """The UIDs of the agent's own objects. A name would not do, since another's object may take it."""

    @property
    def routes(self) -> list[web.RouteDef]:
        """The routes by which a person sees and answers questions.

        Serve them on the operator's port, closed to agents.
        """
        return [web.get("/questions", self._list_questions), web.post("/rulings", self._receive_ruling)]

    def note_creation(self, obj: KubeObject) -> None:
        # An access review is created too, but it is never stored and has no UID.
        if uid := obj["metadata"].get("uid"):
            self._creations.write(_Created(uid=uid))
            self.created.add(uid)

    async def decide(self, call: int, change: ProposedChange) -> Approval:
        question = Question(
            call=call, asked_at=time.time(), verb=change.verb, objects=list(change.objects), preview=change.preview
        )
        rule = self._policy.rule_for(change)
        if rule.decision == "ask":
            return await self._ask(question)
        outcome: ApprovalOutcome = "allowed" if rule.decision == "allow" else "refused"
        approval = Approval(**dict(question), outcome=outcome, by="policy", reason=rule.reason)
        self._journal.write(approval)
        return approval

    async def _ask(self, question: Question) -> Approval:
        timeout_s = min(ANSWER_WITHIN_S, MAX_WAITING_S - self._waited_s())
        ruled: asyncio.Future[Ruling] = asyncio.get_running_loop().create_future()
        self._open[question.call] = question, ruled
        # If the caller hangs up or the incident closes, this is cancelled.
        outcome: ApprovalOutcome = "withdrawn"
        reason = ""
        try:
            ruling = await asyncio.wait_for(ruled, timeout_s)
            outcome, reason = "allowed" if ruling.allowed else "refused", ruling.reason
        except TimeoutError:
            outcome = "unanswered"
        finally:
            del self._open[question.call]
            approval = _approval_after_wait(question, outcome, reason)
            self._waits.append(approval)
            self._journal.write(approval)
        return approval

    def _waited_s(self) -> float:
        return waited_s(
            [*self._waits, *(_approval_after_wait(question, "unanswered") for question, _ in self._open.values())]
        )

    async def _list_questions(self, request: web.Request) -> web.Response:
        waiting = OpenQuestions(questions=[question for question, _ in self._open.values()], waited_s=self._waited_s())
        return web.json_response(text=waiting.model_dump_json())

    async def _receive_ruling(self, request: web.Request) -> web.Response:
        ruling = Ruling.model_validate_json(await request.read())
        if ruling.call in self._open and not (ruled := self._open[ruling.call][1]).done():
            ruled.set_result(ruling)
        return web.Response()


def _approval_after_wait(question: Question, outcome: ApprovalOutcome, reason: str = "") -> Approval:
    waited_s = time.time() - question.asked_at
    return Approval(**dict(question), outcome=outcome, by="person", reason=reason, waited_s=waited_s)


def refusal_of(approval: Approval) -> str:
    """Returns the message that tells the agent why its call was not approved."""
    who = {"policy": "the change policy", "person": "the approver"}[approval.by]
    why = "nobody answered the request for approval" if approval.outcome == "unanswered" else f"{who} refused it"
    what = ", ".join(approval.objects[:3]) + (", and more" if len(approval.objects) > 3 else "")
    reason = f": {approval.reason.rstrip('.')}" if approval.reason else ""
    return f"not approved to {approval.verb} {what}, since {why}{reason}. Nothing was changed"
