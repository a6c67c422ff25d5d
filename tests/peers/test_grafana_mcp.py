"""Grafana's own MCP server on an open incident. A stand-in for Grafana passes its calls on, as Grafana's proxy does."""

import asyncio
import os
import re
from pathlib import Path

import pytest
import requests
from mcp import Client, StdioServerParameters

from tests.command import run_kubedrill
from tests.servers import scripted_server

LINES = '{service_name="frontend"}'
LOKI, PROMETHEUS = {"datasourceUid": "loki"}, {"datasourceUid": "prometheus"}
CALLS = [
    ("list_loki_label_names", LOKI, "service_name"),
    ("list_loki_label_values", LOKI | {"labelName": "service_name"}, "checkout"),
    ("query_loki_stats", LOKI | {"logql": LINES}, "entries"),
    ("query_loki_logs", LOKI | {"logql": f'{LINES} | json | level="ERROR"', "limit": 2}, "trace_id"),
    ("query_loki_logs", LOKI | {"logql": f"sum by (app) (rate({LINES}[1m]))", "queryType": "instant"}, "frontend"),
    ("query_loki_logs", LOKI | {"logql": f"sum by (app) (count_over_time({LINES}[1m]))"}, "frontend"),
    ("list_prometheus_metric_names", PROMETHEUS | {"regex": "pg_u.*"}, "pg_up"),
    ("query_prometheus", PROMETHEUS | {"expr": "pg_up", "queryType": "instant", "endTime": "now"}, "postgres"),
]


@pytest.fixture
def grafana(cluster, tmp_path):
    opened = run_kubedrill("open", "missing-image", f"--out={tmp_path}")
    urls = {"loki": opened["environment"]["LOGS_URL"], "prometheus": opened["environment"]["PROMETHEUS_URL"]}

    def answer(request):
        if not (found := re.fullmatch(r"/api/datasources/(?:proxy/)?uid/(\w+)(?:/resources)?(.*)", request.path)):
            return 404, {}
        uid, path = found.groups()
        if not path:
            return 200, {"id": 1, "uid": uid, "name": uid, "type": uid}
        headers = {name: value for name, value in request.headers.items() if name.lower() != "host"}
        method = "POST" if request.body else "GET"
        with requests.Session() as session:
            session.trust_env = False
            reply = session.request(method, urls[uid] + path, data=request.body, headers=headers, timeout=30)
        return reply.status_code, reply.content

    with scripted_server(answer) as server:
        yield server
    Path(opened["folder"], "agent_output.json").write_text('{"contributing_factors": []}')
    run_kubedrill("submit", opened["folder"])


def test_its_tools_read_our_logs_and_metrics(grafana):
    program = str(Path(os.environ["PEERS_PYTHON"]).with_name("mcp-grafana"))
    flags = ["-usage-stats=disabled", "-enabled-tools=loki,prometheus", "-loki-guardrail-mode=enforce"]

    async def use():
        async with Client(
            StdioServerParameters(command=program, args=flags, env={"GRAFANA_URL": grafana.url})
        ) as client:
            return [await client.call_tool(tool, arguments) for tool, arguments, _ in CALLS]

    texts = [(reply.is_error, reply.content[0].text) for reply in asyncio.run(use())]
    assert [
        (call, text) for call, (failed, text) in zip(CALLS, texts, strict=True) if failed or call[2] not in text
    ] == []
