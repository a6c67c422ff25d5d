"""Injecting, for a ticket: nothing is broken, so it proves that there is work to do."""

import time

from kubedrill.episode import checking, journals
from kubedrill.episode.capture import take_snapshot
from kubedrill.episode.incident import note_the_alerts, note_the_page
from kubedrill.episode.stage import Stage
from kubedrill.model.ticket import Ticket

_PROOF_S = 120
# In a shop that was taken over, what is amiss will not come right.
_SECOND_PROOF_S = 10


def prove_work(stage: Stage, ticket: Ticket) -> None:
    if "paged" in stage.record.marks():
        return
    stage.say("proving that every part of the request is still to do")
    patience_s = _SECOND_PROOF_S if stage.plan.after else _PROOF_S
    stage.wait("the request's alerts fire", lambda: _silent(stage, ticket), timeout_s=_PROOF_S)
    stage.wait("the request is sound", lambda: _amiss(stage, ticket), timeout_s=patience_s, interval_s=2)
    if not stage.plan.after:
        take_snapshot(stage, time.time())
    note_the_alerts(stage)
    note_the_page(stage)


def _silent(stage: Stage, ticket: Ticket) -> str | None:
    firing = {alert["labels"]["alertname"] for alert in journals.alerts(stage, time.time()).firing()}
    return ", ".join(sorted(ticket.alerts.keys() - firing)) or None


def _amiss(stage: Stage, ticket: Ticket) -> str | None:
    outcomes = checking.run_checks(stage)
    parts, keeps = outcomes[: len(ticket.parts)], outcomes[len(ticket.parts) :]
    problems = [f"it is already so that {part.says}" for part in parts if part.passed]
    problems += [f"it is not so that {kept.says} ({kept.output})" for kept in keeps if not kept.passed]
    return "; ".join(problems) or None
