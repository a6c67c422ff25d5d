"""The MCP tools, with a desk that has no episode behind it. test_live_own_loop.py has the real ones."""

import asyncio
import json
import threading
from dataclasses import dataclass, field

import pytest
from mcp import Client

from kubedrill.agents.support.shell import Output
from kubedrill.mcp_server import tools
from kubedrill.mcp_server.backends import NotPagedError


@dataclass
class Desk:
    output: Output | None = None
    answers: list = field(default_factory=list)
    may_end: threading.Event | None = None

    def task(self):
        raise NotPagedError

    def shell(self, *_):
        assert not self.may_end or self.may_end.wait(60)
        return self.output

    def submit(self, answer):
        self.answers.append(json.loads(answer))


def call(desk, tool, arguments, **options):
    async def use():
        async with Client(tools.server_for(desk)) as client:
            reply = await client.call_tool(tool, arguments, **options)
        return reply.is_error, reply.content[0].text.removeprefix(f"Error executing tool {tool}: ")

    return asyncio.run(use())


@pytest.mark.parametrize("evidence", [None, ["a log line", "a span"], {"pod": "cart-0"}])
def test_submit_takes_any_evidence_that_a_file_could_hold(evidence):
    desk, factors = Desk(), [{"name": "shop/Deployment/cart", "evidence": evidence}]
    assert call(desk, "submit", {"contributing_factors": factors})[0] is False
    assert desk.answers == [{"contributing_factors": factors, "fixed": False}]


@pytest.mark.parametrize(
    ("factor", "sentence"),
    [
        ({"name": "Job/schema-115"}, "the name 'Job/schema-115' must read namespace/Kind/name, or cluster/Kind/name"),
        ("shop/Job/a", "each contributing factor must be an object with a name, and perhaps reasoning and evidence"),
    ],
)
def test_submit_says_in_a_sentence_what_to_correct(factor, sentence):
    desk = Desk()
    assert (call(desk, "submit", {"contributing_factors": [factor]}), desk.answers) == ((True, sentence), [])


def test_the_schema_of_submit_gives_the_fields_in_place():
    (submit,) = (tool for tool in asyncio.run(tools.server_for(Desk()).list_tools()) if tool.name == "submit")
    factor = submit.input_schema["properties"]["contributing_factors"]["items"]
    assert list(factor["properties"]) == ["name", "reasoning", "evidence"]


def test_waiting_for_the_page_is_no_error_and_no_call_need_be_repeated():
    is_error, text = call(Desk(), "task", {"attempt": 4})
    assert (is_error, text.endswith("Call `task` again, with attempt=5.")) == (False, True)


def test_a_refused_query_gives_the_servers_reason():
    printed = 'curl: (22) The requested URL returned error: 400\n{"status":"error","error":"1:4: parse error"}'
    reply = call(Desk(Output(printed, 22)), "promql", {"query": "up{"})
    assert reply == (True, "the query was refused: 1:4: parse error")


def test_a_long_command_reports_progress(monkeypatch):
    monkeypatch.setattr(tools, "_PROGRESS_EVERY_S", 0.01)
    desk = Desk(Output("done", 0), may_end=threading.Event())

    async def hear(*_):
        desk.may_end.set()

    assert call(desk, "shell", {"command": "make"}, progress_callback=hear) == (False, "done")


def test_an_argument_that_a_query_does_not_have_is_refused():
    is_error, text = call(Desk(), "logs", {"query": "{}", "since": "5m"})
    assert (is_error, text) == (True, "`logs` takes query, minutes, start, end, limit, and not since")


def test_a_trace_that_jaeger_lacks_gives_its_reason():
    printed = '{"data":null,"errors":[{"code":404,"msg":"trace not found"}]}curl: (22) The URL returned error: 404\n'
    assert call(Desk(Output(printed, 22)), "traces", {"trace_id": "ab12"}) == (
        True,
        "the query was refused: trace not found",
    )
