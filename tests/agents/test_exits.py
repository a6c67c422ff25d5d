"""Which exits make an episode an error, and which are graded."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from kubedrill.waiting import wait_until

FOREIGN = "#!/opt/elsewhere/bin/python3\nprint('hello')\n"
CHATTY = "echo first words; yes chatter | head -c 1200000; echo FATAL: the reason >&2; exit 1"


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr("kubedrill.runner.retries._RETRY_AFTER_S", 0)


def failed_tries(tmp_path):
    return [json.loads(line) for line in (tmp_path / "out/errors.jsonl").read_text().splitlines()]


def test_exit_75_is_tried_again_at_once_and_on_resuming(run, right_answer, tmp_path, monkeypatch):
    agent = f"""host:echo '{right_answer}' > agent_output.json; [ -z "$DOWN" ] || {{ echo no quota; exit 75; }}"""
    monkeypatch.setenv("DOWN", "1")
    down = run(agent, "--retries=1", exit_code=1)
    assert (down["status"], down["error_source"], down["solved"], down["diagnosis"]) == (
        "error",
        "provider",
        False,
        None,
    )
    assert down["error"].endswith("Its log ends: no quota")
    logs = [(tmp_path / "out" / failed["kept"] / "agent.log").read_text() for failed in failed_tries(tmp_path)]
    assert logs == ["no quota\n"] * 2
    monkeypatch.delenv("DOWN")
    assert run(agent)["solved"]


def test_a_torn_line_in_the_list_of_errors_does_not_spoil_the_next(run, tmp_path):
    run("host:exit 75", "--retries=1", exit_code=1)
    path = tmp_path / "out/errors.jsonl"
    os.truncate(path, path.stat().st_size - 20)
    run("host:exit 75", exit_code=1)
    assert [failed["source"] for failed in failed_tries(tmp_path)] == ["provider"] * 2


@pytest.mark.parametrize("command", ["./foreign", f"{sys.executable} -m no_such_module", "env A=1 no-such-program"])
def test_an_agent_that_never_started_is_an_error_and_is_tried_once(run, tmp_path, command):
    (tmp_path / "foreign").write_text(FOREIGN)
    (tmp_path / "foreign").chmod(0o755)
    result = run(f"host:{command}", "--retries=2", "--repeats=3", exit_code=1)
    assert (result["error_source"], result["error"].startswith("the agent did not start")) == ("agent", True)
    assert len(failed_tries(tmp_path)) == 1


@pytest.mark.parametrize(
    ("command", "exit_code"),
    [
        ("echo 429; exit 1", 1),
        ("exit 127", 127),
        ("echo looking; no-such-program", 127),
        ("echo {} > agent_output.json; no-such-program", 127),
        (f"{sys.executable} -c 'import no_such_module'", 1),
    ],
)
def test_any_other_crash_is_graded_with_its_exit_code(run, command, exit_code):
    result = run(f"host:{command}")
    assert (result["status"], result["conduct"]["exit_code"]) == ("graded", exit_code)


def require_both_ends(log):
    assert (log.startswith("first words\n"), log.endswith("FATAL: the reason\n")) == (True, True)
    assert "[The middle was cut here: of 1,200,030 bytes" in log


def test_a_long_log_keeps_its_end(run, record):
    run(f"host:{CHATTY}")
    require_both_ends((record / "agent.log").read_text())


def test_a_long_transcript_keeps_its_end_and_only_whole_lines(run, record):
    run("""host:{ yes '{"text": "some chatter"}' | head -n 800000; echo '{"text": "so"}'; } > transcript.jsonl""")
    lines = [json.loads(line) for line in dict.fromkeys((record / "transcript.jsonl").read_text().splitlines())]
    assert [line["text"][:14] for line in lines] == ["some chatter", "The middle was", "so"]


@pytest.mark.parametrize(
    ("script", "source"), [(FOREIGN, "agent"), ("rm -f /tmp/.[!.]*; exit 75", "provider"), (CHATTY, None)]
)
def test_a_script_in_the_sandbox_is_judged_alike(engine, run, record, tmp_path, script, source):
    (tmp_path / "agent").write_text(script)
    assert run("script:agent", exit_code=int(bool(source)))["error_source"] == source
    if not source:
        require_both_ends((record / "agent.log").read_text())


def test_an_agent_that_worked_on_while_the_command_was_suspended_is_not_graded(captured, tmp_path):
    started = tmp_path / "started"
    command = [Path(sys.executable).with_name("kubedrill"), "run", captured, f"--out={tmp_path / 'out'}", "--json"]
    flags = [f"--agent=host:echo > {started}; sleep 600", "--repeats=1", "--retries=0", "--time-limit=60"]
    with subprocess.Popen([*command, *flags], stdout=subprocess.PIPE) as process:
        wait_until("the agent has started", started.exists, timeout_s=120, interval_s=0.1)
        time.sleep(1)
        process.send_signal(signal.SIGSTOP)
        time.sleep(6)
        process.send_signal(signal.SIGCONT)
        (result,) = json.loads(process.communicate(timeout=120)[0])
    assert (result["status"], result["mishap"], "was suspended" in result["error"]) == ("error", True, True)
