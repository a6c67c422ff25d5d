"""The Injecting phase of a ticket. Nothing is broken, so it proves that the requested work is still to do."""

import time

from kubedrill.episode import observers_client
from kubedrill.episode.context import EpisodeContext
from kubedrill.episode.evidence import checks
from kubedrill.episode.evidence.capture import take_snapshot
from kubedrill.episode.phases.injecting import note_the_alerts, note_the_page
from kubedrill.model.faults.ticket import Ticket

_PROOF_S = 120
# In a reused shop, a wrong outcome will not correct itself, so the wait is short.
_REUSED_SHOP_PROOF_S = 10


def prove_work(context: EpisodeContext, ticket: Ticket) -> None:
    if "paged" in context.record.marks():
        return
    context.say("proving that every part of the request is still to do")
    patience_s = _REUSED_SHOP_PROOF_S if context.plan.after else _PROOF_S
    context.wait("the request's alerts fire", lambda: _missing_alerts(context, ticket), timeout_s=_PROOF_S)
    context.wait(
        "the request is sound", lambda: _unexpected_outcomes(context, ticket), timeout_s=patience_s, interval_s=2
    )
    if not context.plan.after:
        take_snapshot(context, time.time())
    note_the_alerts(context)
    note_the_page(context)


def _missing_alerts(context: EpisodeContext, ticket: Ticket) -> str | None:
    firing = {alert["labels"]["alertname"] for alert in observers_client.alerts(context, time.time()).firing()}
    return ", ".join(sorted(ticket.alerts.keys() - firing)) or None


def _unexpected_outcomes(context: EpisodeContext, ticket: Ticket) -> str | None:
    outcomes = checks.run_checks(context)
    parts, keeps = outcomes[: len(ticket.parts)], outcomes[len(ticket.parts) :]
    problems = [f"it is already so that {part.says}" for part in parts if part.passed]
    problems += [f"it is not so that {kept.says} ({kept.output})" for kept in keeps if not kept.passed]
    return "; ".join(problems) or None
