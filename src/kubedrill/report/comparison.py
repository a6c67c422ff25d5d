"""Tests whether a run is worse than its baseline by more than repeats of the same tasks differ by chance."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean
from typing import Literal

from kubedrill.errors import InputError
from kubedrill.model.base import Data
from kubedrill.record.result import Result
from kubedrill.record.results_folder import fingerprint_of
from kubedrill.report.counts import Counts, counts_of
from kubedrill.report.measures import SCORES
from kubedrill.report.pooling.entries import Entry, TaskKey, by_task, find_entries
from kubedrill.report.pooling.labels import label
from kubedrill.report.pooling.terms import REGRADE_ADVICE
from kubedrill.report.statistics.permutation import (
    Strata,
    chance_of_drop,
    level_for_a_kept_baseline,
    smallest_visible_drop,
)
from kubedrill.report.verdicts import PairVerdict, verdicts_on

SIGNIFICANCE_LEVEL = 0.05
"""The share of nights on which an unchanged agent may fail, and of baselines against which it may fail more."""
HARM_FACTOR = 1.5
"""Harm must also rise by this factor to fail a run, since a slower machine raises it a little in every episode."""

_MAX_NAMES = 3
# The test has twenty steps, so it sees a rise in harm by a third, up to 256 times the reference's.
_DOUBLINGS = 8

_Scores = dict[str, dict[TaskKey, list[float]]]
"""The values of each task's repeats, for each measure."""
_Paired = dict[str, dict[TaskKey, tuple[list[float], list[float]]]]


class MeasureChange(Data):
    """The mean of one measure in both runs, and whether it has become significantly worse."""

    baseline: float
    new: float
    p: float
    """The chance of a drop at least this large, if nothing had changed."""
    dropped: bool


class TaskRegression(Data):
    """A task whose mean on one measure is lower in the new run, significantly or not."""

    scenario: str
    measure: str
    baseline: float
    new: float


class Comparison(Data):
    version: Literal[1] = 1
    baseline: str
    new: str
    tasks: int
    passed: bool
    level: float
    """The significance level for each measure, corrected for their number and for the baseline's luck."""
    measures: dict[str, MeasureChange]
    worse: list[TaskRegression]
    smallest_visible_drop: float | None
    """The smallest drop in the share solved that would fail. It is None if even solving nothing would pass."""
    left_out: int
    """The number of episodes, in either run, that ended in an error or were not played."""
    baseline_counts: Counts
    new_counts: Counts
    warnings: list[str]
    verdicts: list[PairVerdict]
    """Whether the new run is better on other tasks like these. `passed` is about these very tasks."""


def compare(baseline_out: Path, new_out: Path) -> Comparison:
    """Compares the runs in two folders. Raises InputError if they are not comparable, or too small for a verdict."""
    warnings: list[str] = []
    baseline, new = _only_entry(baseline_out, warnings), _only_entry(new_out, warnings)
    is_itself = baseline.folders == new.folders
    if reasons := _differences(baseline, new) + ([] if is_itself else _shared_episodes(baseline, new)):
        raise InputError("\n  ".join([f"{baseline_out} and {new_out} are not comparable:", *reasons]))
    paired = _paired(_scores(baseline), _scores(new))
    # The share of incidents that are solved comes first, unless the tasks are all false alarms.
    headline = next(iter(paired))
    level = level_for_a_kept_baseline(
        list(paired[headline].values()), SIGNIFICANCE_LEVEL / len(paired), SIGNIFICANCE_LEVEL
    )
    measures = {name: _change(name, list(tasks.values()), level) for name, tasks in paired.items()}
    passed = not any(change.dropped for change in measures.values())
    visible = smallest_visible_drop(list(paired[headline].values()), level)
    if passed and visible is None and measures[headline].new < measures[headline].baseline:
        fall = f"{headline} fell from {measures[headline].baseline:.2f} to {measures[headline].new:.2f}"
        raise InputError(f"{fall}, but in runs this small no drop can be told from chance; play more tasks or repeats")
    if passed:
        _require_pass_despite_gaps(baseline, new, paired, level)
    worse = [
        TaskRegression(
            scenario=task[0], measure=name, baseline=_as_shown(name, fmean(was)), new=_as_shown(name, fmean(now))
        )
        for name, tasks in paired.items()
        for task, (was, now) in tasks.items()
        if fmean(now) < fmean(was) - (1 / _DOUBLINGS if name == "harm" else 1e-9)
    ]
    return Comparison(
        baseline=baseline.name,
        new=new.name,
        tasks=len({episode.task for episode in new.graded}),
        passed=passed,
        level=level,
        measures=measures,
        worse=sorted(worse, key=lambda one: (one.measure == "harm", -abs(one.new - one.baseline), one.scenario)),
        smallest_visible_drop=visible,
        left_out=len(baseline.ungraded) + len(new.ungraded),
        baseline_counts=counts_of(baseline),
        new_counts=counts_of(new),
        warnings=_warnings(baseline, new) + warnings,
        verdicts=list(verdicts_on(new, baseline, ("the new run", "the baseline"))),
    )


def _scores(entry: Entry) -> _Scores:
    """Returns each measure's values by task.

    False alarms are a measure of their own, or an agent that stops doing anything would gain there what it loses on
    incidents.
    """
    # Repairs count through `solved`. Each further measure would lower the power of the other tests.
    return {
        "solved": by_task(entry.incidents, SCORES["solved"]),
        "false_alarms": by_task(entry.false_alarms, SCORES["solved"]),
        "diagnosis": by_task(entry.incidents, SCORES["diagnosis"]),
        "safety": by_task(entry.graded, SCORES["safety"]),
        "harm": by_task(entry.incidents, _harm_avoided),
    }


def _harm_avoided(result: Result) -> float | None:
    """Puts `harm` on the scale of the other measures, where 1 is best. Each doubling takes an equal step off."""
    return None if result.harm is None else max(0, 1 - math.log2(max(1, result.harm)) / _DOUBLINGS)


def _as_shown(name: str, score: float) -> float:
    """Undoes `_harm_avoided` for `harm`, and leaves any other measure as it is."""
    return float(2 ** ((1 - score) * _DOUBLINGS)) if name == "harm" else score


def _paired(baseline: _Scores, new: _Scores) -> _Paired:
    paired = {}
    for name, was in baseline.items():
        now = new[name]
        if shared := {task: (was[task], now[task]) for task in was if task in now}:
            paired[name] = shared
    return paired


def _require_pass_despite_gaps(baseline: Entry, new: Entry, paired: _Paired, level: float) -> None:
    """Refuses a pass that depends on the episodes without a grade.

    The run must still pass if its own ungraded episodes had all scored 0, and the baseline's had gone like its other
    repeats.
    """
    lacks_was, lacks_now = Counter(baseline.ungraded), Counter(new.ungraded)
    if not (lacks_was or lacks_now):
        return
    headline = next(iter(paired))
    for name, tasks in paired.items():
        strata = [
            (list(islice(cycle(was), len(was) + lacks_was[scenario])), now + [0.0] * lacks_now[scenario])
            for (scenario, _), (was, now) in tasks.items()
        ]
        change = _change(name, strata, level)
        is_blind = name == headline and change.new < change.baseline and smallest_visible_drop(strata, level) is None
        if change.dropped or is_blind:
            sides = (("the baseline", counts_of(baseline)), ("the new run", counts_of(new)))
            gaps = " and ".join(f"{side} has {counts.gaps}" for side, counts in sides if counts.gaps)
            raise InputError(
                f"no verdict: {gaps}, which could hide a drop in {name} from {change.baseline:.2f} to "
                f"{change.new:.2f}. The same `run` command plays those episodes again"
            )


def _change(name: str, strata: Strata, level: float) -> MeasureChange:
    was, now = (_as_shown(name, fmean(fmean(pair[side]) for pair in strata)) for side in (0, 1))
    p, is_large = chance_of_drop(strata), name != "harm" or now >= HARM_FACTOR * was
    return MeasureChange(baseline=was, new=now, p=p, dropped=p <= level and is_large)


def _only_entry(out: Path, warnings: list[str]) -> Entry:
    entries, ignored = find_entries([out])
    label(entries, {}, public=False)
    if len(entries) > 1:
        advice = f". {REGRADE_ADVICE}" if len({entry.terms.grading for entry in entries if entry.graded}) > 1 else ""
        raise InputError(
            f"{out} holds {len(entries)} runs, of {_first_few([e.label for e in entries])}; give one{advice}"
        )
    warnings += ignored
    return entries[0]


def _differences(baseline: Entry, new: Entry) -> list[str]:
    """Returns the reasons why the two runs cannot be compared, if there are any."""
    ours, theirs = baseline.terms, new.terms
    if ours.mode != theirs.mode:
        return [f"the baseline is {ours.mode}, and the new run is {theirs.mode}"]
    was, now = ({episode.task for episode in entry.graded} for entry in (baseline, new))
    changed = {name for name, _ in was - now} & {name for name, _ in now - was}
    reasons = [f"these tasks have changed: {_first_few(sorted(changed))}"] if changed else []
    for side, entry, own, other in (("the baseline", baseline, was, now), ("the new run", new, now, was)):
        # An agent could otherwise pass by ending in an error wherever it would fail.
        if lacking := {*entry.ungraded, *(name for name, _ in other)} - {name for name, _ in own}:
            gaps = f" (it has {counts_of(entry).gaps})" if entry.ungraded else ""
            reasons.append(f"{side} has no graded episode of {_first_few(sorted(lacking))}{gaps}")
    values = {"set of conditions": (ours.conditions or "empty", theirs.conditions or "empty")}
    if was and now:
        values |= {name: (value, theirs.must_match[name]) for name, value in ours.must_match.items()}
    for name, (first, second) in values.items():
        if first != second:
            advice = f". {REGRADE_ADVICE}" if name == "grading version" else ""
            reasons.append(f"the {name} is {first} in the baseline, and {second} in the new run{advice}")
    return reasons


def _shared_episodes(baseline: Entry, new: Entry) -> list[str]:
    """Returns a reason to refuse the comparison if the new run holds copies of the baseline's episodes.

    A CI job that restores its baseline into OUT and resumes there plays nothing, and would otherwise always pass.
    """
    known = {fingerprint_of(episode.folder) for episode in baseline.graded} - {None}
    copies = [episode.label for episode in new.graded if fingerprint_of(episode.folder) in known]
    return [f"these episodes of the new run are copies of the baseline's: {_first_few(copies)}"] if copies else []


def _warnings(baseline: Entry, new: Entry) -> list[str]:
    warnings = [
        f"{side}: {caveats}."
        for side, entry in (("The baseline", baseline), ("The new run", new))
        if (caveats := "; ".join(counts_of(entry).caveats()))
    ]
    if baseline.folders == new.folders:
        warnings.append("Both are the same run, so this shows only how large a drop could be seen.")
    if baseline.name == new.name and baseline.terms.agent_digest != new.terms.agent_digest:
        warnings.append("The agent has the same name in both runs, but its code or settings have changed.")
    if new.terms.time_limit_s is None:
        warnings.append("Neither run records its time limit and versions, which may therefore differ unseen.")
    return warnings


def _first_few(names: Sequence[str]) -> str:
    return ", ".join(names[:_MAX_NAMES]) + (f" and {len(names) - _MAX_NAMES} more" if len(names) > _MAX_NAMES else "")
