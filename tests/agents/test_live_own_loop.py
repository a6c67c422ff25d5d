"""The Python API and the MCP server, offline. tests/episodes has the tools that need a shop."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client

from kubedrill.api import EpisodeOverError, open_episode
from kubedrill.assets import ROOT
from tests.servers import listening

pytestmark = pytest.mark.usefixtures("engine")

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


def test_an_exception_discards_the_episode_and_two_at_once_get_a_folder_each(captured, record, tmp_path):
    with pytest.raises(ZeroDivisionError), open_episode(captured, out=tmp_path / "out") as first:
        with open_episode(captured, out=tmp_path / "out") as second:
            pass
        raise ZeroDivisionError
    assert (first.folder, first.folder.exists()) == (record, False)
    assert json.loads((second.folder / "result.json").read_text())["status"] == "graded"


def test_over_http_errors_say_what_to_correct(captured, record, tmp_path, right_answer):
    calls = [
        ("shell", {"command": "true", "timeout_s": 9999}, True, "less than or equal to 600"),
        ("shell", {}, True, "command"),
        ("shell", {"command": "x" * 200_000}, True, "write a long file in parts"),
        ("shell", {"command": "seq 100000"}, False, "bytes were cut"),
        ("promql", {"query": "up"}, True, "Read the files in snapshot/"),
        ("submit", {"contributing_factors": [{"name": "the cart"}]}, True, "should match pattern"),
        ("submit", json.loads(right_answer), False, "Submitted"),
        ("submit", {"contributing_factors": []}, True, "has ended"),
        ("shell", {"command": "true"}, True, "has ended"),
    ]

    async def use(url):
        async with Client(f"{url}/mcp") as client:
            names = [tool.name for tool in (await client.list_tools()).tools]
            assert names == ["task", "shell", "alerts", "promql", "traces", "logs", "submit"]
            for tool, arguments, is_error, words in calls:
                reply = await client.call_tool(tool, arguments)
                assert (reply.is_error, words in reply.content[0].text) == (is_error, True), reply

    program = Path(sys.executable).with_name("kubedrill")
    with listening(program, "mcp", captured, f"--out={tmp_path / 'out'}", "--name=mine", "--http") as (_, url):
        asyncio.run(use(url))
    result = json.loads((record / "result.json").read_text())
    assert (result["solved"], result["agent"]) == (True, "mine")
