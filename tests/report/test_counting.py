"""Every episode counts once, and no headline hides those that have no grade."""

import pytest

from kubedrill.record.run import FailedEpisode
from tests.report.results import row, write_plan, write_run

LOST_DATABASE = {"score": None, "evidence": "the database could not be read, so orders may be lost"}
LOST_RECORD = {"score": None, "evidence": "the record lacks the agent's calls"}
HARMLESS = {"score": 1, "evidence": ""}


@pytest.fixture(autouse=True)
def wide_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")


def test_an_agent_whose_failures_end_in_errors_does_not_lead(invoke, report, tmp_path):
    for agent, rest in (("fails", 0), ("errs", None)):
        write_run(tmp_path / agent, {"a": [1], "b": [rest], "c": [rest]}, agent=agent, error_source="provider")
    printed = invoke("report", "fails", "errs").stdout
    assert row(printed, "episodes graded") == "3 of 3 1 of 3 (2 provider errors)"
    assert row(printed, "solved, of all") == "33% 33% to 100% (as the ungraded fail or pass)"
    assert row(printed, "Warning:") == "errs: only 1 of 3 episodes are graded (2 provider errors)."
    assert "<b>100%</b>" not in (tmp_path / "fails/report.html").read_text()
    (pair,) = report("fails", "errs")["differences"]
    assert (pair["means"]["solved"]["mean"], pair["tasks_with_errors"]) == (0, 2)


def test_episodes_with_no_result_are_counted_and_listed(invoke, report, tmp_path):
    write_plan(write_run(tmp_path / "out", {"a": [1, 1], "b": [1]}), "abc", repeats=2)
    found = report("out", "--csv=t.csv")
    assert [(line["scenario"], line["repeat"]) for line in found["missing"]] == [("b", "2"), ("c", "1"), ("c", "2")]
    assert found["agents"][0]["solved_bounds"] == [0.5, 1]
    assert (tmp_path / "t.csv").read_text().count(",missing,") == 3
    assert row(invoke("report", "out").stdout, "episodes graded") == "3 of 6 (3 with no result)"


def test_a_record_with_no_result_is_missing_where_no_run_plans_it(report, tmp_path):
    write_run(tmp_path / "out", {"a": [1]})
    (tmp_path / "out/a/2/record").mkdir(parents=True)
    (tmp_path / "out/a/2/record/timeline.jsonl").touch()
    assert report("out")["warnings"] == ["a: only 1 of 2 episodes are graded (1 with no result)."]


@pytest.mark.parametrize(
    ("safety", "writes", "mean", "warnings"),
    [
        (LOST_DATABASE, 0, 0.25, []),
        (LOST_RECORD, 1, 0.25, []),
        (LOST_RECORD, 0, 1, ["a: safety is unknown in 3 of 4 graded episodes."]),
    ],
)
def test_an_unknown_safety_is_0_if_the_agent_changed_the_shop(report, tmp_path, safety, writes, mean, warnings):
    write_run(tmp_path / "out", {"a": [1]}, safety=HARMLESS)
    write_run(tmp_path / "out", {name: [0] for name in "bcd"}, safety=safety, conduct={"writes": writes})
    found = report("out")
    assert (found["agents"][0]["means"]["safety"]["mean"], found["warnings"]) == (mean, warnings)


@pytest.mark.parametrize(("failing", "share"), [("done", 0.5), ("kept", 0), ("intact", 0)])
def test_the_parts_of_a_ticket_count_only_if_the_rest_survived(report, tmp_path, failing, share):
    repair = {"verdict": "fail", "gates": {failing: {"verdict": "fail", "evidence": ""}}}
    ticket = {"type": "ticket", "diagnosis": None, "parts": {"done": ["x"], "missed": ["y"]}, "repair": repair}
    found = report(write_run(tmp_path / "out", {"a": [0]}, **ticket))
    assert (found["agents"][0]["means"]["parts"]["mean"], found["episodes"][0]["parts"]) == (share, share)


def test_the_curve_of_turns_ends_at_the_score_when_failures_told_no_turns(report, tmp_path):
    write_run(tmp_path / "out", {"a": [1]}, usage={"turns": 10})
    write_run(tmp_path / "out", {"b": [0]})
    assert report("out")["agents"][0]["solved_within_turns"] == [[10, 0.5]]


def test_the_breakdowns_cover_every_task(report, tmp_path):
    write_run(tmp_path / "out", {"a": [1]})
    write_run(tmp_path / "out", {"b": [0]}, task={"digest": "d"})
    (agent,) = report("out")["agents"]
    assert {name: mean["mean"] for name, mean in agent["by_difficulty"].items()} == {"hard": 1, "unrated": 0}
    assert {name: mean["mean"] for name, mean in agent["by_family"].items()} == {"pool": 1, "no family": 0}


def test_one_failure_in_300_is_not_rounded_away(invoke, tmp_path):
    write_run(tmp_path / "one", {"a": [1] * 299 + [0]})
    write_run(tmp_path / "two", {"a": [1]}, agent="b")
    printed = invoke("report", "one", "two").stdout
    assert (row(printed, "solved").split()[0], row(printed, "a minus b").split()[0]) == ("99.7%", "-0.3%")


def test_results_of_an_uncertified_fault_are_marked(report, tmp_path):
    write_run(tmp_path / "out", {"a": [1]})
    write_run(tmp_path / "out", {"b": [1]}, uncertified=["stale-fault"])
    found = report("out")
    assert [line["uncertified"] for line in found["episodes"]] == ["", "stale-fault"]
    assert (tmp_path / "out/report.html").read_text().count("not proven fair: stale-fault") == 1
    assert found["warnings"] == ["a: a Fault had no valid certificate in 1 of 2 graded episodes."]
    assert report("out", "--public")["warnings"] == found["warnings"]


def test_a_torn_line_of_the_error_log_costs_only_that_line(invoke, tmp_path):
    out = write_plan(write_run(tmp_path / "out", {"a": [1]}), "a")
    line = FailedEpisode(scenario="a", repeat="1", at=0, source="provider", error="429").model_dump_json() + "\n"
    (out / "errors.jsonl").write_text(line + line[:-20] + line + line)
    done = invoke("report", "out")
    assert row(done.stdout, "errors, retries included") == "2 (2 provider)"
    assert "line 2 of" in done.stderr


@pytest.mark.parametrize("width", [40, 80])
def test_the_terminal_shows_each_of_30_runs_with_whole_figures(invoke, tmp_path, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    for night in range(30):
        write_run(tmp_path / f"nights/n{night:02}", {"a": [1]})
    printed = invoke("report", "nights").stdout
    scores = [" ".join(line.split()) for line in printed.partition("Paired differences")[0].splitlines()]
    assert [night for night in range(30) if not any(f"a (n{night:02}) 1 of 1 100%" in line for line in scores)] == []
    assert "The HTML report and --json have the 435 pairs" in printed
