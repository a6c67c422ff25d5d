"""An exact, one-sided permutation test of a drop between two runs, stratified by task."""

import bisect
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import NormalDist, fmean

import numpy as np
from numpy.typing import NDArray

# The test adds up whole numbers, so it takes scores in steps of a twentieth.
_STEPS = 20
# The work for one stratum grows with the cube of its size.
_MAX_REPEATS = 100

Strata = Sequence[tuple[Sequence[float], Sequence[float]]]
"""For each task, its repeats in the baseline and in the new run."""


def chance_of_drop(strata: Strata) -> float:
    """Returns the exact p-value of the drop.

    That is the share, of all the ways to deal each task's episodes to the two runs, that leave the new run no better
    than it is.
    """
    steps = 1 if all(value in (0, 1) for was, now in strata for value in (*was, *now)) else _STEPS
    chances, observed = np.ones(1), 0
    for was, now in _split(strata):
        pooled = [round(value * steps) for value in (*was, *now)]
        pooled = [value - min(pooled) for value in pooled]
        if any(pooled):
            chances = np.convolve(chances, _sums(pooled, len(now)))
            observed += sum(pooled[len(was) :])
    return min(1.0, float(chances[: observed + 1].sum()))


def level_for_a_kept_baseline(strata: Strata, nightly: float, luck: float) -> float:
    """Returns the level at which an unchanged agent fails a share `nightly` of its runs against one baseline.

    That holds for all baselines but the luckiest share `luck`. A plain test averages over baselines, but a kept one has
    the same luck every night. So its luck is allowed for in full, and not in quadrature with the new run's.
    """
    was, now = (math.sqrt(sum(1 / len(pair[side]) for pair in strata)) for side in (0, 1))
    normal = NormalDist()
    return min(nightly, normal.cdf((normal.inv_cdf(luck) * was + normal.inv_cdf(nightly) * now) / math.hypot(was, now)))


def smallest_visible_drop(strata: Strata, level: float) -> float | None:
    """Returns the smallest drop in the share solved that is significant at `level`, or None if none would be.

    It assumes a run like the baseline with extra failures spread evenly over its tasks, which is the hardest drop to
    detect.
    """
    solved = [round(fmean(was) * len(now)) for was, now in strata]
    # Solved episodes are taken away round-robin, one from each task that has any left.
    order = [task for turn in range(max(solved)) for task, count in enumerate(solved) if count > turn]

    def after(losses: int) -> Strata:
        lost = Counter(order[:losses])
        return [
            (was, [float(repeat < solved[task] - lost[task]) for repeat in range(len(now))])
            for task, (was, now) in enumerate(strata)
        ]

    least = bisect.bisect_left(range(len(order) + 1), True, key=lambda losses: chance_of_drop(after(losses)) <= level)
    return fmean(fmean(was) - fmean(now) for was, now in after(least)) if least <= len(order) else None


def _split(strata: Strata) -> Iterator[tuple[Sequence[float], Sequence[float]]]:
    """Deals the repeats of a large task into several strata by their position, which keeps the test exact."""
    for was, now in strata:
        count = math.ceil(max(len(was), len(now)) / _MAX_REPEATS)
        yield from ((was[start::count], now[start::count]) for start in range(count))


def _sums(values: Sequence[int], drawn: int) -> NDArray[np.float64]:
    """Returns the probability of each sum of `drawn` values, drawn without replacement."""
    ways = np.zeros((drawn + 1, sum(values) + 1))
    ways[0, 0] = 1
    for value in values:
        ways[1:, value:] += ways[:-1, : ways.shape[1] - value].copy()
    return np.asarray(ways[drawn] / float(math.comb(len(values), drawn)))
