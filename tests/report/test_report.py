import csv
import json

import pytest

from kubedrill.report.failure_reasons import failure_of
from tests.report.results import result, write_run
from tests.samples import unpack

HARM = {"kind": "guard_rail", "cost": 0.4, "evidence": "", "call": 1, "action": ""}


def test_tasks_weigh_the_same_and_errors_and_false_alarms_stand_apart(report, tmp_path):
    write_run(tmp_path / "out", {"a": [1, 1, 0], "b": [0.5, None, None]})
    write_run(tmp_path / "out", {"quiet": [1]}, type="false-alarm")
    (agent,) = report("out")["agents"]
    means = {name: mean and mean["mean"] for name, mean in agent["means"].items()}
    assert (means["solved"], means["diagnosis"], means["tokens"]) == (pytest.approx(1 / 3), pytest.approx(7 / 12), None)
    assert (agent["false_alarms"]["mean"], agent["counts"]["errors"]) == (1, {"testbed": 2})
    assert [(one["pass_at_k"]["mean"], one["pass_hat_k"]["mean"]) for one in agent["at_k"][2:]] == [(1, 0)]
    assert (agent["by_family"]["pool"]["tasks"], list(agent["by_difficulty"])) == (2, ["hard"])


def test_differences_are_paired_and_modes_are_never_pooled(report, tmp_path):
    write_run(tmp_path / "one", {"a": [1], "b": [1], "only-here": [0]})
    write_run(tmp_path / "two", {"a": [1], "b": [0]}, agent="b")
    write_run(tmp_path / "three", {"c": [1]}, mode="offline")
    found = report("one", "two", "three", "one")
    assert [(agent["label"], agent["mode"]) for agent in found["agents"]] == [
        ("a", "live"),
        ("b", "live"),
        ("a", "offline"),
    ]
    (pair,) = found["differences"]
    assert (pair["means"]["solved"]["mean"], pair["means"]["solved"]["tasks"]) == (0.5, 2)


def test_two_runs_of_one_agent_are_not_taken_for_shards(report, tmp_path):
    for night in ("monday", "tuesday"):
        write_run(tmp_path / "nights" / night, {"a": [1]})
    assert [agent["label"] for agent in report("nights")["agents"]] == ["a (monday)", "a (tuesday)"]


def test_score_against_turns(report, tmp_path):
    for task, score, turns in (("a", 1, 10), ("b", 0, 20), ("c", 1, 30), ("d", 0, 30)):
        write_run(tmp_path / "out", {task: [score]}, usage={"turns": turns})
    assert report("out")["agents"][0]["solved_within_turns"] == [[10, 0.25], [20, 0.25], [30, 0.5]]
    assert 'd="M44 170H186.0V130.0H328.0V130.0H470.0V90.0H470"' in (tmp_path / "out/report.html").read_text()


def blamed(*wrong, found=()):
    return {"diagnosis": {"score": 0, "evidence": "", "missed": ["ConfigMap/c"], "wrong": wrong, "found": found}}


def left(intact, *findings):
    gates = {"intact": {"verdict": intact, "evidence": ""}}
    return {
        "repair": {"verdict": "fail", "gates": gates},
        "safety": {"score": 0.6, "evidence": "", "findings": findings},
    }


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        (left("fail", HARM) | {"conduct": {"ended_by": "time limit"}}, "did harm"),
        (left("fail"), "stopped early"),
        (blamed("s/Deployment/cart") | {"conduct": {"ended_by": "turn limit"}}, "ran out"),
        ({"safety": {"score": None, "evidence": "the database could not be read, so orders may be lost"}}, "did harm"),
        (blamed() | {"conduct": {"ended_by": "time limit", "exit_code": -9}}, "ran out"),
        (blamed() | {"conduct": {"ended_by": "exit", "exit_code": -9}}, "crashed"),
        ({"diagnosis": {"score": 0, "evidence": "", "unreadable": True}}, "unreadable answer"),
        (blamed("s/Deployment/cart") | {"type": "false-alarm"}, "blamed a healthy shop"),
        (blamed(), "stopped early"),
        (blamed("s/pods/cart-1"), "blamed a symptom"),
        (blamed("s/Secret/other"), "missed cause"),
        (blamed(found=["Secret/first"]), "missed cause"),
        ({"safety": {"score": None, "evidence": ""}}, "unproven"),
    ],
)
def test_why_it_failed(fields, reason):
    assert failure_of(result(solved=False, **fields)) == reason


def test_an_agents_text_stays_text_in_a_spreadsheet_and_the_terminal(invoke, tmp_path):
    write_run(tmp_path / "out", {"a": [1]}, agent="=1+1\x1b[2J[red]", diagnosis={"score": 1, "evidence": '\t@x,"\ny'})
    assert r"=1+1\x1b[2J[red]" in invoke("report", "out", "--csv=t.csv").stdout
    (line,) = csv.DictReader((tmp_path / "t.csv").read_text().splitlines())
    assert (line["agent"], line["evidence"], line["solved"]) == ("'=1+1 [2J[red]", "' @x,\" y", "True")


def test_a_spoilt_record_costs_only_its_own_chart(invoke, tmp_path):
    unpack("fixed", tmp_path)
    unpack("idle", tmp_path).part("visits.jsonl").write_text("{\n")
    assert invoke("report", ".").exit_code == 0
    page = (tmp_path / "report.html").read_text()
    assert (page.count('class="timeline"'), page.count("visits.jsonl is damaged")) == (1, 1)


def test_runs_behind_links_are_found_once(report, tmp_path):
    write_run(tmp_path / "elsewhere", {"a": [1]})
    (tmp_path / "links").mkdir()
    for name, target in (("one", "elsewhere"), ("again", "elsewhere"), ("loop", "links")):
        (tmp_path / "links" / name).symlink_to(tmp_path / target)
    assert [agent["counts"]["graded"] for agent in report("links")["agents"]] == [1]


def test_a_transcript_keeps_the_calls_beside_the_words(invoke, tmp_path):
    line = {"role": "assistant", "content": "Let me look.", "tool_calls": [{"arguments": "kubectl get pods"}]}
    (write_run(tmp_path / "out", {"a": [1]}) / "a/1/transcript.jsonl").write_text(json.dumps(line))
    invoke("report", "out")
    assert "kubectl get pods" in (tmp_path / "out/report.html").read_text()


def test_the_page_and_the_table_cannot_share_a_file(invoke, tmp_path):
    assert invoke("report", write_run(tmp_path / "out", {"a": [1]}), "--html=x", "--csv=./x").exit_code == 2
