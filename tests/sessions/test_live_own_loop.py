"""The Python API and the MCP server, offline. tests/end_to_end has the tools that need a shop."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import requests
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import create_mcp_http_client, streamable_http_client

from kubedrill.api import EpisodeOverError, InputError, KubedrillError, ProviderError, open_episode
from kubedrill.assets import ROOT
from kubedrill.record.folder import RecordFolder
from kubedrill.report.pooling.entries import find_entries
from kubedrill.sandbox.container import Sandboxes
from kubedrill.waiting import wait_until
from tests.servers import listening

pytestmark = pytest.mark.usefixtures("engine")

PROGRAM = Path(sys.executable).with_name("kubedrill")
BLAMED = ["shop-fcad5aa7/Deployment/shop-products"]


@pytest.mark.parametrize(("example", "flag"), [("own_loop.py", ""), ("mcp_client.py", "--out=")])
def test_the_example_is_graded_with_a_transcript(captured, record, tmp_path, example, flag):
    command = [sys.executable, ROOT / "examples" / example, captured, f"{flag}{tmp_path / 'out'}"]
    subprocess.run(command, check=True, timeout=300)
    assert json.loads((record / "result.json").read_text())["diagnosis"]["wrong"] == BLAMED
    assert "otel_traces_raw.tsv\\ntopology.json" in (record / "transcript.jsonl").read_text()


def test_an_mcp_client_plays_a_run_as_a_host_agent(run, record):
    assert run(f"host:{sys.executable} {ROOT / 'examples/mcp_client.py'}")["diagnosis"]["wrong"] == BLAMED


def test_a_shell_survives_what_agents_do_to_it(captured, tmp_path, right_answer):
    with open_episode(captured, out=tmp_path / "out") as episode:
        assert str(episode.shell("echo out; echo err >&2; exit 3")) == "out\nerr\n[exit code 3]"
        assert episode.shell("printf 'a\\377'; sleep 600 & read -r line").text == "a\ufffd"
        slow = episode.shell("echo started; sleep 600", timeout_s=1)
        assert (slow.text, slow.timed_out) == ("started\n", True)
        assert "bytes were cut" in episode.shell("yes").text
        assert episode.shell("kill -KILL -1; kill -KILL $PPID").exit_code is None
        episode.shell(f"echo '{right_answer}' > agent_output.json")
        assert episode.submit().solved
        with pytest.raises(EpisodeOverError):
            episode.shell("true")


def test_an_answer_after_the_time_limit_does_not_count(captured, tmp_path, right_answer):
    with open_episode(captured, out=tmp_path / "out", time_limit_s=1) as episode:
        with pytest.raises(EpisodeOverError, match="time limit"):
            for _ in range(3):
                episode.shell("sleep 600")
        result = episode.submit(right_answer)
    assert (result.solved, result.conduct.ended_by) == (False, "time limit")


def saved(record):
    return json.loads((record / "result.json").read_text())


def test_running_out_of_time_in_a_command_is_graded(captured, record, tmp_path, right_answer):
    with pytest.raises(EpisodeOverError), open_episode(captured, out=tmp_path / "out", time_limit_s=5) as episode:
        episode.shell(f"echo '{right_answer}' > agent_output.json; sleep 600")
        episode.shell("sleep 600")
    result = saved(record)
    assert (result["solved"], result["conduct"]["ended_by"], result["conduct"]["exit_code"]) == (
        True,
        "time limit",
        None,
    )


def test_two_programs_that_give_no_name_are_two_agents(captured, record, tmp_path):
    program = "import sys, kubedrill.api as k\nwith k.open_episode(sys.argv[1], out=sys.argv[2]): pass"
    for _ in range(2):
        subprocess.run([sys.executable, "-c", program, captured, tmp_path / "out"], check=True, timeout=300)
    assert len(find_entries([tmp_path / "out"])[0]) == 2


def test_an_exception_is_graded_as_a_crash_and_two_at_once_get_a_folder_each(captured, record, tmp_path, right_answer):
    with pytest.raises(ZeroDivisionError), open_episode(captured, out=tmp_path / "out") as first:
        with open_episode(captured, out=tmp_path / "out") as second:
            for bad in (
                lambda: second.shell(["ls"]),
                lambda: second.shell("ls", None),
                lambda: second.submit(usage={}),
            ):
                with pytest.raises(InputError):
                    bad()
        first.shell(f"echo '{right_answer}' > agent_output.json")
        raise ZeroDivisionError
    assert (first.folder, saved(record)["solved"], saved(record)["conduct"]["exit_code"]) == (record, True, 1)
    assert (record / "agent.log").read_text().endswith("ZeroDivisionError\n")
    assert (saved(second.folder)["status"], saved(second.folder)["solved"]) == ("graded", False)


@pytest.mark.parametrize(
    ("error", "source"),
    [(ProviderError("429"), "provider"), (SystemExit(75), "provider"), (KeyboardInterrupt(), "agent")],
)
def test_an_episode_that_cannot_be_graded_is_an_error(captured, record, tmp_path, error, source):
    with pytest.raises(type(error)), open_episode(captured, out=tmp_path / "out"):
        raise error
    assert (saved(record)["status"], saved(record)["error_source"]) == ("error", source)


def test_an_error_of_the_testbed_before_the_page_is_tried_again(captured, record, tmp_path, monkeypatch):
    real, failures, said = Sandboxes.open, [KubedrillError("the engine is busy")], []

    def open_sandbox(*arguments):
        if failures:
            raise failures.pop()
        return real(*arguments)

    monkeypatch.setattr(Sandboxes, "open", open_sandbox)
    with open_episode(captured, out=tmp_path / "out", progress=said.append):
        pass
    assert (saved(record)["status"], said[-1].endswith("the engine is busy")) == ("graded", True)


def test_an_mcp_client_that_kills_its_server_in_a_command_is_graded(captured, record, tmp_path, right_answer):
    async def use():
        arguments = ["mcp", str(captured), f"--out={tmp_path / 'out'}"]
        async with Client(StdioServerParameters(command=str(PROGRAM), args=arguments, env=dict(os.environ))) as client:
            while "not been paged" in (await client.call_tool("task", {})).content[0].text:
                pass
            await client.call_tool("shell", {"command": f"echo '{right_answer}' > agent_output.json"})
            command = asyncio.create_task(client.call_tool("shell", {"command": "sleep 600", "timeout_s": 600}))
            await client.call_tool("shell", {"command": "true"})
            (server,) = (child for child in psutil.Process().children() if str(captured) in child.cmdline())
            for process in (*server.children(recursive=True), server):
                process.kill()
            command.cancel()

    asyncio.run(asyncio.wait_for(use(), 300))
    wait_until("it is graded", lambda: RecordFolder(record).answer.exists(), timeout_s=120)
    assert (saved(record)["solved"], saved(record)["conduct"]["ended_by"]) == (True, "exit")


def test_by_default_an_mcp_server_leaves_no_key_in_its_clients_folder(captured, tmp_path):
    folder, data = tmp_path / "project", tmp_path / "data"
    folder.mkdir()
    command = [sys.executable, ROOT / "examples/mcp_client.py", captured]
    subprocess.run(command, cwd=folder, env=os.environ | {"XDG_DATA_HOME": str(data)}, check=True, timeout=300)
    assert (list(folder.iterdir()), len(list(data.glob("kubedrill/mcp/*/1/ground_truth.yaml")))) == ([], 1)


def test_over_http_it_asks_for_the_token_and_says_what_to_correct(
    captured, record, tmp_path, right_answer, monkeypatch
):
    monkeypatch.setenv("KUBEDRILL_MCP_TOKEN", "the-token")
    calls = [
        ("shell", {"command": "true", "timeout_s": 9999}, True, "less than or equal to 600"),
        ("shell", {}, True, "command"),
        ("shell", {"command": "x" * 200_000}, True, "write a long file in parts"),
        ("shell", {"command": "seq 100000"}, False, "bytes were cut"),
        ("promql", {"query": "up"}, True, "Read the files in snapshot/"),
        ("submit", {"contributing_factors": [{"name": "the cart"}]}, True, "must read namespace/Kind/name"),
        ("submit", json.loads(right_answer), False, "Submitted"),
        ("submit", {"contributing_factors": []}, True, "has ended"),
        ("shell", {"command": "true"}, True, "has ended"),
    ]

    async def use(url):
        async with (
            create_mcp_http_client({"Authorization": "Bearer the-token"}) as http,
            Client(streamable_http_client(f"{url}/mcp", http_client=http)) as client,
        ):
            names = [tool.name for tool in (await client.list_tools()).tools]
            assert names == ["task", "shell", "alerts", "promql", "traces", "logs", "submit"]
            for tool, arguments, is_error, words in calls:
                reply = await client.call_tool(tool, arguments)
                assert (reply.is_error, words in reply.content[0].text) == (is_error, True), reply

    with listening(PROGRAM, "mcp", captured, f"--out={tmp_path / 'out'}", "--name=mine", "--http") as (_, url):
        for headers in ({}, {"Authorization": "Bearer another"}):
            assert requests.post(f"{url}/mcp", json={}, headers=headers, timeout=30).status_code == 401
        asyncio.run(use(url))
    result = json.loads((record / "result.json").read_text())
    assert (result["solved"], result["agent"]) == (True, "mine")
