"""`run` on snapshots, in the real sandbox."""

import json

import pytest

from kubedrill import cluster as clusters

SURVEY = """\
touch snapshot/new 2>&1
ls /sys/class/net
cat task.md /proc/self/mountinfo /etc/hostname; env
find / -xdev -name 'ground_truth*' 2>/dev/null; find snapshot -type f
echo not an answer > agent_output.json
"""


@pytest.fixture
def run(engine, invoke, monkeypatch):
    monkeypatch.setattr(clusters, "up", lambda *_, **__: pytest.fail("an offline run asked for the cluster"))

    def run(task, agent, *flags, out="out"):
        done = invoke("run", task, f"--agent={agent}", f"--out={out}", "--json", *flags)
        assert done.exit_code == 0, done.output
        return json.loads(done.stdout)

    return run


def test_triage_solves_the_sample_three_times_and_the_records_agree(run, invoke):
    results = run("sample", "triage", "--parallel=3")
    assert [(r["mode"], r["solved"], r["repair"]) for r in results] == [("offline", True, None)] * 3
    assert run("sample", "triage") == json.loads(invoke("grade", "out", "--json").stdout) == results


@pytest.mark.parametrize("agent", ["blame-alert", "blame-unready", "blame-latest"])
def test_a_shortcut_blames_something_else(run, captured, agent):
    (result,) = run(captured, agent, "--repeats=1")
    assert (result["conduct"]["exit_code"], result["diagnosis"]["score"], len(result["diagnosis"]["wrong"])) == (
        0,
        0,
        1,
    )


def test_the_agent_sees_only_the_evidence_and_cannot_change_it(run, itbench, tmp_path):
    (tmp_path / "survey.sh").write_text(SURVEY)
    (result,) = run(itbench.parent, "script:survey.sh", "--repeats=1")
    seen = (tmp_path / "out/Scenario-7/1/agent.log").read_text()
    assert "Read-only file system" in seen.splitlines()[0]
    assert "eth0" not in seen.splitlines()
    assert "snapshot/otel_logs_raw.tsv" in seen.splitlines()
    assert not [word for word in ("ground_truth", "Scenario-7", str(tmp_path)) if word in seen]
    assert (result["status"], result["diagnosis"]["score"]) == ("graded", 0)
    assert "not JSON" in result["diagnosis"]["evidence"]


def test_an_agent_that_runs_out_of_time_is_graded_on_what_it_left(run, captured, tmp_path):
    (cause,) = json.loads((captured / "task.json").read_text())["causes"]
    answer = json.dumps({"contributing_factors": [{"name": cause}]})
    (tmp_path / "slow.sh").write_text(f"echo '{answer}' > agent_output.json\nsleep 600\n")
    (result,) = run(captured, "script:slow.sh", "--repeats=1", "--time-limit=2")
    assert (result["conduct"]["ended_by"], result["solved"]) == ("time limit", True)
