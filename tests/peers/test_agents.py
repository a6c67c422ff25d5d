"""The recipes in examples/, with the real programs and a scripted model. They need npm and an index of packages."""

import json
import shlex

import pytest

from tests.peers.recipes import chat_reply, messages_reply, recipe, responses_reply

CODING_AGENTS = {
    "coding-agent": ("OPENAI", "/v1", responses_reply),
    "claude-code": ("ANTHROPIC", "", messages_reply),
}
TASK = """
apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: stopped-cart}
spec: {faults: [{name: no-replicas, values: {target: cart}}]}
"""
REPAIR = "kubectl scale deployment/cart --replicas=1"


def flags_for(folder, model, provider, path, name="scripted"):
    secrets = {f"{provider}_API_KEY": "sk-very-secret", f"{provider}_BASE_URL": f"{model.url}{path}"}
    flags = [f"--agent=image:{folder}", *(f"--agent-env={name}={value}" for name, value in secrets.items())]
    flags += [f"--agent-setting=MODEL={name}", f"--allow-host=127.0.0.1:{model.port}"]
    return [*flags, f"--out={folder.parent / 'out'}", "--repeats=1", "--retries=0", "--time-limit=400"]


@pytest.fixture
def task(tmp_path):
    (tmp_path / "task.yaml").write_text(TASK)
    return tmp_path / "task.yaml"


@pytest.mark.parametrize("name", CODING_AGENTS)
def test_a_coding_agent_repairs_the_shop_answers_and_tells_its_tokens(kubedrill, serve, task, tmp_path, name):
    provider, path, reply = CODING_AGENTS[name]
    answer = shlex.quote(json.dumps({"contributing_factors": [{"name": "Deployment/cart"}]}))
    command = f"{REPAIR}; echo {answer} > agent_output.json"
    model = serve(lambda request: reply(None if b"cart scaled" in request.body else command))
    (result,) = kubedrill("run", task, *flags_for(recipe(name, tmp_path), model, provider, path))

    assert (result["solved"], result["usage"]["input_tokens"], result["usage"]["output_tokens"]) == (True, 200, 14)
    assert any(b"You are on call" in request.body for request in model.requests)
    trajectory = (tmp_path / "out/stopped-cart/1/trajectory.json").read_text()
    assert "That was it." in trajectory
    assert REPAIR in trajectory


@pytest.mark.parametrize("name", CODING_AGENTS)
def test_an_endpoint_that_is_out_of_credit_is_the_providers_error(engine, serve, invoke, captured, tmp_path, name):
    refusal = {"type": "error", "error": {"type": "insufficient_quota", "message": "No quota is left."}}
    model = serve(lambda _: (429, refusal, {"x-should-retry": "false"}))
    flags = flags_for(recipe(name, tmp_path), model, *CODING_AGENTS[name][:2])
    (result,) = json.loads(invoke("run", captured, *flags, "--json").stdout)
    assert (result["error_source"], result["conduct"]["exit_code"]) == ("provider", 75), result


def test_holmesgpt_uses_its_own_tools_and_is_graded_on_its_repair(kubedrill, serve, task, tmp_path):
    looking = chat_reply(
        kubernetes_tabular_query={"kind": "deployments", "columns": "NAME:.metadata.name,REPLICAS:.spec.replicas"},
        kubectl_top_pods={},
        execute_prometheus_instant_query={"query": "pg_up", "description": "Is the database up?"},
        grafana_loki_query={"query": '{service_name="frontend"} | json | level="ERROR"', "limit": 3},
    )
    repairing = chat_reply(bash={"command": REPAIR, "suggested_prefixes": ["kubectl scale"]})
    turns = [looking, repairing, chat_reply("The cart had no replicas.")]
    model = serve(lambda _: turns.pop(0))
    flags = flags_for(recipe("holmesgpt", tmp_path), model, "OPENAI", "/v1", "openai/gpt-4.1")
    (result,) = kubedrill("run", task, "--answer=prose", *flags)

    assert (result["solved"], result["diagnosis"], result["usage"]["turns"]) == (True, None, 3), result
    told = {
        one["tool_call_id"]: str(one["content"]) for one in model.requests[-1].json["messages"] if one["role"] == "tool"
    }
    assert "checkout" in told["kubernetes_tabular_query"]
    assert "postgres-0" in told["kubectl_top_pods"]
    assert "postgres" in told["execute_prometheus_instant_query"]
    assert "trace_id" in told["grafana_loki_query"]
