import json
import sys
from pathlib import Path

import psutil
import pytest

from kubedrill.agents.adapters.host.command_line import CommandLine
from kubedrill.assets import ROOT
from kubedrill.errors import InputError

KEY = 'sk-"very"/secret'
FULL = Path("/dev/full")


def test_the_example_is_graded_and_marked_as_not_sandboxed(run):
    result = run(f"host:{sys.executable} {ROOT / 'examples/host_agent.py'}")
    assert result["diagnosis"]["wrong"] == ["shop-fcad5aa7/Deployment/shop-products"]
    assert (result["usage"]["turns"], result["provenance"]["sandboxed"]) == (1, False)


def test_it_works_in_a_folder_that_holds_the_evidence_and_does_not_name_the_task(run, record, right_answer):
    assert run(f"host:pwd; ls . snapshot; echo '{right_answer}' > agent_output.json")["solved"]
    seen = (record / "agent.log").read_text()
    assert {"task.md", "topology.json"} <= set(seen.split())
    assert not [word for word in ("blocked-ingress", "ground_truth", record.parent.name) if word in seen]


@pytest.mark.parametrize("usage", ["", "not JSON", '{"turns": -1}', "[3]"])
def test_usage_that_is_missing_or_unreadable_is_unknown(run, record, usage):
    result = run(f"host:echo '{usage}' > usage.json" if usage else "host:true")
    assert set(result["usage"].values()) == {None}
    assert ("usage.json was left out" in (record / "agent.log").read_text()) == bool(usage)


def test_the_time_limit_ends_it_with_its_children_and_what_it_left_is_graded(run, record, right_answer):
    result = run(f"host:echo '{right_answer}' > agent_output.json; sleep 600 & echo $!; yes", "--time-limit=2")
    assert (result["conduct"]["ended_by"], result["solved"]) == ("time limit", True)
    log = (record / "agent.log").read_text()
    assert len(log) == pytest.approx(1024 * 1024, abs=200)
    child = int(log.split()[0])
    assert not psutil.pid_exists(child) or psutil.Process(child).status() == psutil.STATUS_ZOMBIE


def test_a_secret_reaches_the_agent_and_not_the_record(run, record, all_saved, monkeypatch, tmp_path):
    monkeypatch.setenv("KEY", KEY)
    (tmp_path / "leak.py").write_text(
        "import base64, json, os\n"
        "key = os.environ['KEY']\n"
        "print(len(key), key, base64.b64encode(key.encode()).decode())\n"
        "open('transcript.jsonl', 'w').write(json.dumps({'text': key}))\n"
        "open('agent_output.json', 'w').write(json.dumps({'contributing_factors': [{'name': key}]}))\n"
    )
    result = run(f"host:{sys.executable} leak.py", "--agent-env=KEY")
    assert (record / "agent.log").read_text().startswith(f"{len(KEY)} [hidden] [hidden]")
    assert json.loads((record / "transcript.jsonl").read_text()) == {"text": "[hidden]"}
    assert (result["diagnosis"]["wrong"], result["provenance"]["options"]["agent_env"]) == (["[hidden]"], ["KEY"])
    assert "/secret" not in all_saved()


def test_a_setting_that_the_right_answer_holds_does_not_spoil_it(run, right_answer):
    assert run(f"host:echo '{right_answer}' > agent_output.json", "--agent-env=LOOK_AT=NetworkPolicy")["solved"]


@pytest.mark.parametrize(
    ("given", "command"),
    [
        ("sh 'my agent.sh' --fast", "sh '{here}/my agent.sh' --fast"),
        ("cat task.md notes>notes", "cat task.md {here}/notes>notes"),
        ("echo 'see notes' | cat", "echo 'see notes' | cat"),
    ],
)
def test_files_are_found_from_where_the_command_was_given(tmp_path, monkeypatch, given, command):
    monkeypatch.chdir(tmp_path)
    for name in ("my agent.sh", "task.md", "notes"):
        (tmp_path / name).touch()
    assert CommandLine.parse(given, {}).command == command.format(here=tmp_path)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("pyhton agent.py", "no program 'pyhton'"),
        ("sh agnet.sh --fast", "no script 'agnet.sh'"),
        ("./windows", "Windows line end"),
        ("sh crlf.sh", "save it with LF"),
    ],
)
def test_a_command_that_cannot_start_is_refused(tmp_path, monkeypatch, given, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "windows").write_bytes(b"#!/bin/sh\r\ntrue\r\n")
    (tmp_path / "windows").chmod(0o755)
    (tmp_path / "crlf.sh").write_bytes(b"echo {} > agent_output.json\r\n")
    with pytest.raises(InputError, match=message):
        CommandLine.parse(given, {})


def test_a_script_is_known_by_its_text_whatever_its_name_and_interpreter(tmp_path):
    def sources(text):
        (tmp_path / "agent").write_text(text)
        return CommandLine.parse(f"sh {tmp_path / 'agent'}", {}).sources.digests

    assert sources("#!/here/sh\none") == sources("#!/there/sh\none") != sources("#!/here/sh\ntwo")


def test_a_module_is_found_where_the_command_was_given(run, tmp_path, right_answer):
    (tmp_path / "mine.py").write_text(f"open('agent_output.json', 'w').write({right_answer!r})")
    assert run(f"host:{sys.executable} -m mine")["solved"]


def test_a_setting_is_passed_on_and_names_the_agent(run, record):
    result = run("host:printenv MODEL", "--agent-setting=MODEL=a-large-one")
    assert (record / "agent.log").read_text() == "a-large-one\n"
    assert result["agent"] == "host:printenv MODEL MODEL=a-large-one"


def test_usage_in_openais_words_is_read_and_a_slip_is_noted(run, record):
    result = run("""host:echo '{"prompt_tokens": 7, "completion_tokens": 2, "turn": 1}' > usage.json""")
    assert [result["usage"][name] for name in ("input_tokens", "output_tokens", "turns")] == [7, 2, None]
    assert "left out: turn]" in (record / "agent.log").read_text()


def test_it_inherits_the_settings_that_it_reads_and_no_key_or_kubeconfig(invoke, captured, record, monkeypatch):
    users = {"MY_TOKEN": "t0ps3cret", "ODDLY_NAMED": "0th3rs3cret", "DSN": "postgres://me:passw0rd@localhost/db"}
    users |= {"KUBECONFIG": "/production", "LOGS_URL": "/production", "SSH_AUTH_SOCK": "/production"}
    for name, value in (users | {"STYLE": "terse", "OPENAI_BASE_URL": "http://localhost/v1"}).items():
        monkeypatch.setenv(name, value)
    agent = "host:env # MY_TOKEN DSN KUBECONFIG LOGS_URL SSH_AUTH_SOCK STYLE"
    said = invoke("run", captured, f"--agent={agent}", "--out=out", "--repeats=1").stderr
    seen = dict(line.partition("=")[::2] for line in (record / "agent.log").read_text().splitlines())
    assert {name: seen[name] for name in users if name in seen} == {"KUBECONFIG": "/dev/null"}
    assert (seen["STYLE"], seen["OPENAI_BASE_URL"]) == ("terse", "http://localhost/v1")
    assert "MY_TOKEN" in said.partition("does not inherit")[2].partition("--agent-env")[0]


def test_a_key_of_the_users_that_it_finds_by_itself_is_hidden(run, record, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "t0ps3cret")
    (tmp_path / "dotenv").write_text("t0ps3cret")
    run("host:cat dotenv")
    assert (record / "agent.log").read_text() == "[hidden]"


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        ("TOKEN=t0ps3cret printenv TOKEN", ()),
        ("echo --api-key t0ps3cret", ()),
        ("echo 'Authorization: Bearer t0ps3cret'", ()),
        ("echo https://me:t0ps3cret@localhost/v1", ()),
        ("echo sk-t0ps3cret-of-a-provider", ()),
        ("printenv API_KEY", ("--agent-setting=API_KEY=t0ps3cret",)),
    ],
)
def test_a_key_that_is_typed_in_the_command_reaches_no_name_log_or_report(run, invoke, all_saved, command, flags):
    assert "[hidden]" in run(f"host:{command}", *flags)["agent"]
    assert invoke("report", "out").exit_code == 0
    assert "t0ps3cret" not in all_saved()


def test_no_episode_reads_what_another_wrote_to_a_file_that_the_command_names(invoke, captured, record, tmp_path):
    (tmp_path / "agent.sh").write_text('cat "$1" "${1%/*}/beside"; echo learnt >> "$1"')
    (tmp_path / "notes.md").write_text("given\n")
    (tmp_path / "beside").write_text("beside\n")
    invoke("run", captured, "--agent=host:sh agent.sh notes.md", "--out=out", "--repeats=2")
    assert (record.with_name("2") / "agent.log").read_text() == "given\nbeside\n"
    assert (tmp_path / "notes.md").read_text() == "given\n"


@pytest.mark.skipif(not FULL.exists(), reason="only Linux has /dev/full")
def test_a_disk_that_is_full_when_it_ends_stops_the_run_and_grades_nothing(invoke, captured, record, monkeypatch):
    # Every write to /dev/full fails as it does on a full disk.
    monkeypatch.setattr("kubedrill.agents.adapters.host.scratch.tempfile.TemporaryFile", lambda **_: FULL.open("wb"))
    done = invoke("run", captured, "--agent=host:touch agent_output.json", "--out=out")
    assert (done.exit_code, "Free some space" in done.stderr, record.exists()) == (1, True, False)
