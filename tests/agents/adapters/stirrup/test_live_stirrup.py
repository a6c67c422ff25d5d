"""Whole episodes in a sandbox, with the real Stirrup and the providers' stand-ins."""

import json
import os
import subprocess
import sys

import pytest

from kubedrill.assets import ROOT
from tests.agents.adapters.stirrup.providers import (
    FINISH,
    KEY,
    TOO_LONG,
    Anthropic,
    Chat,
    Gemini,
    OpenAi,
    Turn,
    Vllm,
    runs,
)

BUSY = 429, {"error": {"message": "Slow down."}}, {"Retry-After": "0"}


@pytest.fixture
def play(engine, with_stirrup, tmp_path):
    def play(provider, endpoint, *flags):
        env = os.environ | {"PATH": f"{with_stirrup}:{os.environ['PATH']}", "OPENAI_API_KEY": KEY}
        command = [ROOT / "examples/model.sh", provider.model, endpoint.url + provider.base, f"--api={provider.api}"]
        command += ["--out=out", "--json", *flags]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=300, check=False)

    return play


@pytest.fixture
def converse(play, serve):
    def converse(provider, *flags):
        done = play(provider, serve(provider), *flags)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)[0], provider.bodies

    return converse


@pytest.mark.parametrize("kind", [OpenAi, Gemini, Anthropic])
def test_a_reasoning_model_solves_a_task(converse, right_answer, kind):
    provider = kind(runs("ls snapshot"), runs(f"echo '{right_answer}' > agent_output.json"), FINISH)
    result, _ = converse(provider, "--reasoning-effort=high")
    assert (result["solved"], result["usage"]["reasoning_tokens"], provider.refused) == (True, 60, [])


def test_a_run_resumes_only_at_the_same_address_and_a_finished_one_sends_nothing(play, serve):
    provider = Chat(FINISH)
    first, second = serve(provider), serve(provider)
    assert play(provider, first).returncode == 0
    first.requests.clear()
    again, elsewhere = play(provider, first), play(provider, second, "--repeats=2")
    assert (again.returncode, elsewhere.returncode, "another agent" in elsewhere.stderr) == (0, 2, True)
    assert (first.requests, second.requests) == ([], [])


def test_a_model_gets_past_throttling_a_malformed_call_and_an_overflow(converse, right_answer, record, all_saved):
    replies = [
        *(BUSY, BUSY, runs("env; cat /proc/*/environ /proc/*/cmdline")),
        Turn(f"My key is {KEY}.", (("run_shell", '{"command": "ls'),)),
        *(runs("seq 100000"), runs("ls snapshot"), TOO_LONG, Turn("So far, nothing.")),
        *(runs(f"echo '{right_answer}' > agent_output.json"), FINISH),
    ]
    result, requests = converse(Vllm(*replies, thought=None))
    assert (result["solved"], result["conduct"]["ended_by"]) == (True, "exit")
    # The summary costs tokens, and is no turn.
    assert [result["usage"][name] for name in ("turns", "input_tokens", "output_tokens")] == [6, 700, 210]
    assert [tool["function"]["name"] for tool in requests[0]["tools"]] == ["run_shell", "finish"]
    assert "in 100 steps" in str(requests[0]["messages"][0])
    environment, malformed, long = (str(requests[n]["messages"][-1]["content"]) for n in (3, 4, 5))
    assert ("HOME=/home/app" in environment, KEY in environment) == (True, False)
    assert "not valid" in malformed
    assert ("bytes were cut" in long, "100000" in long, len(long) < 30_000) == (True, True, True)
    roles = [json.loads(line)["role"] for line in (record / "transcript.jsonl").read_text().splitlines()]
    assert (roles[:5], roles.count("summary")) == (["user", "note", "note", "call", "tool"], 1)
    assert KEY not in all_saved()


@pytest.mark.parametrize(
    ("then", "flag", "ended_by"),
    [
        (runs("true"), "--max-turns=3", "turn limit"),
        (runs("sleep 500"), "--time-limit=12", "time limit"),
        (TOO_LONG, "--retries=0", "token limit"),
    ],
)
def test_a_limit_ends_it_and_what_it_left_is_graded(converse, right_answer, then, flag, ended_by):
    result, _ = converse(Chat(runs(f"echo '{right_answer}' > agent_output.json"), then), flag)
    assert (result["solved"], result["conduct"]["ended_by"]) == (True, ended_by)


def test_after_a_handover_a_model_has_its_files_and_no_memory(converse, right_answer):
    first = [runs(f"echo '{right_answer}' > notes"), runs("sleep 500")]
    result, requests = converse(Chat(*first, runs("cp notes agent_output.json"), FINISH), "--handover=15")
    assert (result["solved"], result["coping"]["handover"]["files_left"], result["usage"]["turns"]) == (
        True,
        ["notes"],
        4,
    )
    assert ["notes" in str(request["messages"][2:]) for request in requests] == [False, True, False, True]


def test_an_endpoint_that_stays_down_is_written_down_and_the_episode_played_again(converse, tmp_path):
    result, _ = converse(Chat(*[BUSY] * 7, FINISH))
    (failed,) = map(json.loads, (tmp_path / "out/errors.jsonl").read_text().splitlines())
    assert (result["status"], failed["source"], "429" in failed["error"]) == ("graded", "provider", True)


def test_a_key_that_is_revoked_stops_the_run_at_once(converse, all_saved):
    result, requests = converse(Chat((401, {"error": {"message": f"Wrong key: {KEY}"}})), "--repeats=3")
    assert (result["error_source"], len(requests), KEY in all_saved()) == ("provider", 1, False)


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python is new enough")
def test_python_311_is_told_plainly(invoke):
    done = invoke("run", "memory-quota", "--agent=stirrup:x", "--base-url=http://127.0.0.1", "--out=out")
    assert (done.exit_code, "needs Python 3.12" in done.stderr, ".[stirrup]" in done.stderr) == (2, True, True)
