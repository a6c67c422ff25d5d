"""Computes means with confidence intervals that hold for new Faults, and not only for new repeats of the same tasks."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from scipy.special import stdtrit

from kubedrill.model.base import Data

_QUANTILE = 0.975
# The work doubles with each Fault of a task, so only this many count.
_MAX_FAULTS = 8


class Mean(Data):
    """A mean over tasks, with the ends of its 95% interval.

    The ends are None for an unbounded measure that has fewer than two unrelated tasks.
    """

    mean: float
    low: float | None
    high: float | None
    tasks: int


@dataclass(frozen=True)
class TaskMean:
    """The mean of one task's repeats, and the Faults that the task uses."""

    value: float
    faults: Collection[str]


def mean_of(tasks: Sequence[TaskMean], bounds: tuple[float, float] | None = None) -> Mean | None:
    """Returns the mean over tasks, with a cluster-robust interval, or None if there are no tasks.

    Two tasks that share a Fault are related, so their errors may be correlated in any way.
    """
    if not tasks:
        return None
    count, mean = len(tasks), fmean(task.value for task in tasks)
    errors = [task.value - mean for task in tasks]
    variance = max(_over_related_pairs(tasks, errors), sum(error**2 for error in errors)) / count**2
    # The effective sample size is the number of unrelated tasks that would have this share of related pairs.
    groups = count**2 / _over_related_pairs(tasks, [1] * count)
    if groups > 1:
        variance *= groups / (groups - 1)
    if bounds is None:
        if groups < 2:
            return Mean(mean=mean, low=None, high=None, tasks=count)
        margin = stdtrit(groups - 1, _QUANTILE) * math.sqrt(variance)
        return Mean(mean=mean, low=max(0, mean - margin), high=mean + margin, tasks=count)

    # As in the Agresti-Coull interval, one pseudo-group is added at each bound, or a perfect score would look certain.
    centre = (groups * mean + sum(bounds)) / (groups + 2)
    spread = groups**2 * variance + groups * (mean - centre) ** 2 + sum((bound - centre) ** 2 for bound in bounds)
    margin = stdtrit(groups + 1, _QUANTILE) * math.sqrt(spread) / (groups + 2)
    low, high = min(mean, centre - margin), max(mean, centre + margin)
    return Mean(mean=mean, low=max(bounds[0], low), high=min(bounds[1], high), tasks=count)


def _over_related_pairs(tasks: Sequence[TaskMean], weights: Sequence[float]) -> float:
    """Sums the products of the weights over all related pairs, by inclusion-exclusion.

    Each task pairs with itself too.
    """
    sums: dict[tuple[object, ...], float] = defaultdict(float)
    for number, (task, weight) in enumerate(zip(tasks, weights, strict=True)):
        faults: list[object] = [*sorted(set(task.faults))[:_MAX_FAULTS]] or [number]
        for size in range(1, len(faults) + 1):
            for shared in combinations(faults, size):
                sums[shared] += weight
    return sum(total**2 if len(shared) % 2 else -(total**2) for shared, total in sums.items())


def pass_at(k: int, solved: int, repeats: int) -> float:
    """Returns pass@k, the chance that at least one of k repeats is solved."""
    return 1 - math.comb(repeats - solved, k) / math.comb(repeats, k)


def pass_all(k: int, solved: int, repeats: int) -> float:
    """Returns pass^k, the chance that all of k repeats are solved."""
    return math.comb(solved, k) / math.comb(repeats, k)
