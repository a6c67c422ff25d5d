"""Each way in reaches the open incident through its gateway. None of them changes the shop."""

import asyncio
import json
import os
import sys
import threading
from contextlib import nullcontext
from pathlib import Path

import pytest
import requests
import yaml
from mcp import Client, StdioServerParameters

from kubedrill.agents.protocol import Page
from kubedrill.agents.selection import AgentFlags, choose_agent
from kubedrill.agents.support.access import GatewayAccess
from kubedrill.agents.support.clock import Clock
from kubedrill.kube.kubectl import Kubectl

SURVEY = """\
set -e
kubectl exec statefulset/postgres -- echo inside
kubectl auth can-i list secrets --all-namespaces || true
curl -fsS -m 30 "$PROMETHEUS_URL/api/v1/query?query=vector(7)" | grep -o '"7"'
echo "$KUBECONFIG" | grep -o kubeconfig
"""


@pytest.fixture
def respond(cluster, incident, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    access = GatewayAccess(cluster.kubectl, incident.names)
    page = Page("task", Clock(120, threading.Event()), lambda: nullcontext(access.workbench), access)
    return lambda agent, **flags: choose_agent(agent, AgentFlags(**flags), live=True)(print).respond(page)


@pytest.mark.parametrize("agent", ["host:sh agent.sh", "image:."])
def test_a_program_has_the_agents_rights_and_no_more(respond, tmp_path, agent):
    (tmp_path / "agent.sh").write_text(SURVEY)
    (tmp_path / "Dockerfile").write_text('ARG WORKBENCH\nFROM $WORKBENCH\nCOPY agent.sh /\nCMD ["sh", "/agent.sh"]\n')
    ending = respond(agent)
    assert (ending.exit_code, ending.log.split()[-4:]) == (0, ["inside", "no", '"7"', "kubeconfig"]), ending.log


def test_a_service_is_paged_by_alertmanager_and_its_access_ends(respond, serve, cluster, incident, tmp_path):
    seen = {}

    def product(request):
        episode = service.requests[0].json
        if request.path == "/alerts" and not seen:
            (tmp_path / "config").write_text(episode["kubeconfig"])
            kubectl = Kubectl(cluster.kubectl.program, ("--kubeconfig=config", "--cache-dir=cache"))
            seen["services"] = kubectl.run("get", "services")
            headers = {"Authorization": f"Bearer {episode['token']}"}
            query = f"{episode['endpoints']['PROMETHEUS_URL']}/api/v1/query?query=up"
            bare = query.replace(f"on-call:{episode['token']}@", "")
            seen["statuses"] = [requests.get(url, timeout=30).status_code for url in (query, bare)]
            requests.post(f"{episode['reply_url']}/agent_output.json", '{"entities": []}', headers=headers, timeout=30)
        return 200, {}

    service = serve(product)
    address = "127.0.0.2" if sys.platform == "linux" else "127.0.0.1"
    assert respond(f"service:{service.url}", listen=address).ended_by == "submission"
    opened, *pages, ended = service.requests
    assert ("frontend" in seen["services"], ended.path) == (True, f"/episodes/{incident.names.shop}/end")
    assert seen["statuses"] == [200, 200 if address == "127.0.0.1" else 401]
    assert address in yaml.safe_load(opened.json["kubeconfig"])["clusters"][0]["cluster"]["server"]
    page = next(page for page in pages if page.json["groupLabels"]["alertname"] == "ErrorBudgetBurn")
    assert (page.json["version"], page.json["status"], page.headers["User-Agent"][:12]) == (
        "4",
        "firing",
        "Alertmanager",
    )
    with pytest.raises(requests.ConnectionError):
        requests.get(opened.json["endpoints"]["PROMETHEUS_URL"], timeout=10)


def test_the_mcp_tools_read_the_telemetry_and_say_what_to_correct(incident):
    calls = [
        ("task", {}, False, incident.names.shop),
        ("shell", {"command": "kubectl get deployment checkout"}, False, "READY"),
        ("alerts", {}, False, 'alertname="ErrorBudgetBurn"'),
        ("promql", {"query": 'up{service="cart"}'}, False, 'service="cart"} 1'),
        ("promql", {"query": "vector(7)", "minutes": 1}, False, "=7 "),
        ("promql", {"query": '{__name__=~"http_.+"}'}, False, "more series"),
        ("promql", {"query": "up{'; echo $HOME"}, True, "was refused: invalid parameter"),
        ("traces", {"service": "frontend", "errors_only": True}, False, " ms ERROR"),
        ("traces", {"service": "frontend", "end": "2020-01-01T00:00:00Z"}, False, "Nothing was found"),
        ("traces", {"trace_id": "abc"}, True, "trace not found"),
        ("traces", {"service": "front"}, True, "These have: cart"),
        ("logs", {"query": '{app="frontend"}', "limit": 3}, False, " frontend-"),
        ("logs", {"query": '{service="cart"}'}, False, "Nothing was found. The labels are app, "),
        ("logs", {"query": '{app="frontend"}', "end": "2020-01-01T00:00:00Z"}, False, "Nothing was found"),
        ("promql", {"query": "time()", "end": "2020-01-01T00:00:00Z"}, False, "1577836800"),
        ("logs", {"query": "errors please"}, True, "a query reads"),
    ]
    program = str(Path(sys.executable).with_name("kubedrill"))

    async def use():
        server = StdioServerParameters(command=program, args=["mcp"], cwd=incident.folder, env=dict(os.environ))
        async with Client(server) as client:
            listed = await client.call_tool("traces", {"service": "cart"})
            trace_id = listed.content[0].text.split()[1]
            calls.append(("traces", {"trace_id": trace_id}, False, f"trace {trace_id} at "))
            return [await client.call_tool(tool, arguments) for tool, arguments, _, _ in calls]

    replies = asyncio.run(use())
    for (tool, arguments, is_error, words), reply in zip(calls, replies, strict=True):
        text = reply.content[0].text
        assert (reply.is_error, words in text) == (is_error, True), f"{tool} {json.dumps(arguments)}: {text[:600]}"
