"""Bad input ends with exit code 2 and its cause, before any cluster is started for it."""

import json
import subprocess
import sys
from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from kubedrill.cli import main


@pytest.fixture
def invoke(tmp_path, monkeypatch):
    monkeypatch.setenv("KUBEDRILL_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    (tmp_path / "dangling").symlink_to("nowhere")
    (tmp_path / "binary").write_bytes(b"\xff\xfe\xfa")
    (tmp_path / "used/memory-quota/1").mkdir(parents=True)
    (tmp_path / "used/memory-quota/1/notes.txt").write_text("mine")
    (tmp_path / "results").mkdir()
    (tmp_path / "results/result.json").write_text("{}")
    yield lambda line: CliRunner().invoke(main, line.split())
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run memory-qouta --agent idle --out out", "did you mean 'memory-quota'?"),
        ("run empty --agent idle --out out", "empty holds no Fault or Scenario"),
        ("run memory-quota --agent triag --out out", "did you mean 'triage'?"),
        ("run memory-quota --agent script:none.sh --out out", "cannot read the script none.sh"),
        ("run memory-quota --agent script:~no-such-user/a.sh --out out", "cannot read the script ~no-such-user/a.sh"),
        ("run memory-quota --agent script:binary --out out", "not text in UTF-8"),
        ("run memory-quota --agent idle --out used", "holds something other than a result"),
        ("run memory-quota --agent idle --out binary/out", "cannot write to binary/out"),
        ("run memory-quota --agent idle --out out --shard 0/2", "I from 1 to N"),
        ("run memory-quota --agent idle --out out --agent-env HOME", "only for image: and host: agents"),
        ("run memory-quota --agent host: --out out", "name the agent after host:"),
        ("run memory-quota --agent host:no-such-program --out out", "no program 'no-such-program'"),
        ("run memory-quota --agent host:./binary --out out", "is not executable"),
        ("run memory-quota --agent host:'open --out out", "the shell cannot read"),
        ("run memory-quota --agent host:true --agent-env NOT_SET_HERE --out out", "not set: NOT_SET_HERE"),
        ("run memory-quota --agent image:x --allow-host *.example.com --out out", "a name or an IPv4 address"),
        ("run memory-quota --agent service:localhost:80 --out out", "with its http://"),
        ("run memory-quota --agent service:http://127.0.0.1 --listen 0.0.0.0 --out out", "address of this machine"),
        ("run memory-quota --agent idle --otlp-header a=b --out out", "but no --otlp-endpoint"),
        ("run memory-quota --agent idle --remote-write http://x --remote-write-header a --out out", "NAME=VALUE"),
        ("run memory-quota --agent host:\udcff --out out", "a byte that is not UTF-8"),
        ("run memory-quota --agent host:true --agent-setting A=\udcff --out out", "A holds a byte that is not UTF-8"),
        ("run memory-quota --agent idle --out dangling/out", "dangling is a link to nowhere, which is missing"),
        pytest.param(f"validate {'x' * 300}", "File name too long", id="long-file"),
        pytest.param(f"generate --seed a --count 1 --out {'x' * 300}", "File name too long", id="long-out"),
        ("mcp memory-qouta", "did you mean 'memory-quota'?"),
        ("mcp --incident empty", "has no task.md"),
        ("mcp", "no incident is open"),
        ("mcp --time-limit 60", "are for a SCENARIO"),
        ("report empty", "there is no result in empty"),
        ("report results", "there is no result in results"),
        ("compare empty empty", "there is no result in empty"),
        ("certify false-alarm", "is not a Fault"),
        ("certify memory-quota --only fix-raise-qouta", "did you mean 'fix-raise-quota'?"),
        ("certify memory-quota --keep", "--keep needs --only"),
        ("new fault My_Fault", "lower-case letters"),
        ("new fault fine --out binary/below", "cannot write binary"),
        ("validate none.yaml", "none.yaml: cannot read it"),
        ("validate empty", "it holds no Fault or Scenario"),
        ("export chaostoolkit false-alarm", "no fault to export"),
        ("export chaostoolkit low-rate-limit", "cannot raise the load"),
        ("export harbor memory-quota --out out", "holds no captured task"),
        ("run results --agent idle --out out", "holds a result and not a task"),
        ("capture memory-quota --out used", "holds something other than a captured task"),
        ("submit", "no incident is open"),
        ("grade empty", "there is no record in empty"),
    ],
)
def test_bad_input(invoke, line, message):
    result = invoke(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_user_with_no_home_is_told_what_to_set(invoke, monkeypatch):
    for name in ("KUBEDRILL_HOME", "HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("pwd.getpwuid", Mock(side_effect=KeyError))
    assert "set KUBEDRILL_HOME" in invoke("run sample --agent host:true --out out").stderr


@pytest.mark.parametrize("text", ["", "{", "contexts: []"])
def test_a_kubeconfig_that_was_spoilt_is_named(invoke, tmp_path, text):
    (tmp_path / "empty/task.md").write_text("Look.")
    (tmp_path / "empty/kubeconfig").write_text(text)
    assert "kubeconfig names no namespace" in invoke("mcp --incident empty").stderr


def test_list_prints_only_json(invoke):
    rows = {row["name"]: row for row in json.loads(invoke("list --json").stdout)}
    assert (rows["connection-hog"]["family"], rows["connection-hog"]["deep"]) == ("pool", True)
    assert (rows["missing-image"]["family"], rows["missing-image"]["deep"]) == ("rollout", False)


def test_help_loads_no_slow_library():
    script = "import sys, kubedrill.cli; print(sorted({'kubernetes', 'kopf', 'pydantic'} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True, timeout=60) == "[]\n"
