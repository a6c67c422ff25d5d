"""Orders the agents of a report, and picks the verdicts that are worth reading first."""

import math

from kubedrill.record.result import Mode
from kubedrill.report.summary import AgentSummary, Summary
from kubedrill.report.verdicts import PairVerdict

_MAX_AGENTS_IN_PAIRS = 3


def ranked(summary: Summary, mode: Mode) -> list[AgentSummary]:
    """Returns the agents by the share solved and then by harm. An ungraded episode counts as failed."""

    def standing(row: AgentSummary) -> tuple[float, float]:
        solved, harm = row.means["solved"], row.means["harm"]
        share = row.solved_bounds[0] if row.solved_bounds else solved.mean if solved else -1
        return -round(share, 9), harm.mean if harm else math.inf

    return sorted((row for row in summary.agents if row.mode == mode), key=standing)


def headline_verdicts(summary: Summary, mode: Mode) -> list[PairVerdict]:
    """Returns the verdicts on every pair of a few agents, or on the first two of many."""
    labels = [row.label for row in ranked(summary, mode)]
    shown = set(labels if len(labels) <= _MAX_AGENTS_IN_PAIRS else labels[:2])
    return [one for one in summary.verdicts if one.mode == mode and {one.agent, one.against} <= shown]


def against_the_first(summary: Summary, mode: Mode, measure: str) -> dict[str, str]:
    """Returns the outcome of each agent that can be compared with the first in the ranking, by its label."""
    first, turned = ranked(summary, mode)[0].label, {"better": "worse", "worse": "better"}
    verdicts = [one for one in summary.verdicts if (one.mode, one.measure) == (mode, measure)]
    outcomes: dict[str, str] = {one.agent: one.outcome for one in verdicts if one.against == first}
    return outcomes | {one.against: turned.get(one.outcome, one.outcome) for one in verdicts if one.agent == first}
