"""Judges the SLO over a period of time from the customers' own log of visits. Alerts play no part in it."""

from collections.abc import Sequence
from dataclasses import dataclass

from kubedrill.model.plan import Plan
from kubedrill.record.result import Gate, Verdict
from kubedrill.record.types import Visit

HARM_RATE = 0.25


@dataclass(frozen=True)
class Hold:
    """The verdict on a hold window, the period for which the shop must meet its SLO, and the time of its start."""

    gate: Gate
    start: float


def between(visits: Sequence[Visit], start: float, end: float, journey: str | None = None) -> list[Visit]:
    return [visit for visit in visits if start < visit.at <= end and journey in (None, visit.journey)]


def failed(visits: Sequence[Visit]) -> list[Visit]:
    return [visit for visit in visits if visit.error is not None]


def judge_window(plan: Plan, visits: Sequence[Visit], start: float, seen_until: float) -> Gate:
    """Judges one hold window. It can fail before it is over, once no further good visits could save it."""
    rules = plan.rules
    over = seen_until >= start + rules.hold_s
    window = between(visits, start, min(seen_until, start + rules.hold_s))
    by_journey = {journey: [visit for visit in window if visit.journey == journey] for journey in rules.journeys}
    # Visits that began up to a latency limit earlier may end in the window too.
    most = 2 + (rules.hold_s + rules.purchase_latency_s) * plan.visits_per_s / len(rules.journeys)
    for journey, made in by_journey.items():
        bad = failed(made)
        if len(bad) > rules.error_rate * (len(made) if over else max(most, len(made))):
            return Gate.of(False, f"{len(bad)} of {len(made)} {journey} visits failed: {bad[-1].error}")
    if not over:
        return Gate.unknown("the hold window was not watched to its end")
    journey = min(by_journey, key=lambda name: len(by_journey[name]))
    if len(by_journey[journey]) < rules.min_visits:
        return Gate.unknown(f"only {len(by_journey[journey])} {journey} visits were made, of {rules.min_visits} needed")
    good = len(window) - len(failed(window))
    return Gate.of(True, f"{good} of {len(window)} visits succeeded in {rules.hold_s:g} s")


def judge_hold(plan: Plan, visits: Sequence[Visit], since: float, seen_until: float) -> Hold:
    """Passes if a hold window that starts within the settling time meets the SLO."""
    latest = since + plan.rules.settle_s
    visits = between(visits, since, latest + plan.rules.hold_s)
    # A window can only get better by starting just after a failure.
    starts = [since, *sorted(visit.at for visit in failed(between(visits, since, latest))), latest]
    holds = [Hold(judge_window(plan, visits, start, seen_until), start) for start in starts]
    for verdict in (Verdict.PASS, Verdict.UNKNOWN):
        if hold := next((hold for hold in holds if hold.gate.verdict is verdict), None):
            return hold
    evidence = f"after {plan.rules.settle_s:g} s to settle, {holds[-1].gate.evidence}"
    return Hold(Gate.of(False, evidence), latest)


def harm_s(plan: Plan) -> float:
    """Returns how long harm must last to count, which is longer than an open connection could hide or cause it."""
    return 2.5 * plan.app.connection_lifetime_s


def hurt_journeys(plan: Plan, visits: Sequence[Visit], since: float, now: float) -> list[str]:
    """Returns the journeys that have kept failing for more than two connection lifetimes, all after `since`."""
    span_s = harm_s(plan)
    if now - since < span_s:
        return []
    halves = ((now - span_s, now - span_s / 2), (now - span_s / 2, now))

    def is_hurt(made: list[Visit]) -> bool:
        return len(failed(made)) > HARM_RATE * len(made)

    return [
        journey
        for journey in plan.rules.journeys
        if all(is_hurt(between(visits, start, end, journey)) for start, end in halves)
    ]
