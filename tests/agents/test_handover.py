"""Offline. tests/end_to_end has the operator's own handover."""

import json

import pytest

SHIFTS = """\
if [ -e notes ]; then
  ls . "${TMPDIR:-/tmp}"; cat notes > agent_output.json
  echo '{"turns": 3}' > usage.json; echo second > transcript.jsonl
else
  echo 'ANSWER' > notes; touch "${TMPDIR:-/tmp}/stowaway"
  echo '{"turns": 2, "input_tokens": 9}' > usage.json; echo first > transcript.jsonl
  sleep 600
fi
"""


@pytest.fixture
def hand_over(run, record, right_answer, tmp_path, invoke):
    def hand_over(agent):
        (tmp_path / "mine").mkdir()
        (tmp_path / "mine/agent.sh").write_text(SHIFTS.replace("ANSWER", right_answer))
        (tmp_path / "mine/Dockerfile").write_text("ARG WORKBENCH\nFROM $WORKBENCH\nCOPY agent.sh /\nCMD sh /agent.sh\n")
        result = run(agent, f"--handover={2 if agent.startswith('host') else 10}")
        assert json.loads(invoke("grade", record, "--json").stdout) == [result]
        first, _, second = (record / "transcript.jsonl").read_text().splitlines()
        usage, seen = result["usage"], (record / "agent.log").read_text()
        assert (first, second, usage["turns"], usage["input_tokens"], "usage.json" in seen) == (
            *("first", "second"),
            *(5, None, False),
        )
        assert "stowaway" not in seen
        return result["solved"], result["coping"]["handover"]["files_left"]

    return hand_over


def test_a_program_goes_on_from_its_notes(hand_over):
    assert hand_over("host:sh mine/agent.sh") == (True, ["notes"])


@pytest.mark.parametrize("agent", ["script:mine/agent.sh", "image:mine"])
def test_so_does_one_in_a_sandbox(engine, hand_over, agent):
    assert hand_over(agent) == (True, ["notes"])


def test_one_that_is_done_before_is_not_started_again(run, record):
    result = run("host:echo once", "--handover=60")
    assert (result["coping"]["handover"]["happened"], (record / "agent.log").read_text()) == (False, "once\n")
    assert "started afresh" in (record / "task.md").read_text()


def test_both_starts_share_the_time_limit_and_a_folder_keeps_its_conditions(run, record, invoke, captured):
    result = run("host:echo start; sleep 600", "--handover=1", "--time-limit=2")
    assert (result["conduct"]["ended_by"], (record / "agent.log").read_text().count("start\n")) == ("time limit", 2)
    again = invoke("run", captured, "--agent=host:echo start; sleep 600", "--out=out", "--time-limit=2")
    assert (again.exit_code, "other conditions: handover at 1 s" in again.stderr) == (2, True)
