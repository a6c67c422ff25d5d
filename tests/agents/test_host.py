import json
import sys

import psutil
import pytest

from kubedrill.agents.command_line import CommandLine
from kubedrill.assets import ROOT
from kubedrill.errors import InputError

KEY = 'sk-"very"/secret'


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
    assert result["usage"] == {"turns": None, "input_tokens": None, "output_tokens": None}
    assert ("usage.json was left out" in (record / "agent.log").read_text()) == bool(usage)


def test_the_time_limit_ends_it_with_its_children_and_what_it_left_is_graded(run, record, right_answer):
    result = run(f"host:echo '{right_answer}' > agent_output.json; sleep 600 & echo $!; yes", "--time-limit=2")
    assert (result["conduct"]["ended_by"], result["solved"]) == ("time limit", True)
    log = (record / "agent.log").read_text()
    assert len(log) == 1024 * 1024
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
    ],
)
def test_a_command_that_cannot_start_is_refused(tmp_path, monkeypatch, given, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "windows").write_bytes(b"#!/bin/sh\r\ntrue\r\n")
    (tmp_path / "windows").chmod(0o755)
    with pytest.raises(InputError, match=message):
        CommandLine.parse(given, {})


def test_a_script_is_known_by_its_text_whatever_its_name_and_interpreter(tmp_path):
    def sources(text):
        (tmp_path / "agent").write_text(text)
        return CommandLine.parse(f"sh {tmp_path / 'agent'}", {}).sources

    assert sources("#!/here/sh\none") == sources("#!/there/sh\none") != sources("#!/here/sh\ntwo")


def test_a_module_is_found_where_the_command_was_given(run, tmp_path, right_answer):
    (tmp_path / "mine.py").write_text(f"open('agent_output.json', 'w').write({right_answer!r})")
    assert run(f"host:{sys.executable} -m mine")["solved"]


def test_a_setting_is_passed_on_and_names_the_agent(run, record):
    result = run("host:printenv MODEL", "--agent-setting=MODEL=a-large-one")
    assert (record / "agent.log").read_text() == "a-large-one\n"
    assert result["agent"] == "host:printenv MODEL MODEL=a-large-one"
