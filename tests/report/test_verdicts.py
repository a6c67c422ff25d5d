"""Whether one agent is better than another, and at what cost."""

import json
import random

import pytest

from kubedrill.report.figures import dollars
from kubedrill.report.statistics.intervals import TaskMean, mean_of, tasks_to_settle
from tests.report.results import row, write_run


def solving(count, of):
    return {f"t{number:02}": [int(number < count)] for number in range(of)}


@pytest.fixture
def verdicts(report, tmp_path):
    def verdicts(first, second, ours=None, theirs=None):
        write_run(tmp_path / "a", first, **ours or {})
        write_run(tmp_path / "b", second, agent="b", **theirs or {})
        return {one["measure"]: one for one in report("a", "b")["verdicts"]}

    return verdicts


def test_a_clear_lead_is_said_with_its_interval_and_its_tasks(verdicts, invoke, tmp_path):
    sentence = (
        "b is better than a on incidents: the share solved differs by +50% (95% interval +30% to +65%) over 40 tasks."
    )
    assert verdicts(solving(10, 40), solving(30, 40))["solved"]["sentence"] == sentence
    assert sentence in invoke("report", "a", "b").stdout
    assert sentence in (tmp_path / "a/report.html").read_text()
    assert "The new run is worse than the baseline on incidents" in invoke("compare", "b", "a").stdout


def test_a_small_lead_says_how_many_more_tasks_would_settle_it(verdicts):
    found = verdicts(solving(10, 20), solving(12, 20))["solved"]
    assert (found["outcome"], found["more_tasks"]) == ("cannot tell", 76)
    assert found["sentence"].endswith("About 76 more tasks, of other Faults, would settle it.")


def test_one_task_promises_no_number_that_would_settle_a_ratio(verdicts):
    found = verdicts(solving(1, 1), solving(1, 1), {"harm": 1}, {"harm": 2})["harm"]
    assert found["sentence"].endswith("over 1 task. At least 1 more task, of another Fault, must be played.")


def test_that_many_tasks_do_settle_it_in_about_four_runs_of_five():
    seen, draw = [1] * 6 + [-1] * 2 + [0] * 12, random.Random(1)
    total = len(seen) + tasks_to_settle([TaskMean(value, []) for value in seen], (-1, 1), 0.05)
    runs = [mean_of([TaskMean(value, []) for value in draw.choices(seen, k=total)], (-1, 1)) for _ in range(200)]
    assert 0.7 < sum(run.low > 0 for run in runs) / 200 < 0.9


def test_a_tie_on_many_tasks_needs_no_more(verdicts):
    found = verdicts(solving(40, 80), solving(40, 80))["solved"]
    assert (found["more_tasks"], found["sentence"].endswith("too small to matter.")) == (0, True)


def test_doing_nothing_wins_on_false_alarms_and_loses_on_incidents(verdicts, tmp_path):
    for name, score in (("a", 0), ("b", 1)):
        write_run(tmp_path / name, {f"quiet{n}": [score] for n in range(10)}, agent=name, type="false-alarm")
    found = verdicts(solving(10, 10), solving(0, 10))
    assert {name: one["outcome"] for name, one in found.items()} == {"solved": "worse", "false_alarms": "better"}


def test_errors_that_could_reverse_a_lead_leave_no_verdict(verdicts):
    lost = {name: [None] for name in list(solving(0, 40))[20:]}
    found = verdicts(solving(0, 20) | {name: [1] for name in lost}, solving(20, 20) | lost)["solved"]
    assert (found["outcome"], found["difference"]["mean"], found["tasks_with_errors"]) == ("cannot tell", 1, 20)


def test_harm_and_cost_tell_apart_two_agents_that_solve_everything(verdicts):
    slow, dear = {"harm": 8, "usage": {"cost_usd": 0.2}}, {"harm": 2, "usage": {"cost_usd": 0.5}}
    found = verdicts(solving(5, 5), solving(5, 5), slow, dear)
    assert [(one["outcome"], round(one["difference"]["mean"], 2)) for one in found.values()] == [
        ("cannot tell", 0),
        ("better", 0.25),
        ("worse", 2.5),
    ]


def test_agents_on_different_terms_get_no_verdict(verdicts):
    assert verdicts(solving(0, 20), solving(20, 20), {"time_limit_s": 60}) == {}


def test_cost_is_given_for_an_episode_and_for_a_solved_task(invoke, tmp_path):
    write_run(tmp_path / "out", solving(1, 4), usage={"cost_usd": 0.25})
    printed = invoke("report", "out", "--csv=t.csv").stdout
    assert (row(printed, "cost of an episode").split()[0], row(printed, "cost of a solved task")) == ("$0.25", "$1.00")
    assert (tmp_path / "t.csv").read_text().splitlines()[1].endswith(",0.25")
    assert '<circle class="action" cx="218.0" cy="130.0"' in (tmp_path / "out/report.html").read_text()


def test_one_episode_with_no_cost_leaves_that_of_a_solved_task_unknown(invoke, tmp_path):
    write_run(write_run(tmp_path / "out", solving(1, 4), usage={"cost_usd": 0.25}), {"silent": [1]})
    assert row(invoke("report", "out").stdout, "cost of a solved task") == "unknown"
    assert json.loads(invoke("report", "out", "--json").stdout)["agents"][0]["cost_per_solved_usd"] is None


def test_small_sums_keep_two_digits():
    assert list(map(dollars, (0, 0.000012345, 0.0456, 0.05, 0.0999, 1234.5))) == [
        *("$0.00", "$0.000012", "$0.046", "$0.05", "$0.10", "$1,234.50")
    ]


def test_the_ranking_puts_an_agent_whose_failures_are_errors_in_its_place(invoke, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")
    write_run(
        tmp_path / "errs", {name: [1 if solved else None] for name, (solved,) in solving(5, 20).items()}, agent="e"
    )
    for name, count in (("few", 8), ("most", 19), ("many", 18)):
        write_run(tmp_path / name, solving(count, 20), agent=name)
    printed = invoke("report", "errs", "few", "most", "many").stdout
    places = [row(printed, f"{place}.").split() for place in (1, 2, 3, 4)]
    assert [(words[0], words[-1]) for words in places] == [
        *(("most", "tasks)"), ("many", "tell"), ("few", "worse"), ("e", "tell"))
    ]
