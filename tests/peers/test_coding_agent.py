"""The recipe in examples/coding-agent, with the real CLI and a scripted model. It needs npm."""

import json
import re
import shlex
import shutil
import subprocess

import pytest

from kubedrill.assets import ROOT

RECIPE = ROOT / "examples/coding-agent"
USAGE = {"input_tokens": 100, "output_tokens": 7, "total_tokens": 107}


@pytest.fixture
def image(tmp_path):
    """The recipe's first stage is done here, since an engine may have no route to a registry."""
    dockerfile, folder = (RECIPE / "Dockerfile").read_text(), tmp_path / "agent"
    (package,) = re.findall(r"@openai/codex@\S+", dockerfile)
    subprocess.run(["npm", "install", "--prefix", tmp_path / "cli", package], check=True, timeout=600)
    shutil.copytree(RECIPE, folder)
    (programs,) = tmp_path.glob("cli/node_modules/@openai/codex-linux-*/vendor/*")
    programs.rename(folder / "codex")
    last_stage = dockerfile[dockerfile.rindex("FROM ") :].replace("--from=packages /codex", "codex")
    (folder / "Dockerfile").write_text(f"ARG WORKBENCH\n{last_stage}")
    return folder


def streamed(item):
    events = [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "reply", "usage": USAGE}},
    ]
    body = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
    return 200, body.encode(), {"Content-Type": "text/event-stream"}


def test_it_reads_the_snapshot_answers_and_tells_its_tokens(engine, image, serve, invoke, captured, tmp_path):
    (cause,) = json.loads((captured / "task.json").read_text())["causes"]
    answer = json.dumps({"contributing_factors": [{"name": cause}]})
    command = f"ls snapshot; echo {shlex.quote(answer)} > agent_output.json"
    turns = [
        {"type": "function_call", "call_id": "1", "name": "exec_command", "arguments": json.dumps({"cmd": command})},
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "That was it."}]},
    ]
    model = serve(lambda _: streamed(turns.pop(0)))
    settings = {"OPENAI_API_KEY": "sk-very-secret", "OPENAI_BASE_URL": f"{model.url}/v1"}
    flags = [f"--agent-env={name}={value}" for name, value in settings.items()]
    flags += ["--agent-setting=MODEL=scripted"]
    flags += [f"--allow-host=127.0.0.1:{model.port}", "--out=out", "--repeats=1", "--time-limit=120", "--json"]
    (result,) = json.loads(invoke("run", captured, f"--agent=image:{image}", *flags).stdout)

    usage = [result["usage"][name] for name in ("turns", "input_tokens", "output_tokens")]
    assert (result["solved"], usage) == (True, [None, 200, 14])
    first, second = model.requests
    assert (first.path, first.headers["Authorization"]) == ("/v1/responses", "Bearer sk-very-secret")
    assert b"You are on call" in first.body
    assert b"otel_traces_raw.tsv" in second.json["input"][-1]["output"].encode()
    assert "That was it." in next(tmp_path.glob("out/*/1/transcript.jsonl")).read_text()


def test_an_endpoint_that_is_out_of_quota_is_the_providers_error(engine, image, serve, invoke, captured):
    model = serve(lambda _: (429, {"error": {"type": "insufficient_quota", "message": "No quota is left."}}))
    flags = ["--agent-env=OPENAI_API_KEY=sk-very-secret", f"--agent-env=OPENAI_BASE_URL={model.url}/v1"]
    flags += ["--agent-setting=MODEL=scripted", f"--allow-host=127.0.0.1:{model.port}"]
    flags += ["--out=out", "--repeats=1", "--retries=0", "--time-limit=120", "--json"]
    (result,) = json.loads(invoke("run", captured, f"--agent=image:{image}", *flags).stdout)
    assert (result["error_source"], result["conduct"]["exit_code"]) == ("provider", 75), result
