"""Whether a run is worse than its baseline by more than repeats of the same tasks differ by chance."""

import bisect
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from kubedrill.errors import InputError
from kubedrill.model.base import Data
from kubedrill.model.conditions import words_of
from kubedrill.report.entries import Entry, TaskKey, by_task, find_entries
from kubedrill.report.summary import SCORES

FALSE_ALARM_RATE = 0.05

# Repairs count through `solved`. Each further measure would make the test of the others less keen.
_GATED = ("solved", "diagnosis", "safety")
# The test adds up whole numbers, so it takes scores in steps of a twentieth.
_STEPS = 20
_MAX_REPEATS = 100
_SHOWN = 3

Strata = Sequence[tuple[Sequence[float], Sequence[float]]]
"""For each task, its repeats in the baseline and in the new run."""


class Change(Data):
    baseline: float
    new: float
    p: float
    """The chance of a drop at least this large, if nothing had changed."""
    dropped: bool


class Worse(Data):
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
    """A measure has dropped if its p is at most this."""
    measures: dict[str, Change]
    worse: list[Worse]
    smallest_visible_drop: float | None
    """In the share that is solved. None if even solving nothing would pass."""
    left_out: int
    """Episodes of either run that ended in an error or were not played."""


def compare(baseline_out: Path, new_out: Path) -> Comparison:
    baseline, new = _only_entry(baseline_out), _only_entry(new_out)
    if reasons := _differences(baseline, new):
        raise InputError("\n  ".join([f"{baseline_out} and {new_out} are not comparable:", *reasons]))
    strata: dict[str, dict[TaskKey, tuple[list[float], list[float]]]] = {}
    for name in _GATED:
        was, now = (by_task(entry.graded, SCORES[name]) for entry in (baseline, new))
        if shared := {task: (was[task][:_MAX_REPEATS], now[task][:_MAX_REPEATS]) for task in was if task in now}:
            strata[name] = shared
    level = FALSE_ALARM_RATE / len(strata)
    measures = {name: _change(list(tasks.values()), level) for name, tasks in strata.items()}
    visible, solved = smallest_visible_drop(list(strata["solved"].values()), level), measures["solved"]
    passed = not any(change.dropped for change in measures.values())
    if passed and visible is None and solved.new < solved.baseline:
        fall = f"solved fell from {solved.baseline:.2f} to {solved.new:.2f}"
        raise InputError(f"{fall}, but in runs this small no drop can be told from chance; play more tasks or repeats")
    worse = [
        Worse(scenario=task[0], measure=name, baseline=fmean(was), new=fmean(now))
        for name, tasks in strata.items()
        for task, (was, now) in tasks.items()
        if fmean(now) < fmean(was) - 1e-9
    ]
    return Comparison(
        baseline=baseline.agent,
        new=new.agent,
        tasks=len(strata["solved"]),
        passed=passed,
        level=level,
        measures=measures,
        worse=sorted(worse, key=lambda one: (one.new - one.baseline, one.scenario)),
        smallest_visible_drop=visible,
        left_out=sum(len(entry.episodes) - len(entry.graded) + len(entry.missing) for entry in (baseline, new)),
    )


def chance_of_drop(strata: Strata) -> float:
    """Exact: of all the ways to deal each task's episodes to the two runs, the share that leave the new no better."""
    steps = 1 if all(value in (0, 1) for was, now in strata for value in (*was, *now)) else _STEPS
    chances, observed = np.ones(1), 0
    for was, now in strata:
        pooled = [round(value * steps) for value in (*was, *now)]
        pooled = [value - min(pooled) for value in pooled]
        if any(pooled):
            chances = np.convolve(chances, _sums(pooled, len(now)))
            observed += sum(pooled[len(was) :])
    return min(1.0, float(chances[: observed + 1].sum()))


def smallest_visible_drop(strata: Strata, level: float) -> float | None:
    """Of a run that is like the baseline but for failures spread evenly over its tasks, which is hardest to see."""
    solved = [round(fmean(was) * len(now)) for was, now in strata]
    # One from each task that has one left, and round again.
    order = [task for turn in range(max(solved)) for task, count in enumerate(solved) if count > turn]

    def after(losses: int) -> Strata:
        lost = Counter(order[:losses])
        return [
            (was, [float(repeat < solved[task] - lost[task]) for repeat in range(len(now))])
            for task, (was, now) in enumerate(strata)
        ]

    least = bisect.bisect_left(range(len(order) + 1), True, key=lambda losses: chance_of_drop(after(losses)) <= level)
    return fmean(fmean(was) - fmean(now) for was, now in after(least)) if least <= len(order) else None


def _sums(values: Sequence[int], drawn: int) -> NDArray[np.float64]:
    """The chance of each sum of so many of the values."""
    ways = np.zeros((drawn + 1, sum(values) + 1))
    ways[0, 0] = 1
    for value in values:
        ways[1:, value:] += ways[:-1, : ways.shape[1] - value].copy()
    return np.asarray(ways[drawn] / float(math.comb(len(values), drawn)))


def _change(strata: Strata, level: float) -> Change:
    was, now = (fmean(fmean(pair[side]) for pair in strata) for side in (0, 1))
    p = chance_of_drop(strata)
    return Change(baseline=was, new=now, p=p, dropped=p <= level)


def _only_entry(out: Path) -> Entry:
    entries = find_entries([out])
    if len(entries) > 1:
        raise InputError(f"{out} holds {len(entries)} runs, of {_some([e.label for e in entries])}; give one")
    return entries[0]


def _differences(baseline: Entry, new: Entry) -> list[str]:
    if baseline.mode != new.mode:
        return [f"the baseline is {baseline.mode}, and the new run is {new.mode}"]
    was, now = ({played.task for played in entry.graded} for entry in (baseline, new))
    changed = {name for name, _ in was - now} & {name for name, _ in now - was}
    reasons = [f"these tasks have changed: {_some(sorted(changed))}"] if changed else []
    for side, entry, own, other in (("the baseline", baseline, was, now), ("the new run", new, now, was)):
        # An agent could otherwise pass by ending in an error wherever it would fail.
        due = {label.rpartition("/")[0] for label in (*entry.planned, *(played.label for played in entry.episodes))}
        if lacking := (due | {name for name, _ in other}) - {name for name, _ in own}:
            reasons.append(f"{side} has no graded episode of {_some(sorted(lacking))}")
    theirs = _conditions(new)
    for name, ours in _conditions(baseline).items():
        if ours and theirs[name] and len(ours | theirs[name]) > 1:
            first, second = (" and ".join(sorted(values)) for values in (ours, theirs[name]))
            reasons.append(f"the {name} is {first} in the baseline, and {second} in the new run")
    return reasons


def _conditions(entry: Entry) -> Mapping[str, set[str]]:
    made = [played.result.provenance for played in entry.graded if played.result.provenance]
    return {
        "set of conditions": {words_of(entry.conditions) or "empty"},
        "time limit": {f"{one.options.get('time_limit_s')} s" for one in made},
        **{f"{name}'s version": {one.versions.get(name, "none") for one in made} for name in ("shop", "grading")},
    }


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_SHOWN]) + (f" and {len(names) - _SHOWN} more" if len(names) > _SHOWN else "")
