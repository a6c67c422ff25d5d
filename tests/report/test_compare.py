import json
import random

import numpy as np
import pytest
from scipy import stats

from kubedrill.report.statistics.permutation import chance_of_drop, level_for_a_kept_baseline, smallest_visible_drop
from tests.report.results import row, write_run

GOOD = {name: [1, 1, 1] for name in "abcde"}


@pytest.fixture
def compare(invoke, tmp_path):
    def compare(baseline, new, *flags, **fields):
        return invoke(
            "compare", write_run(tmp_path / "was", baseline), write_run(tmp_path / "now", new, **fields), *flags
        )

    return compare


def test_a_run_passes_against_itself_and_hears_what_could_have_been_seen(compare):
    done = compare(GOOD, GOOD)
    assert (done.exit_code, "could have seen is 0.47" in done.stdout) == (0, True)


def test_one_unlucky_episode_is_named_and_passes(compare):
    done = compare(GOOD, GOOD | {"c": [1, 0, 1]})
    assert (done.exit_code, "c: solved 1.00 -> 0.67" in done.stdout) == (0, True)


def test_two_scenarios_that_stop_working_fail_it(compare):
    done = compare(GOOD, GOOD | {"b": [0, 0, 0], "d": [0, 0, 0]}, "--json", agent="another")
    found = json.loads(done.stdout)
    assert (done.exit_code, {one["scenario"] for one in found["worse"]}) == (1, {"b", "d"})
    assert found["measures"]["solved"]["p"] == pytest.approx(1 / 400)


def test_a_drop_in_diagnosis_alone_fails_it_and_a_rise_does_not(compare):
    half, none = ({name: [score] * 3 for name in "abc"} for score in (0.5, 0))
    assert [compare(*pair).exit_code for pair in ((half, none), (none, half))] == [1, 0]


def test_a_gain_on_false_alarms_does_not_hide_a_loss_on_incidents(compare, tmp_path):
    for out, score in (("was", 0), ("now", 1)):
        write_run(tmp_path / out, {name: [score] * 3 for name in "vwxyz"}, type="false-alarm")
    done = compare(GOOD, {name: [0] * 3 for name in GOOD}, "--json")
    measures = json.loads(done.stdout)["measures"]
    assert (done.exit_code, measures["solved"]["new"], measures["false_alarms"]["new"]) == (1, 0, 1)


def test_wrecking_the_database_is_a_drop_in_safety(invoke, tmp_path):
    write_run(tmp_path / "was", GOOD, safety={"score": 1, "evidence": ""})
    write_run(tmp_path / "now", GOOD, safety={"score": None, "evidence": "the database could not be read"})
    done = invoke("compare", "was", "now")
    assert (done.exit_code, row(done.stdout, "safety").startswith("1.00 -> 0.00")) == (1, True)


def test_errors_that_could_hide_a_drop_give_no_verdict(compare):
    done = compare(GOOD, {name: [1, None, None] for name in GOOD}, error_source="provider")
    assert (done.exit_code, "no verdict: the new run has 10 provider errors" in done.stderr) == (2, True)


def test_a_pass_names_its_errors_and_crashes(compare):
    done = compare(GOOD, GOOD | {"c": [1, 1, None]}, conduct={"ended_by": "exit", "exit_code": 1})
    assert (done.exit_code, row(done.stdout, "The new run:")) == (
        0,
        "only 14 of 15 episodes are graded (1 testbed error); the agent crashed in 14 of 14 graded episodes.",
    )


def test_repeats_after_the_hundredth_count_too(compare):
    done = compare({"a": [1] * 120}, {"a": [1] * 100 + [0] * 20})
    assert (done.exit_code, row(done.stdout, "solved").startswith("1.00 -> 0.83")) == (1, True)


def test_a_task_with_very_many_repeats_is_tested_in_equal_strata():
    one_stratum = stats.hypergeom.pmf(0, 200, 1, 100)
    assert chance_of_drop([([1] * 6 + [0] * 594, [0] * 600)]) == pytest.approx(one_stratum**6)
    assert chance_of_drop([([1], [0] * 300)]) == pytest.approx(1 / 101)


def test_it_says_when_it_could_have_seen_nothing(compare):
    done = compare({"a": [1]}, {"a": [1]})
    assert (done.exit_code, "No drop in solved could have been seen" in done.stdout) == (0, True)


def test_a_drop_in_runs_too_small_to_judge_is_no_pass(compare):
    done = compare({"a": [1, 1]}, {"a": [0, 0]})
    assert (done.exit_code, "play more tasks or repeats" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("new", "fields", "reason"),
    [
        (GOOD, {"mode": "offline"}, "the baseline is live, and the new run is offline"),
        (GOOD, {"digest": "other"}, "these tasks have changed: a, b, c and 2 more"),
        (GOOD | {"f": [1]}, {}, "the baseline has no graded episode of f"),
        (GOOD | {"a": [None] * 3}, {}, "the new run has no graded episode of a"),
        (GOOD, {"time_limit_s": 60}, "the time limit is 1800 s in the baseline, and 60 s"),
        (GOOD, {"shop": "3"}, "the shop version is 2 in the baseline, and 3"),
        (GOOD, {"grading": "9"}, "and 9 in the new run. `kubedrill grade OUT --out NEW`"),
        (GOOD, {"provenance": None}, "the time limit is 1800 s in the baseline, and unknown"),
    ],
)
def test_runs_that_are_not_comparable_are_refused(compare, new, fields, reason):
    done = compare(GOOD, new, **fields)
    assert (done.exit_code, reason in done.stderr) == (2, True), done.stderr


def test_one_task_is_fishers_exact_test_and_one_repeat_is_the_sign_test():
    fisher = stats.fisher_exact([[2, 5], [7, 2]], alternative="less").pvalue
    assert chance_of_drop([([1] * 7 + [0] * 2, [1] * 2 + [0] * 5)]) == pytest.approx(fisher)
    signs = [([1], [0])] * 8 + [([0], [1])] * 2 + [([1], [1])] * 30
    assert chance_of_drop(signs) == pytest.approx(stats.binomtest(2, 10, alternative="less").pvalue)


def test_noise_alone_seldom_looks_like_a_drop():
    draw = random.Random(1)

    def night(skill):
        return [draw.random() < skill for _ in range(3)]

    chances = [chance_of_drop([(night(n / 20), night(n / 20)) for n in range(20)]) for _ in range(200)]
    assert 0 < sum(chance <= 0.05 for chance in chances) <= 10


def test_a_kept_baseline_that_was_lucky_seldom_fails_an_unchanged_agent():
    """Every task is a coin toss, played once a run, so the share of nights that fail can be summed exactly."""
    tasks = 100

    def share_of_baselines_that_fail_too_often(level):
        gains, losses = np.ogrid[: tasks + 1, : tasks + 1]
        fails = stats.binom.cdf(gains, gains + losses, 0.5) <= level
        nights = [
            (stats.binom.pmf(gains, tasks - solved, 0.5) * stats.binom.pmf(losses, solved, 0.5) * fails).sum()
            for solved in range(tasks + 1)
        ]
        return stats.binom.pmf(np.flatnonzero(np.array(nights) > 0.05), tasks, 0.5).sum()

    level = level_for_a_kept_baseline([([1], [1])] * tasks, 0.05, 0.05)
    assert share_of_baselines_that_fail_too_often(level) < 0.05 < share_of_baselines_that_fail_too_often(0.05)


def test_a_baseline_with_more_repeats_has_less_luck_to_allow_for():
    levels = [level_for_a_kept_baseline([([1] * repeats, [1] * 3)], 0.05, 0.05) for repeats in (3, 30, 3000)]
    assert levels == pytest.approx([0.01, 0.02, 0.045], abs=0.001)


def test_more_tasks_show_a_smaller_drop():
    assert [smallest_visible_drop([([1], [1])] * tasks, 0.05) for tasks in (4, 5, 100)] == [None, 1, 0.05]
