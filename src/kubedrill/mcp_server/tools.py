"""The MCP tools. Each runs a command in the workbench, so a client has the same access and record as any agent."""

import asyncio
import json
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Any, TypeVar

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from pydantic import Field, WithJsonSchema

from kubedrill.agents.support import shell
from kubedrill.errors import InputError
from kubedrill.mcp_server.backends import Backend, NotPagedError
from kubedrill.mcp_server.server import READS, OnCallServer, as_tool_errors
from kubedrill.mcp_server.telemetry_tools import add_telemetry_tools
from kubedrill.scoring.answer import parse_answer

_PROGRESS_EVERY_S = 10
# The event loop would wait for its own executor as it closes, and a client may leave during a long command.
_THREADS = ThreadPoolExecutor(32)

T = TypeVar("T")

# The schema is written out, since some clients cannot follow a $ref. `_answer` checks the value, in plain sentences.
_FACTOR = {
    "type": "object",
    "properties": {
        "name": {"type": "string", "description": "namespace/Kind/name, or cluster/Kind/name"},
        "reasoning": {"type": "string"},
        "evidence": {"type": "string"},
    },
    "required": ["name"],
}
_Factors = Annotated[list[Any], WithJsonSchema({"type": "array", "items": _FACTOR})]


def _answer(factors: list[Any], fixed: bool) -> str:
    for factor in factors:
        if not (isinstance(factor, dict) and isinstance(name := factor.get("name"), str)):
            raise InputError(
                "each contributing factor must be an object with a name, and perhaps reasoning and evidence"
            )
        if not re.fullmatch(r"[^/\s]+/[^/\s]+/[^/\s]+", name):
            raise InputError(f"the name {name!r} must read namespace/Kind/name, or cluster/Kind/name")
    answer = json.dumps({"contributing_factors": factors, "fixed": fixed})
    parse_answer(answer)
    return answer


async def _with_progress(context: Context, work: Callable[[], T]) -> T:
    """Does blocking work in a thread, and reports progress so that the client keeps waiting for it."""
    done = asyncio.get_running_loop().run_in_executor(_THREADS, work)
    waited_s = 0
    while not (await asyncio.wait([done], timeout=_PROGRESS_EVERY_S))[0]:
        waited_s += _PROGRESS_EVERY_S
        await context.report_progress(waited_s, message="still working")
    return done.result()


def server_for(backend: Backend, token: str | None = None) -> MCPServer:
    """Builds the server. Over HTTP, each request must carry `token` as its bearer token."""
    server = OnCallServer(token)

    @server.tool(annotations=READS, structured_output=False)
    async def task(context: Context, attempt: int = 1) -> str:
        """The page, the rules and the answer's format. Where it says to write a file and exit, call `submit`."""
        with as_tool_errors():
            try:
                return await _with_progress(context, backend.task)
            except NotPagedError as error:
                # Some clients stop an agent that makes the same call five times.
                return f"Nothing is wrong: {error}, with attempt={attempt + 1}."

    @server.tool(name="shell", structured_output=False)
    async def run_shell(
        context: Context,
        command: Annotated[str, Field(min_length=1)],
        timeout_s: Annotated[int, Field(ge=1, le=shell.MAX_TIMEOUT_S)] = 50,
    ) -> str:
        """Run bash in your sandbox, which has kubectl, curl, jq, psql and Python. Files are kept between commands."""
        with as_tool_errors():
            return str(await _with_progress(context, lambda: backend.shell(command, timeout_s, shell.MAX_OUTPUT_BYTES)))

    add_telemetry_tools(server, backend)

    @server.tool(structured_output=False)
    async def submit(context: Context, contributing_factors: _Factors, fixed: bool = False) -> str:
        """Name the root causes, or none for a false alarm, and end your access. Repair first."""
        with as_tool_errors():
            answer = _answer(contributing_factors, fixed)
            await _with_progress(context, lambda: backend.submit(answer))
        # The grade would give the task away to whoever keeps the conversation.
        return "Submitted. The incident is closed, and there is nothing more to do."

    return server
