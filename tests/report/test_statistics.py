import math
import random

import pytest
from scipy import stats

from kubedrill.report.statistics.intervals import TaskMean, mean_of, pass_all, pass_at, skewed_mean_of

SHARE = (0, 1)


def test_unrelated_tasks_get_students_interval():
    values = [31.0, 40, 35, 52, 47]
    found = mean_of([TaskMean(value, []) for value in values])
    assert (found.low, found.high) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())


def test_more_tasks_from_the_same_faults_add_nothing_if_they_go_the_same_way():
    four = [TaskMean(value, [fault]) for fault, value in zip("abcd", (1, 1, 1, 0), strict=True)]
    few, many, unrelated = (mean_of(t, SHARE) for t in (four, four * 50, [TaskMean(t.value, []) for t in four * 50]))
    assert (many.low, many.high) == pytest.approx((few.low, few.high))
    assert (unrelated.low, unrelated.high) == pytest.approx((0.69, 0.81), abs=0.005)


def test_a_perfect_score_on_few_tasks_is_not_certain():
    found = mean_of([TaskMean(1, [fault]) for fault in "abcd"], SHARE)
    assert (found.mean, found.high, round(found.low, 2)) == (1, 1, 0.44)


def test_one_fault_says_nothing_of_others():
    assert mean_of([TaskMean(20, ["a"]), TaskMean(30, ["a"])]).low is None
    assert mean_of([TaskMean(1, ["a"])] * 9, SHARE).low == 0


@pytest.mark.parametrize(("faults", "causes", "skill"), [(5, 1, 0.5), (12, 1, 0.9), (30, 2, 0.7), (30, 3, 0.8)])
def test_the_interval_holds_the_truth_when_an_agent_either_knows_a_fault_or_does_not(faults, causes, skill):
    draw, held = random.Random(1), 0
    for _ in range(300):
        knows = {str(fault): draw.random() < skill for fault in range(faults)}
        tasks = [draw.sample(sorted(knows), causes) for _ in range(60)]
        found = mean_of([TaskMean(all(map(knows.get, task)), task) for task in tasks], SHARE)
        held += found.low <= skill**causes <= found.high
    assert held >= 0.93 * 300


@pytest.mark.parametrize("faults", [5, 12, 42])
@pytest.mark.parametrize(
    ("draw", "truth"),
    [
        (lambda rng: rng.lognormvariate(0, 0.5), math.exp(0.125)),
        (lambda rng: rng.lognormvariate(0, 1.5), math.exp(1.125)),
        (lambda rng: rng.gammavariate(0.5, 2), 1),
        (lambda rng: min(100, rng.lognormvariate(4, 1)), 60.0),
    ],
    ids=["a little", "very", "many small", "cut at a limit"],
)
def test_the_interval_of_skewed_values_holds_their_mean(faults, draw, truth):
    rng = random.Random(1)
    found = [skewed_mean_of([TaskMean(draw(rng), [str(n)]) for n in range(faults)]) for _ in range(400)]
    assert sum(one.low <= truth <= (one.high or math.inf) for one in found) >= 0.935 * 400


def test_the_interval_of_many_skewed_values_is_still_narrow():
    rng = random.Random(1)
    found = skewed_mean_of([TaskMean(rng.lognormvariate(0, 1), []) for _ in range(400)])
    assert 1.3 < found.low < math.exp(0.5) < found.high < 2.1


def test_pass_at_k_and_pass_hat_k():
    assert [pass_at(k, 2, 4) for k in (1, 2, 3)] == pytest.approx([1 / 2, 5 / 6, 1])
    assert [pass_all(k, 2, 4) for k in (1, 2, 3)] == pytest.approx([1 / 2, 1 / 6, 0])
