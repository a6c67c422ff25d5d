"""From `run` to `report`, `compare` and `grade`, with real agents on the offline sample."""

import csv
import json
import shutil

import pytest

ANSWER = json.dumps({"contributing_factors": [{"name": "shop-fcad5aa7/NetworkPolicy/shop-postage-inbound"}]})
RIGHT = f"echo '{ANSWER}' > agent_output.json"


@pytest.fixture
def run(invoke, captured, tmp_path):
    def run(script, *flags, out="out", repeats=1):
        (tmp_path / "agent.sh").write_text(script)
        return invoke("run", captured, "--agent=host:sh agent.sh", f"--repeats={repeats}", f"--out={out}", *flags)

    return run


@pytest.mark.parametrize(
    ("script", "failure", "exit_code", "warning"),
    [
        ("exit 3", "crashed", "3", "the agent crashed in 1 of 1"),
        (RIGHT + "; exit 3", "", "3", "the agent crashed in 1 of 1"),
        ("echo 'It is the policy.' > agent_output.json", "unreadable answer", "0", "could not be read in 1 of 1"),
    ],
)
def test_a_crash_or_a_format_failure_is_shown_as_one(run, report, tmp_path, script, failure, exit_code, warning):
    assert f"({failure or 'crashed'})" in run(script).stdout
    (warned,) = report("out", "--csv=t.csv")["warnings"]
    (line,) = csv.DictReader((tmp_path / "t.csv").read_text().splitlines())
    assert (line["status"], line["failure"], line["exit_code"]) == ("graded", failure, exit_code)
    page = (tmp_path / "out/report.html").read_text()
    assert (warning in warned, warning in page, "it exited with 3" in page) == (True, True, exit_code == "3")


def test_one_agent_under_two_time_limits_is_not_paired(run, report):
    for limit_s in (1800, 60):
        run(RIGHT, f"--time-limit={limit_s}", out=f"out-{limit_s}")
    found = report("out-1800", "out-60", "--public")
    assert [one["label"] for one in found["agents"]] == [f"host agent [time limit {s} s]" for s in (1800, 60)]
    assert found["differences"] == []


def test_only_the_episodes_of_the_run_are_counted(run, invoke, report, tmp_path):
    printed = run(RIGHT, "--json", repeats=2).stdout
    out = tmp_path / "out"
    (task,) = (path for path in out.iterdir() if path.is_dir())
    shutil.copytree(task, out / f"{task.name}.bak")
    for name in ("1 copy", "3", ".tmp1234/whole"):
        shutil.copytree(task / "1", task / name)
    (out / "result.json").write_text(printed)
    (out / "other-tool").mkdir()
    (out / "other-tool/result.json").write_text('{"passed": true}')
    shutil.copytree(out, tmp_path / "backup")

    for outs in (["out"], ["out", "backup"]):
        (agent,) = report(*outs)["agents"]
        assert (agent["counts"]["graded"], agent["counts"]["missing"], len(agent["at_k"])) == (2, 0, 2)
    assert "Solved 2 of 2" in invoke("grade", "out").stdout
    assert all("is left out, since it is a copy of" in invoke(command, "out").stderr for command in ("report", "grade"))


def test_a_copy_that_was_resumed_adds_only_its_new_repeats_and_is_no_new_night(run, invoke, report, tmp_path):
    run(RIGHT)
    shutil.copytree(tmp_path / "out", tmp_path / "night")
    run(RIGHT, out="night", repeats=2)
    assert [agent["counts"]["graded"] for agent in report("out", "night")["agents"]] == [2]
    done = invoke("compare", "out", "night")
    assert (done.exit_code, "copies of the baseline's" in done.stderr) == (2, True)


def test_grade_says_how_many_episodes_have_no_result(run, invoke):
    run(RIGHT, "--shard=1/2", repeats=4)
    assert "out has no result for 2 of its run's 4 episodes" in invoke("grade", "out").stderr
    run(RIGHT, repeats=4)
    assert invoke("grade", "out").stderr == ""


def test_a_providers_outage_is_in_every_headline_and_is_no_drop(run, invoke, report):
    run(RIGHT, out="base", repeats=2)
    assert "Only 0 of 2 episodes were graded" in run("exit 75", "--retries=0", repeats=2).stdout
    found = report("out")
    assert (found["agents"][0]["means"]["solved"], found["agents"][0]["solved_bounds"]) == (None, [0, 1])
    assert "only 0 of 2 episodes are graded (2 provider errors)" in found["warnings"][0]
    done = invoke("compare", "base", "out")
    assert (done.exit_code, "it has 2 provider errors" in done.stderr) == (2, True)


def test_the_page_has_the_real_end_of_an_overlong_transcript(run, invoke, tmp_path):
    run(f"{{ yes {'x' * 999} | head -n 20000; echo my conclusion; }} > transcript.jsonl")
    invoke("report", "out")
    assert "<pre>my conclusion</pre>" in (tmp_path / "out/report.html").read_text()
