"""The MCP tools, with a backend that has no episode behind it. test_live_own_loop.py has the real ones."""

import asyncio
import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from unittest.mock import MagicMock

import pytest
from mcp import Client

from kubedrill.agents.support.shell import Output
from kubedrill.errors import KubedrillError
from kubedrill.mcp_server import tools
from kubedrill.mcp_server.backends import NotPagedError, OwnEpisodeBackend


@dataclass
class FakeBackend:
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


def call(backend, tool, arguments, **options):
    async def use():
        async with Client(tools.server_for(backend)) as client:
            reply = await client.call_tool(tool, arguments, **options)
        return reply.is_error, reply.content[0].text.removeprefix(f"Error executing tool {tool}: ")

    return asyncio.run(use())


@pytest.mark.parametrize("evidence", [None, ["a log line", "a span"], {"pod": "cart-0"}])
def test_submit_takes_any_evidence_that_a_file_could_hold(evidence):
    backend, factors = FakeBackend(), [{"name": "shop/Deployment/cart", "evidence": evidence}]
    assert call(backend, "submit", {"contributing_factors": factors})[0] is False
    assert backend.answers == [{"contributing_factors": factors, "fixed": False}]


@pytest.mark.parametrize(
    ("factor", "sentence"),
    [
        ({"name": "Job/schema-115"}, "the name 'Job/schema-115' must read namespace/Kind/name, or cluster/Kind/name"),
        ("shop/Job/a", "each contributing factor must be an object with a name, and perhaps reasoning and evidence"),
    ],
)
def test_submit_says_in_a_sentence_what_to_correct(factor, sentence):
    backend = FakeBackend()
    assert (call(backend, "submit", {"contributing_factors": [factor]}), backend.answers) == ((True, sentence), [])


def test_the_schema_of_submit_gives_the_fields_in_place():
    (submit,) = (tool for tool in asyncio.run(tools.server_for(FakeBackend()).list_tools()) if tool.name == "submit")
    factor = submit.input_schema["properties"]["contributing_factors"]["items"]
    assert list(factor["properties"]) == ["name", "reasoning", "evidence"]


def test_waiting_for_the_page_is_no_error_and_no_call_need_be_repeated():
    is_error, text = call(FakeBackend(), "task", {"attempt": 4})
    assert (is_error, text.endswith("Call `task` again, with attempt=5.")) == (False, True)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
@pytest.mark.parametrize("failure", [KubedrillError("no-replicas did not hurt"), ValueError("a defect")])
def test_an_episode_that_fails_to_open_ends_the_wait_and_gives_no_reason_away(monkeypatch, tmp_path, failure):
    opening = MagicMock()
    opening.__enter__.side_effect = failure
    monkeypatch.setattr("kubedrill.mcp_server.backends.open_loop", lambda *_: opening)
    backend = OwnEpisodeBackend("no-replicas", tmp_path, "mine", 60, print)
    assert call(backend, "task", {}) == (True, "the episode could not be opened; the server's log says why")
    with suppress(KubedrillError):
        backend.close()


def test_a_refused_query_gives_the_servers_reason():
    printed = 'curl: (22) The requested URL returned error: 400\n{"status":"error","error":"1:4: parse error"}'
    reply = call(FakeBackend(Output(printed, 22)), "promql", {"query": "up{"})
    assert reply == (True, "the query was refused: 1:4: parse error")


def test_a_long_command_reports_progress(monkeypatch):
    monkeypatch.setattr(tools, "_PROGRESS_EVERY_S", 0.01)
    backend = FakeBackend(Output("done", 0), may_end=threading.Event())

    async def hear(*_):
        backend.may_end.set()

    assert call(backend, "shell", {"command": "make"}, progress_callback=hear) == (False, "done")


def test_an_argument_that_a_query_does_not_have_is_refused():
    is_error, text = call(FakeBackend(), "logs", {"query": "{}", "since": "5m"})
    assert (is_error, text) == (True, "`logs` takes query, minutes, start, end, limit, and not since")


def test_a_trace_that_jaeger_lacks_gives_its_reason():
    printed = '{"data":null,"errors":[{"code":404,"msg":"trace not found"}]}curl: (22) The URL returned error: 404\n'
    assert call(FakeBackend(Output(printed, 22)), "traces", {"trace_id": "ab12"}) == (
        True,
        "the query was refused: trace not found",
    )
