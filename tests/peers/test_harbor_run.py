"""The real `harbor run` on live episodes. PEERS_PYTHON must have kubedrill installed beside Harbor."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest

from kubedrill.record.folder import RecordFolder
from tests.peers.recipes import chat_reply, messages_reply, recipe
from tests.peers.test_agents import REPAIR, TASK


@pytest.fixture
def harbor_run(cluster, invoke, tmp_path):
    """Runs the command that the export prints, with more flags, and returns each trial's result."""
    (tmp_path / "task.yaml").write_text(TASK)
    said = invoke("export", "harbor", "task.yaml", "--live", "--out=tasks", "--time-limit=300").stdout
    _, *arguments = shlex.split(said.partition("To try them: ")[2])
    env = os.environ | {"HARBOR_TELEMETRY": "off", "LITELLM_LOCAL_MODEL_COST_MAP": "True", "OPENAI_API_KEY": "made-up"}

    def run(*flags):
        command = [Path(os.environ["PEERS_PYTHON"]).with_name("harbor"), *arguments, "--job-name=job", *flags]
        subprocess.run(command, env=env, stdin=subprocess.DEVNULL, timeout=800, check=True)
        return [json.loads(path.read_text()) for path in tmp_path.glob("jobs/job/*/result.json")]

    return run


def test_two_trials_share_the_cluster_and_the_oracle_solves_both(harbor_run, tmp_path):
    trials = harbor_run("--n-attempts=2", "--n-concurrent=2")
    assert [trial["exception_info"] for trial in trials] == [None, None]
    results = [RecordFolder(tmp_path / f"jobs/job-episodes/stopped-cart/{number}").read_result() for number in (1, 2)]
    assert [(result.agent, result.solved) for result in results] == [("harbor:oracle", True)] * 2
    assert {trial["verifier_result"]["rewards"]["reward"] for trial in trials} == {one.reward for one in results}


def test_terminus_gets_credit_for_a_repair_with_no_diagnosis(harbor_run, serve):
    def answer(request):
        keys = [] if b"cart scaled" in request.body else [{"keystrokes": f"{REPAIR}\n", "duration": 8}]
        return chat_reply(json.dumps({"analysis": "", "plan": "", "commands": keys, "task_complete": not keys}))

    settings = [f"api_base={serve(answer).url}/v1", "record_terminal_session=false"]
    (trial,) = harbor_run("--agent=terminus-2", "--model=openai/gpt-4.1", *(f"--agent-kwarg={one}" for one in settings))
    assert trial["exception_info"] is None
    assert 0 < trial["verifier_result"]["rewards"]["reward"] < 0.5


def test_harbors_own_claude_code_plays_in_an_image_that_has_it(harbor_run, serve, tmp_path):
    model = serve(lambda request: messages_reply(None if b"cart scaled" in request.body else REPAIR))
    settings = [f"image={recipe('claude-code', tmp_path)}", f"hosts=127.0.0.1:{model.port}"]
    variables = ["ANTHROPIC_API_KEY=made-up", f"ANTHROPIC_BASE_URL={model.url}"]
    flags = [*(f"--environment-kwarg={one}" for one in settings), *(f"--agent-env={one}" for one in variables)]
    (trial,) = harbor_run("--agent=claude-code", "--model=anthropic/scripted", *flags)
    assert trial["exception_info"] is None
    assert trial["agent_result"]["n_output_tokens"] == 14
    assert 0 < trial["verifier_result"]["rewards"]["reward"] < 0.5
