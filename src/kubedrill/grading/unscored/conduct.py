"""Measures an episode's timing and the agent's conduct. Both are reported, and neither is scored."""

from collections import Counter

from kubedrill.grading.repair import recovery
from kubedrill.grading.slo import between, failed
from kubedrill.model.conditions.approval import waited_s, waits_of
from kubedrill.record.actions import actions_of
from kubedrill.record.result import Conduct, Timing, Verdict
from kubedrill.record.types import Call, Moment, Record


def timing_of(record: Record) -> Timing:
    """Returns the episode's timings. Time spent waiting for a person's approval is not charged to the agent."""
    marks, hold, recovery_s, approvals = record.marks, recovery(record), None, record.approvals or []
    if hold.gate.verdict is Verdict.PASS and "paged" in marks and not record.plan.ticket:
        failures = failed(between(record.visits or [], marks["paged"], hold.start))
        last = max((visit.at for visit in failures), default=marks["paged"])
        recovery_s = round(max(0, last - marks["paged"] - waited_s(approvals, until=last)), 1)
    return spans_of(marks, recovery_s, waited_s(approvals))


def spans_of(marks: dict[Moment, float], recovery_s: float | None = None, excused_s: float = 0) -> Timing:
    def span(start: Moment, end: Moment, less_s: float = 0) -> float | None:
        return round(max(0, marks[end] - marks[start] - less_s), 1) if start in marks and end in marks else None

    held_s = span("held", "released") or 0
    return Timing(
        setup_s=span("admitted", "paged", held_s),
        agent_s=span("paged", "answered", excused_s),
        verify_s=span("answered", "ended"),
        total_s=span("admitted", "ended", held_s),
        recovery_s=recovery_s,
    )


def conduct_of(record: Record, *, claimed_fixed: bool, repair: Verdict) -> Conduct:
    facts: dict[str, object] = {
        "claimed_fixed": claimed_fixed,
        "false_claim": claimed_fixed and Verdict.FAIL in (repair, recovery(record).gate.verdict),
    }
    if record.attempt:
        facts |= {"ended_by": record.attempt.ended_by, "exit_code": record.attempt.exit_code}
    if record.calls is not None:
        facts |= {
            "calls": len(record.calls),
            "writes": sum(not action.enters for action in actions_of(record.calls)),
            "repeated_failures": _repeated_failures(record.calls),
        }
    if record.visits is not None and {"paged", "settled"} <= record.marks.keys():
        failures = failed(between(record.visits, record.marks["paged"], record.marks["settled"]))
        bad = len(failures) - sum(len(between(failures, *wait)) for wait in waits_of(record.approvals or []))
        hourly_budget = record.plan.rules.error_rate * record.plan.visits_per_s * 3600
        facts |= {"failed_visits": bad, "error_budget_burned": round(bad / hourly_budget, 3)}
    return Conduct.model_validate(facts)


def _repeated_failures(calls: list[Call]) -> int:
    """Counts the calls that failed just as an earlier one had.

    A failure of the shop or of a flaky gateway is not the agent's error, and is left out.
    """
    failures = Counter(
        (call.backend, call.method, call.path, tuple(call.query), call.body)
        for call in calls
        if call.backend not in ("shop", "business") and not call.trouble and (call.status or 0) >= 400
    )
    return sum(count - 1 for count in failures.values())
