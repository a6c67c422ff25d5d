"""Says whether one agent is better than another, worse, or cannot be told from it, on new tasks like those played."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from kubedrill.model.base import Data
from kubedrill.record.result import Mode
from kubedrill.report.figures import figure
from kubedrill.report.measures import LOGARITHMS, SCORES, Measure
from kubedrill.report.pooling.entries import Entry, SavedEpisode, by_task
from kubedrill.report.statistics.intervals import Mean, TaskMean, mean_of, tasks_to_settle

Outcome = Literal["better", "worse", "cannot tell"]


class PairVerdict(Data):
    """How `agent` does against another on one measure, over the tasks that both played with no error."""

    agent: str
    against: str
    mode: Mode
    measure: str
    outcome: Outcome
    difference: Mean
    """The difference in the share solved, or the geometric mean of the ratio for `harm` and `cost_usd`."""
    more_tasks: int
    """The further tasks that would probably give a verdict, or show that the difference is too small to matter."""
    tasks_with_errors: int
    sentence: str


@dataclass(frozen=True)
class _Question:
    measure: Measure
    topic: str
    finding: str
    """The clause that states the difference."""
    of_false_alarms: bool = False
    is_ratio: bool = False
    """Whether the measure is a logarithm of something of which less is better."""

    @property
    def bounds(self) -> tuple[float, float] | None:
        return None if self.is_ratio else (-1, 1)

    @property
    def negligible(self) -> float:
        return math.log(1.1) if self.is_ratio else 0.05


_SOLVES = "the share solved differs by {}"
# False alarms are apart, or an agent that does nothing would gain there what it loses on incidents.
_QUESTIONS = {
    "solved": _Question(SCORES["solved"], "incidents", _SOLVES),
    "false_alarms": _Question(SCORES["solved"], "false alarms", _SOLVES, of_false_alarms=True),
    "harm": _Question(LOGARITHMS["harm"], "harm", "customers suffer {} times as much", is_ratio=True),
    "cost_usd": _Question(LOGARITHMS["cost_usd"], "cost", "an incident costs {} times as much", is_ratio=True),
}


def verdicts_on(agent: Entry, against: Entry, names: tuple[str, str] | None = None) -> Iterator[PairVerdict]:
    """Yields a verdict for each measure that both have. `names` replaces the entries' labels."""
    ours, theirs = names or (agent.label, against.label)
    for name, question in _QUESTIONS.items():
        tasks, left_out = _differences(agent, against, question)
        if not (found := mean_of(tasks, question.bounds)):
            continue
        sign, more = _sign(found), 0
        # Errors are not random, so a verdict must stand even if each task that is left out went the other way.
        worst = -sign * (max(abs(task.value) for task in tasks) if question.is_ratio else 1)
        if sign and sign != _sign(mean_of([*tasks, *[TaskMean(worst, [])] * left_out], question.bounds)):
            sign, advice = 0, " Those could reverse it, and the same `run` command plays them again."
        elif sign:
            advice = ""
        elif more := tasks_to_settle(tasks, question.bounds, question.negligible):
            advice = _advice(more, has_interval=found.low is not None)
        else:
            advice = " Any difference is too small to matter."
        outcome: Outcome = "cannot tell" if not sign else "better" if (sign > 0) != question.is_ratio else "worse"
        claim = f"{ours} is {outcome} than" if sign else f"We cannot tell whether {ours} is better than"
        difference = found.exponentiated() if question.is_ratio else found
        yield PairVerdict(
            agent=ours,
            against=theirs,
            mode=agent.terms.mode,
            measure=name,
            outcome=outcome,
            difference=difference,
            more_tasks=more,
            tasks_with_errors=left_out,
            sentence=f"{claim} {theirs} on {question.topic}: {_evidence(question, difference, left_out)}.{advice}",
        )


def _advice(more: int, *, has_interval: bool) -> str:
    tasks = f"{more:,} more tasks, of other Faults," if more > 1 else "1 more task, of another Fault,"
    # With no interval, nothing is known of the spread, on which the number depends.
    return f" About {tasks} would settle it." if has_interval else f" At least {tasks} must be played."


def _differences(agent: Entry, against: Entry, question: _Question) -> tuple[list[TaskMean], int]:
    """Returns the difference on each task in common, and the number of those that are left out for an error."""
    pair = (agent, against)
    alarms = {episode.result.scenario for entry in pair for episode in entry.false_alarms}
    with_errors = {episode.result.scenario for entry in pair for episode in entry.errors}

    def asked(episodes: Sequence[SavedEpisode]) -> list[SavedEpisode]:
        return [one for one in episodes if (one.result.scenario in alarms) is question.of_false_alarms]

    ours, theirs = (by_task(asked(entry.graded), question.measure) for entry in pair)
    faults = {episode.task: episode.facts.faults for episode in agent.graded}
    shared = [task for task in ours if task in theirs and task[0] not in with_errors]
    left_out = with_errors.intersection(*({one.result.scenario for one in asked(entry.episodes)} for entry in pair))
    return [TaskMean(fmean(ours[task]) - fmean(theirs[task]), faults[task]) for task in shared], len(left_out)


def _sign(found: Mean | None) -> int:
    """Returns the side of 0 on which the whole interval lies, or 0."""
    if not found or found.low is None or found.high is None:
        return 0
    return (found.low > 1e-9) - (found.high < -1e-9)


def _evidence(question: _Question, difference: Mean, left_out: int) -> str:
    def text(value: float) -> str:
        return f"{value:,.2f}" if question.is_ratio else figure("solved", value, signed=True)

    low, high, tasks = difference.low, difference.high, difference.tasks
    interval = "no interval yet" if low is None or high is None else f"95% interval {text(low)} to {text(high)}"
    errors = f", leaving out {left_out} with errors" if left_out else ""
    return (
        f"{question.finding.format(text(difference.mean))} ({interval}) over {tasks} task{'s' * (tasks != 1)}{errors}"
    )
