"""The tools. Each is a command in the workbench, so a client has the access of any agent, and is recorded alike."""

import json
import shlex
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from typing import Annotated, Any
from urllib.parse import urlencode

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from kubedrill.agents import shell
from kubedrill.errors import KubedrillError
from kubedrill.mcp_server import digests
from kubedrill.mcp_server.desks import Desk
from kubedrill.scoring.answer import parse_answer

_INSTRUCTIONS = "You are on call. Call `task` first: it has the page and the rules. End with `submit`."
_READS = ToolAnnotations(read_only_hint=True)
_QUERY_S = 40
_MAX_REPLY_BYTES = 8_000_000
_OFFLINE = 3
_POINTS = 30

Query = Annotated[str, Field(min_length=1, max_length=10_000)]
Minutes = Annotated[float, Field(gt=0, le=1440, description="How far to look back.")]


class Factor(BaseModel):
    name: str = Field(pattern=r"^[^/\s]+/[^/\s]+/[^/\s]+$", description="namespace/Kind/name, or cluster/Kind/name")
    reasoning: str = ""
    evidence: str = ""


@contextmanager
def _told() -> Iterator[None]:
    """Only a ToolError's text reaches the agent."""
    try:
        yield
    except KubedrillError as error:
        raise ToolError(str(error)) from None


def _get(desk: Desk, variable: str, path: str, query: Mapping[str, object], digest: Callable[[Any], str]) -> str:
    address = f'"${variable}"{shlex.quote(f"{path}?{urlencode(query)}")}'
    command = f'[ -n "${variable}" ] || exit {_OFFLINE}; curl -sS --fail-with-body --max-time {_QUERY_S} {address}'
    with _told():
        output = desk.shell(command, _QUERY_S + 5, _MAX_REPLY_BYTES)
    if output.exit_code == _OFFLINE:
        raise ToolError("this task is a snapshot, with nothing to query. Read the files in snapshot/ with `shell`")
    if output.exit_code != 0:
        raise ToolError(shell.cut(f"the query failed: {output.text}"))
    try:
        return shell.cut(digest(json.loads(output.text)) or "Nothing was found.")
    except json.JSONDecodeError:
        raise ToolError("the reply is too large; narrow the query, or lower the limit") from None


def server_for(desk: Desk) -> MCPServer:
    server = MCPServer("on-call", instructions=_INSTRUCTIONS, version=version("kubedrill"), log_level="WARNING")

    @server.tool(annotations=_READS, structured_output=False)
    def task() -> str:
        """The page, the rules and the answer's format. Where it says to write a file and exit, call `submit`."""
        with _told():
            return desk.task()

    @server.tool(name="shell", structured_output=False)
    def run_shell(
        command: Annotated[str, Field(min_length=1)],
        timeout_s: Annotated[int, Field(ge=1, le=shell.MAX_TIMEOUT_S)] = 50,
    ) -> str:
        """Run bash in your sandbox, which has kubectl, curl, jq, psql and Python. Files are kept between commands."""
        with _told():
            return str(desk.shell(command, timeout_s, shell.MAX_OUTPUT_BYTES))

    @server.tool(annotations=_READS, structured_output=False)
    def alerts() -> str:
        """The alerts that are firing now."""
        return _get(desk, "ALERTMANAGER_URL", "/api/v2/alerts", {}, digests.alerts)

    @server.tool(annotations=_READS, structured_output=False)
    def promql(query: Query, minutes: Minutes | None = None) -> str:
        """Ask Prometheus for the values now, or with `minutes` for their course."""
        if minutes is None:
            return _get(desk, "PROMETHEUS_URL", "/api/v1/query", {"query": query}, digests.series)
        end = time.time()
        span = {"start": end - 60 * minutes, "end": end, "step": max(2, round(60 * minutes / _POINTS))}
        return _get(desk, "PROMETHEUS_URL", "/api/v1/query_range", {"query": query, **span}, digests.series)

    @server.tool(annotations=_READS, structured_output=False)
    def traces(
        service: Query | None = None,
        errors_only: bool = False,
        min_duration_ms: Annotated[int, Field(ge=0)] = 0,
        limit: Annotated[int, Field(ge=1, le=50)] = 5,
    ) -> str:
        """The latest traces through a service, as trees of spans. With no service, the names of the services."""
        names = _get(desk, "TRACES_URL", "/api/services", {}, lambda reply: "\n".join(sorted(reply["data"] or [])))
        if service is None:
            return names
        if service not in names.splitlines():
            raise ToolError(f"no service named {service!r} has sent spans. These have: {', '.join(names.splitlines())}")
        query = {"service": service, "limit": limit, "minDuration": f"{min_duration_ms}ms"}
        tags = {"tags": '{"error":"true"}'} if errors_only else {}
        return _get(desk, "TRACES_URL", "/api/traces", query | tags, digests.traces)

    @server.tool(annotations=_READS, structured_output=False)
    def logs(query: Query, minutes: Minutes = 15, limit: Annotated[int, Field(ge=1, le=1000)] = 100) -> str:
        """The latest log lines, those of dead pods too, for a selector and filters: {app="cart"} |= "error"."""
        asked = {"query": query, "since": f"{max(1, round(60 * minutes))}s", "limit": limit}
        return _get(desk, "LOGS_URL", "/loki/api/v1/query_range", asked, digests.logs)

    @server.tool(structured_output=False)
    def submit(contributing_factors: list[Factor], fixed: bool = False) -> str:
        """Name the root causes, or none for a false alarm, and end your access. Repair first. It can take minutes."""
        answer = json.dumps({"contributing_factors": [f.model_dump() for f in contributing_factors], "fixed": fixed})
        with _told():
            parse_answer(answer)
            desk.submit(answer)
        # The grade would give the task away to whoever keeps the conversation.
        return "Submitted. The incident is closed, and there is nothing more to do."

    return server
