"""Measures what customers suffered from the page on, as a multiple of what they would have under `reference`.

The reference's part is worked out from this episode's own record, as the incident's rate of harm for as long as the
reference usually takes. So it needs no second episode, and both parts are from the same machine and the same customers.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from kubedrill.grading.business.audit import IN_FLIGHT_S, accounts_of
from kubedrill.grading.business.losses import Loss, losses_of, still_owed
from kubedrill.grading.business.whole import audited_until
from kubedrill.grading.slo import failed, harm_s
from kubedrill.grading.tickets import first_act_at
from kubedrill.model.approval import waits_of
from kubedrill.model.plan import Plan
from kubedrill.record.result import HarmPoints, Repair, Verdict
from kubedrill.record.types import Moment, Record

ORDER_POINTS = 10
"""What a failed purchase counts for. Any other failed visit counts for 1."""
HORIZON_S = 1800
"""Harm that was not stopped is counted until this long after the page, or until the time limit if that is later."""
ALLOWANCE_S = 20
"""This much of the incident is added to both sides, so that a few seconds' delay does not multiply the ratio."""

_MIN_ALLOWANCE = 3 * ORDER_POINTS
# The reference usually takes this long to stop the harm of one Fault. The steps of its fix predict that no better.
_REPAIR_S, _WITH_CONSEQUENCES_S = 7, 15
# Losses come at random. A pause of three times their usual gap has a chance of 5% while they go on.
_GAPS = 3


@dataclass(frozen=True)
class _Rates:
    """The incident's own points a second."""

    visits: float
    business: float


def harm_points(record: Record, repair: Repair) -> HarmPoints | None:
    """Returns None for a ticket, where no repair is graded, and if the record lacks the evidence."""
    plan, marks = record.plan, record.marks
    if plan.ticket or plan.diagnosis_only or plan.conditions.read_only or repair.verdict is Verdict.UNKNOWN:
        return None
    needed: set[Moment] = {"injected", "paged", "answered", "settled"}
    if (
        record.visits is None
        or record.calls is None
        or needed - marks.keys()
        or (plan.has_business and not record.books)
    ):
        return None
    visits = [Loss(visit.at, _weight(plan, visit.journey)) for visit in failed(record.visits)]
    mistakes, owed = _business(record)
    # Whatever the agent does to the shop could raise the rates, so they are measured before it has done anything.
    paged, began = marks["paged"], marks.get("peaked", marks["injected"])
    untouched = max(paged, min(first_act_at(record), marks["answered"]))
    rates = _Rates(
        visits=_rate(visits, max(began, paged - harm_s(plan)), untouched),
        business=_rate(mistakes, began if plan.inject else marks.get("steady", began), untouched),
    )
    rate = rates.visits + rates.business
    return HarmPoints(
        visits=round(
            _sum(visits, paged, marks["settled"]) - sum(_sum(visits, *wait) for wait in _idle_waits(record)), 1
        ),
        business=round(sum(one.size for one in mistakes if one.at > paged) + owed, 1),
        projected=round(_projected(record, repair, visits, mistakes, rates), 1),
        reference=round(reference_s(plan) * rate, 1),
        allowance=round(max(_MIN_ALLOWANCE, ALLOWANCE_S * rate), 1),
    )


def _idle_waits(record: Record) -> list[tuple[float, float]]:
    """Returns the waits for a person's approval in which the agent did nothing else. That time is not the agent's."""
    asked = {one.call for one in record.approvals or []}
    others = [call.at for call in record.calls or [] if call.number not in asked]
    return [
        (start, end) for start, end in waits_of(record.approvals or []) if not any(start < at < end for at in others)
    ]


def reference_s(plan: Plan) -> float:
    return sum(_WITH_CONSEQUENCES_S if fault.consequences else _REPAIR_S for fault in plan.faults.values())


def _weight(plan: Plan, journey: str) -> int:
    return ORDER_POINTS if journey in plan.app.journeys and plan.app.journeys[journey].is_long else 1


def _business(record: Record) -> tuple[list[Loss], float]:
    """Returns the mistakes with money and goods, and what is still owed at the end."""
    if not (record.plan.has_business and record.books):
        return [], 0
    database = ended.database if (ended := record.states.get("ended")) else None
    accounts = accounts_of(record.plan, record.books, database, record.marks, audited_until(record)).values()
    mistakes = [Loss(one.at, ORDER_POINTS * one.size) for account in accounts for one in losses_of(account)]
    return mistakes, ORDER_POINTS * sum(map(still_owed, accounts))


def _projected(
    record: Record, repair: Repair, visits: Sequence[Loss], mistakes: Sequence[Loss], rates: _Rates
) -> float:
    """Returns the harm that a failed repair would go on to do, so that leaving early does not lower the total."""
    marks, plan = record.marks, record.plan
    has_failed = {name for name, gate in repair.gates.items() if gate.verdict is Verdict.FAIL}
    windows: dict[str, Moment] = {"recovered": "settled", "lasts": "resettled"}
    ends = [marks[end] for gate, end in windows.items() if gate in has_failed]
    rate = max((_rate(visits, end - plan.rules.hold_s, end) for end in ends), default=0)
    if "cause_gone" in has_failed and not ends:
        # The shop serves for now. A cause that is still there counts as striking again.
        rate = rates.visits + rates.business
    elif has_failed and rates.business:
        last = max(mistakes, key=lambda one: one.at)
        rate += rates.business * (last.at + _GAPS * last.size / rates.business > marks["answered"] + IN_FLIGHT_S / 2)
    return rate * max(0, marks["paged"] + max(HORIZON_S, plan.time_limit_s or 0) - marks["answered"])


def _sum(losses: Sequence[Loss], start: float, end: float) -> float:
    return sum(loss.size for loss in losses if start < loss.at <= end)


def _rate(losses: Sequence[Loss], start: float, end: float) -> float:
    return _sum(losses, start, end) / max(1, end - start)
