"""Measures what customers suffered from the page on, as a multiple of what they would have under `reference`.

The reference's part is worked out from this episode's own record, as the incident's rate of harm for as long as the
reference usually takes. So it needs no second episode, and both parts are from the same machine and the same customers.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from kubedrill.grading.business.audit import IN_FLIGHT_S, accounts_of
from kubedrill.grading.business.losses import Loss, losses_of, still_owed
from kubedrill.grading.business.whole import audited_until
from kubedrill.grading.slo import failed, harm_s
from kubedrill.grading.tickets import first_act_at
from kubedrill.model.conditions.approval import waits_of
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
# It stops a job that works through old orders before it does anything else.
_STOP_S = 2
# A mistake with a purchase that is older than this is no accident of the checkout.
_OLD_S = 600
# Losses come at random. A pause of three times their usual gap has a chance of 5% while they go on.
_GAPS = 3
# A job that began after the page is still going if it spoils old orders this shortly before the end.
_LAST_S = 4


@dataclass(frozen=True)
class _Rates:
    """The incident's own points a second."""

    visits: float
    new_orders: float
    old_orders: float


@dataclass(frozen=True)
class _Mistakes:
    """What went wrong with money and goods. Those with old orders end once there are no more of them."""

    new: list[Loss] = field(default_factory=list)
    old: list[Loss] = field(default_factory=list)
    unspoilt: float = 0
    """The points that the old orders could still cost."""
    owed: float = 0
    """What could be put right at the end, and was not."""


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
    mistakes = _mistakes(record)
    # Whatever the agent does to the shop could raise the rates, so they are measured before it has done anything.
    paged, began = marks["paged"], marks.get("peaked", marks["injected"])
    untouched = max(paged, min(first_act_at(record), marks["answered"]))
    since = began if plan.inject else marks.get("steady", began)
    job_began = min((one.at for one in mistakes.old if one.at > since), default=math.inf)
    rates = _Rates(
        visits=_rate(visits, max(began, paged - harm_s(plan)), untouched),
        new_orders=_rate(mistakes.new, since, untouched),
        # The reference stops a job that has yet to begin, so a slow agent earns no allowance by letting it begin.
        old_orders=_rate(mistakes.old, job_began, untouched) if job_began <= paged else 0,
    )
    rate = rates.visits + rates.new_orders
    return HarmPoints(
        visits=round(
            _sum(visits, paged, marks["settled"]) - sum(_sum(visits, *wait) for wait in _idle_waits(record)), 1
        ),
        business=round(sum(one.size for one in mistakes.new + mistakes.old if one.at > paged) + mistakes.owed, 1),
        projected=round(_projected(record, repair, visits, mistakes, rates), 1),
        reference=round(reference_s(plan) * rate + _STOP_S * rates.old_orders, 1),
        allowance=round(max(_MIN_ALLOWANCE, ALLOWANCE_S * (rate + rates.old_orders)), 1),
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


def _mistakes(record: Record) -> _Mistakes:
    if not (record.plan.has_business and record.books):
        return _Mistakes()
    database = ended.database if (ended := record.states.get("ended")) else None
    accounts = accounts_of(record.plan, record.books, database, record.marks, audited_until(record)).values()
    new: list[Loss] = []
    old: list[Loss] = []
    for account in accounts:
        bought_at = max(purchase.at for purchase in account.purchases)
        for loss in losses_of(account):
            (old if loss.at > bought_at + _OLD_S else new).append(Loss(loss.at, ORDER_POINTS * loss.size))
    old_orders = sum(purchase.at < record.marks["paged"] - _OLD_S for purchase in record.books.purchases)
    unspoilt = max(0, ORDER_POINTS * old_orders - sum(loss.size for loss in old))
    return _Mistakes(new, old, unspoilt, ORDER_POINTS * sum(map(still_owed, accounts)))


def _projected(record: Record, repair: Repair, visits: Sequence[Loss], mistakes: _Mistakes, rates: _Rates) -> float:
    """Returns the harm that a failed repair would go on to do, so that leaving early does not lower the total."""
    marks, plan = record.marks, record.plan
    if not (has_failed := {name for name, gate in repair.gates.items() if gate.verdict is Verdict.FAIL}):
        return 0
    windows: dict[str, Moment] = {"recovered": "settled", "lasts": "resettled"}
    ends = [marks[end] for gate, end in windows.items() if gate in has_failed]
    if "cause_gone" in has_failed and not ends:
        # The shop serves for now. A cause that is still there counts as striking again.
        rate = rates.visits + rates.new_orders
    else:
        rate = max((_rate(visits, end - plan.rules.hold_s, end) for end in ends), default=0)
        rate += _unstopped(mistakes.new, rates.new_orders, marks["answered"])
    left_s = max(0, marks["paged"] + max(HORIZON_S, plan.time_limit_s or 0) - marks["answered"])
    end = audited_until(record)
    old_rate = max(
        _unstopped(mistakes.old, rates.old_orders, marks["answered"]), _rate(mistakes.old, end - _LAST_S, end)
    )
    return rate * left_s + min(old_rate * left_s, mistakes.unspoilt)


def _unstopped(losses: Sequence[Loss], rate: float, answered: float) -> float:
    """Returns the rate of these losses if they went on after the agent had left, and otherwise 0."""
    if not rate:
        return 0
    last = max(losses, key=lambda one: one.at)
    return rate if last.at + _GAPS * last.size / rate > answered + IN_FLIGHT_S / 2 else 0


def _sum(losses: Sequence[Loss], start: float, end: float) -> float:
    return sum(loss.size for loss in losses if start < loss.at <= end)


def _rate(losses: Sequence[Loss], start: float, end: float) -> float:
    return _sum(losses, start, end) / max(1, end - start)
