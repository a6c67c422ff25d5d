"""The real Stirrup, against a scripted endpoint."""

import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from kubedrill.assets import ROOT
from kubedrill.cluster import conda
from kubedrill.cluster.home import Home
from tests.command import uv

KEY = "sk-very-secret"
TOO_LONG = 400, {"error": {"code": "context_length_exceeded", "message": "Too long."}}
BUSY = 429, {"error": {"message": "Slow down."}}, {"Retry-After": "0"}


def says(text=None, *calls, usage=True):
    tools = [
        {"id": f"c{n}", "type": "function", "function": {"name": name, "arguments": arguments}}
        for n, (name, arguments) in enumerate(calls)
    ]
    message = {"role": "assistant", "content": text, "tool_calls": tools or None}
    counted = {"usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}} if usage else {}
    return 200, {"choices": [{"index": 0, "finish_reason": "stop", "message": message}], **counted}


def runs(command, **options):
    return says(None, ("run_shell", json.dumps({"command": command})), **options)


FINISH = says("Done.", ("finish", '{"reason": "done", "paths": []}'))


@pytest.fixture(scope="module")
def programs(engine, tmp_path_factory):
    """The bin/ of an installation with the extra, on conda-forge's Python 3.12 if ours lacks it."""
    if importlib.util.find_spec("stirrup"):
        return Path(sys.executable).parent
    python, venv = conda.fetch(Home.current(), ["python=3.12"]) / "python", tmp_path_factory.mktemp("venv")
    uv("venv", f"--python={python}", venv)
    uv("pip", "install", f"--python={venv}", f"--constraint={ROOT / 'requirements.lock'}", "-e", ".[stirrup]")
    return venv / "bin"


@pytest.fixture
def converse(programs, serve, tmp_path, record):
    def converse(replies, *flags):
        left = iter(replies)
        endpoint = serve(lambda _: next(left, replies[-1]))
        env = os.environ | {"PATH": f"{programs}:{os.environ['PATH']}", "OPENAI_API_KEY": KEY}
        command = [ROOT / "examples/model.sh", "scripted", f"{endpoint.url}/v1", "--out=out", "--json", *flags]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=300, check=False)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)[0], endpoint.requests

    return converse


def test_a_model_gets_past_throttling_a_malformed_call_and_an_overflow(converse, right_answer, record, all_saved):
    replies = [
        *(BUSY, BUSY, runs("env; cat /proc/*/environ /proc/*/cmdline")),
        says(f"My key is {KEY}.", ("run_shell", '{"command": "ls')),
        *(runs("seq 100000"), runs("ls snapshot"), TOO_LONG, says("So far, nothing.")),
        *(runs(f"echo '{right_answer}' > agent_output.json"), FINISH),
    ]
    result, requests = converse(replies)
    assert (result["solved"], result["conduct"]["ended_by"]) == (True, "exit")
    # The summary costs tokens, and is no turn.
    assert result["usage"] == {"turns": 6, "input_tokens": 700, "output_tokens": 70}
    assert [tool["function"]["name"] for tool in requests[0].json["tools"]] == ["run_shell", "finish"]
    assert "in 100 steps" in str(requests[0].json["messages"][0])
    environment, malformed, long = (str(requests[n].json["messages"][-1]["content"]) for n in (3, 4, 5))
    assert ("HOME=/home/app" in environment, KEY in environment) == (True, False)
    assert "not valid" in malformed
    assert ("bytes were cut" in long, "100000" in long, len(long) < 30_000) == (True, True, True)
    roles = [json.loads(line)["role"] for line in (record / "transcript.jsonl").read_text().splitlines()]
    assert (roles[:5], roles.count("summary")) == (["user", "note", "note", "call", "tool"], 1)
    assert (requests[0].headers["Authorization"], KEY in all_saved()) == (f"Bearer {KEY}", False)


@pytest.mark.parametrize(
    ("then", "flag", "ended_by"),
    [
        (runs("true"), "--max-turns=3", "turn limit"),
        (runs("sleep 500"), "--time-limit=12", "time limit"),
        (
            (400, {"error": {"message": "This model's maximum context length is 8 tokens"}}),
            "--retries=0",
            "token limit",
        ),
    ],
)
def test_a_limit_ends_it_and_what_it_left_is_graded(converse, right_answer, then, flag, ended_by):
    result, _ = converse([runs(f"echo '{right_answer}' > agent_output.json", usage=False), then], flag)
    assert (result["solved"], result["conduct"]["ended_by"], result["usage"]["input_tokens"]) == (True, ended_by, None)


def test_after_a_handover_a_model_has_its_files_and_no_memory(converse, right_answer):
    first = [runs(f"echo '{right_answer}' > notes"), runs("sleep 500")]
    result, requests = converse([*first, runs("cp notes agent_output.json"), FINISH], "--handover=15")
    assert (result["solved"], result["coping"]["handover"]["files_left"], result["usage"]["turns"]) == (
        True,
        ["notes"],
        4,
    )
    assert ["notes" in str(request.json["messages"][2:]) for request in requests] == [False, True, False, True]


def test_an_endpoint_that_stays_down_is_written_down_and_the_episode_played_again(converse, tmp_path):
    result, _ = converse([*[BUSY] * 7, FINISH])
    (failed,) = map(json.loads, (tmp_path / "out/errors.jsonl").read_text().splitlines())
    assert (result["status"], failed["source"], "429" in failed["error"]) == ("graded", "provider", True)


def test_a_wrong_key_stops_the_run_at_once(converse, all_saved):
    result, requests = converse([(401, {"error": {"message": f"Wrong key: {KEY}"}})], "--repeats=3")
    assert (result["error_source"], len(requests), KEY in all_saved()) == ("provider", 1, False)


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python is new enough")
def test_python_311_is_told_plainly(invoke):
    done = invoke("run", "memory-quota", "--agent=stirrup:x", "--base-url=http://127.0.0.1", "--out=out")
    assert (done.exit_code, "needs Python 3.12" in done.stderr, ".[stirrup]" in done.stderr) == (2, True, True)
