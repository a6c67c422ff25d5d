"""Computes means with confidence intervals that hold for new Faults, and not only for new repeats of the same tasks."""

import bisect
import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from scipy.special import chdtri, stdtrit

from kubedrill.model.base import Data

_QUANTILE = 0.975
# The work doubles with each Fault of a task, so only this many count.
_MAX_FAULTS = 8
# A difference of this many margins shows in four runs of five: (1.96 + 0.84) / 1.96.
_MARGINS_FOR_POWER = 1.43
_MOST_TASKS = 10**6
# An upper end that is this many times the mean says nothing.
_WIDEST = 1000


class Mean(Data):
    """A mean over tasks, with the ends of its 95% interval.

    The ends are None for an unbounded measure that has too few unrelated tasks to give them.
    """

    mean: float
    low: float | None
    high: float | None
    tasks: int

    def exponentiated(self) -> "Mean":
        """Turns a mean of logarithms into a geometric mean."""
        ends = {name: value for name, value in self if name != "tasks" and value is not None}
        return self.model_copy(update={name: math.exp(min(value, 30)) for name, value in ends.items()})


@dataclass(frozen=True)
class TaskMean:
    """The mean of one task's repeats, and the Faults that the task uses."""

    value: float
    faults: Collection[str]


@dataclass(frozen=True)
class _Estimate:
    """A mean with its cluster-robust variance. The errors of tasks that share a Fault may be correlated in any way."""

    mean: float
    variance: float
    groups: float
    """The effective sample size, which is the number of unrelated tasks that would have this share of related pairs."""

    @classmethod
    def of(cls, tasks: Sequence[TaskMean]) -> "_Estimate":
        count, mean = len(tasks), fmean(task.value for task in tasks)
        errors = [task.value - mean for task in tasks]
        variance = max(_over_related_pairs(tasks, errors), sum(error**2 for error in errors)) / count**2
        groups = count**2 / _over_related_pairs(tasks, [1] * count)
        return cls(mean, variance * groups / (groups - 1) if groups > 1 else variance, groups)

    def interval(self, bounds: tuple[float, float] | None) -> tuple[float, float] | None:
        mean, groups = self.mean, self.groups
        if bounds is None:
            if groups < 2:
                return None
            margin = stdtrit(groups - 1, _QUANTILE) * math.sqrt(self.variance)
            return mean - margin, mean + margin
        # As in the Agresti-Coull interval, a pseudo-group is added at each bound, or a perfect score looks certain.
        centre = (groups * mean + sum(bounds)) / (groups + 2)
        spread = groups**2 * self.variance + groups * (mean - centre) ** 2 + sum((end - centre) ** 2 for end in bounds)
        margin = stdtrit(groups + 1, _QUANTILE) * math.sqrt(spread) / (groups + 2)
        return max(bounds[0], min(mean, centre - margin)), min(bounds[1], max(mean, centre + margin))


def mean_of(tasks: Sequence[TaskMean], bounds: tuple[float, float] | None = None) -> Mean | None:
    """Returns the mean over tasks with Student's interval, or None if there are no tasks."""
    if not tasks:
        return None
    estimate = _Estimate.of(tasks)
    low, high = estimate.interval(bounds) or (None, None)
    return Mean(mean=estimate.mean, low=low, high=high, tasks=len(tasks))


def skewed_mean_of(tasks: Sequence[TaskMean]) -> Mean | None:
    """Returns the mean of values such as tokens, which are never negative and of which a few may be very large.

    A small sample often lacks those, and Student's interval then lies too low. So it is widened to take in the interval
    for a log-normal mean, by the method of Zou, Huo and Taleban (2009).
    """
    plain = mean_of(tasks)
    if not plain or plain.low is None or plain.high is None or not plain.mean:
        return plain
    logs = _Estimate.of([TaskMean(math.log(max(task.value, plain.mean / 100)), task.faults) for task in tasks])
    freedom, half_variance = logs.groups - 1, logs.groups * logs.variance / 2
    margin = stdtrit(freedom, _QUANTILE) * math.sqrt(logs.variance)
    down, up = (
        math.hypot(margin, half_variance * (freedom / chdtri(freedom, tail) - 1)) for tail in (1 - _QUANTILE, _QUANTILE)
    )
    centre = logs.mean + half_variance
    high = max(plain.high, math.exp(centre + up)) if centre + up < math.log(_WIDEST * plain.mean) else None
    return plain.model_copy(update={"low": max(0, min(plain.low, math.exp(centre - down))), "high": high})


def tasks_to_settle(differences: Sequence[TaskMean], bounds: tuple[float, float] | None, negligible: float) -> int:
    """Returns how many more tasks would probably show the difference seen so far, or show that it is negligible.

    It takes them to be of other Faults, and to vary as these do. The number is rounded up to two digits.
    """
    now = _Estimate.of(differences)

    def settles(more: int) -> bool:
        times = 1 + more / len(differences)
        if not (ends := _Estimate(now.mean, now.variance / times, now.groups * times).interval(bounds)):
            return False
        margin = now.mean - ends[0] if now.mean > 0 else ends[1] - now.mean
        return abs(now.mean) > _MARGINS_FOR_POWER * margin or max(map(abs, ends)) <= negligible

    more = bisect.bisect_left(range(_MOST_TASKS), True, key=settles)
    step = 10 ** max(0, len(str(more)) - 2)
    return int(math.ceil(more / step) * step)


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
