"""Which results make one column, and which columns are paired."""

import shutil

import pytest

from tests.report.results import write_plan, write_run


def labels(found):
    return [agent["label"] for agent in found["agents"]]


@pytest.mark.parametrize("second", ["one", "two"], ids=["in one folder", "in two folders"])
@pytest.mark.parametrize(
    ("fields", "yardstick", "values"),
    [
        ({"time_limit_s": 60}, "time limit", ("1800 s", "60 s")),
        ({"shop": "3"}, "shop version", ("2", "3")),
        ({"grading": "9"}, "grading version", ("1", "9")),
    ],
)
def test_results_on_other_terms_are_neither_pooled_nor_paired(report, tmp_path, second, fields, yardstick, values):
    write_run(tmp_path / second, {"a": [0, 0]}, **fields)
    write_run(tmp_path / "one", {"a": [1]})
    found = report("one", second)
    assert labels(found) == [f"a [{yardstick} {value}]" for value in values]
    assert [agent["means"]["solved"]["mean"] for agent in found["agents"]] == [1, 0]
    assert (found["differences"], found["unpaired"][0]["reason"]) == ([], f"they differ in {yardstick}")
    assert f"differ in their {yardstick}" in found["warnings"][0]


def test_an_edited_agent_is_not_pooled_with_its_namesake(report, tmp_path):
    write_run(tmp_path / "out", {"a": [1]})
    write_run(tmp_path / "out", {"b": [0]}, agent_digest="edited")
    assert [agent["agent_digest"] for agent in report("out")["agents"]] == ["e", "edited"]


def test_a_pair_under_different_conditions_says_so(report, tmp_path):
    write_run(tmp_path / "one", {"a": [1]})
    write_run(tmp_path / "two", {"a": [0]}, conditions={"flaky": True})
    found = report("one", "two")
    assert (labels(found), len(found["differences"])) == (["a", "a [flaky]"], 1)
    assert "differ in their conditions" in found["warnings"][0]


def test_two_suites_of_one_agent_stand_side_by_side_with_a_warning(report, tmp_path):
    write_plan(write_run(tmp_path / "easy", {"a": [1]}), "a")
    write_plan(write_run(tmp_path / "hard", {"b": [0]}), "b")
    found = report("easy", "hard")
    assert labels(found) == ["a (easy)", "a (hard)"]
    assert found["unpaired"][0]["reason"] == "no graded incident or ticket in common"
    assert "different tasks (0 of 2 are common to all)" in found["warnings"][0]


def test_a_night_of_errors_is_not_hidden_by_another_night(report, tmp_path):
    for night, score in (("monday", 1), ("tuesday", None)):
        write_plan(write_run(tmp_path / night, {"a": [score]}), "a")
    counts = [agent["counts"] for agent in report("monday", "tuesday")["agents"]]
    assert [(one["graded"], one["errors"]) for one in counts] == [(1, {}), (0, {"testbed": 1})]


def test_shards_that_were_graded_differently_are_not_merged(report, tmp_path):
    for shard, grading in (("a", "1"), ("b", "1"), ("c", "9")):
        write_plan(write_run(tmp_path / shard, {shard: [1]}, grading=grading), "abc")
    assert [agent["counts"]["graded"] for agent in report("a", "b", "c")["agents"]] == [2, 1]


def test_a_result_with_no_record_in_a_backup_folder_is_no_new_repeat(report, tmp_path):
    write_run(tmp_path / "out", {"a": [None]})
    shutil.copytree(tmp_path / "out/a", tmp_path / "out/a.bak")
    assert report("out")["agents"][0]["counts"]["errors"] == {"testbed": 1}
