"""The MCP tools. Each runs a command in the workbench, so a client has the same access and record as any agent."""

import asyncio
import hmac
import json
import re
import shlex
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib.metadata import version
from typing import Annotated, Any, TypeVar
from urllib.parse import urlencode

from mcp.server import MCPServer
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import AnyHttpUrl, Field, WithJsonSchema

from kubedrill.agents.support import shell
from kubedrill.errors import InputError, KubedrillError
from kubedrill.mcp_server import telemetry_text
from kubedrill.mcp_server.backends import Backend, NotPagedError
from kubedrill.scoring.answer import parse_answer

_INSTRUCTIONS = "You are on call. Call `task` first: it has the page and the rules. End with `submit`."
_READS = ToolAnnotations(read_only_hint=True)
_QUERY_S = 40
_MAX_REPLY_BYTES = 8_000_000
_OFFLINE = 3
_POINTS = 30
_PROGRESS_EVERY_S = 10
# curl exits with this when the server answers with an error. The body then says more than curl does.
_REFUSED = 22
# The event loop would wait for its own executor as it closes, and a client may leave during a long command.
_THREADS = ThreadPoolExecutor(32)

T = TypeVar("T")

_Query = Annotated[str, Field(min_length=1, max_length=10_000)]
_Minutes = Annotated[float, Field(gt=0, le=1440, description="How far to look back.")]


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


class _BearerTokenVerifier:
    """Admits the HTTP requests that carry this bearer token."""

    def __init__(self, token: str) -> None:
        self._token = token.encode()

    async def verify_token(self, token: str) -> AccessToken | None:
        is_right = hmac.compare_digest(token.encode(), self._token)
        return AccessToken(token=token, client_id="on-call", scopes=[]) if is_right else None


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


@contextmanager
def _as_tool_errors() -> Iterator[None]:
    """Raises kubedrill's errors again as ToolErrors, since only a ToolError's text reaches the agent."""
    try:
        yield
    except KubedrillError as error:
        raise ToolError(str(error)) from None


def _get(backend: Backend, variable: str, path: str, query: Mapping[str, object], render: Callable[[Any], str]) -> str:
    """Queries the API whose URL is in `variable`, with curl in the workbench, and returns the reply as text."""
    address = f'"${variable}"{shlex.quote(f"{path}?{urlencode(query)}")}'
    command = f'[ -n "${variable}" ] || exit {_OFFLINE}; curl -sS --fail-with-body --max-time {_QUERY_S} {address}'
    with _as_tool_errors():
        output = backend.shell(command, _QUERY_S + 5, _MAX_REPLY_BYTES)
    if output.exit_code == _OFFLINE:
        raise ToolError("this task is a snapshot, with nothing to query. Read the files in snapshot/ with `shell`")
    if output.exit_code == _REFUSED:
        raise ToolError(shell.cut(f"the query was refused: {telemetry_text.refusal(output.text)}"))
    if output.exit_code != 0:
        raise ToolError(shell.cut(f"the query failed: {output.text}"))
    try:
        return shell.cut(render(json.loads(output.text)) or "Nothing was found.")
    except json.JSONDecodeError:
        raise ToolError("the reply is too large; narrow the query, or lower the limit") from None


def server_for(backend: Backend, token: str | None = None) -> MCPServer:
    """Builds the server. Over HTTP, each request must carry `token` as its bearer token."""
    server = MCPServer(
        "on-call",
        instructions=_INSTRUCTIONS,
        version=version("kubedrill"),
        log_level="WARNING",
        token_verifier=_BearerTokenVerifier(token) if token else None,
        # The library asks for an issuer, and tells no client of it while there is no resource_server_url.
        auth=AuthSettings(issuer_url=AnyHttpUrl("http://127.0.0.1"), resource_server_url=None) if token else None,
    )

    @server.tool(annotations=_READS, structured_output=False)
    async def task(context: Context, attempt: int = 1) -> str:
        """The page, the rules and the answer's format. Where it says to write a file and exit, call `submit`."""
        with _as_tool_errors():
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
        with _as_tool_errors():
            return str(await _with_progress(context, lambda: backend.shell(command, timeout_s, shell.MAX_OUTPUT_BYTES)))

    @server.tool(annotations=_READS, structured_output=False)
    def alerts() -> str:
        """The alerts that are firing now."""
        return _get(backend, "ALERTMANAGER_URL", "/api/v2/alerts", {}, telemetry_text.alerts)

    @server.tool(annotations=_READS, structured_output=False)
    def promql(query: _Query, minutes: _Minutes | None = None) -> str:
        """Ask Prometheus for the values now, or with `minutes` for their course."""
        if minutes is None:
            return _get(backend, "PROMETHEUS_URL", "/api/v1/query", {"query": query}, telemetry_text.series)
        end = time.time()
        span = {"start": end - 60 * minutes, "end": end, "step": max(2, round(60 * minutes / _POINTS))}
        return _get(backend, "PROMETHEUS_URL", "/api/v1/query_range", {"query": query, **span}, telemetry_text.series)

    @server.tool(annotations=_READS, structured_output=False)
    def traces(
        service: _Query | None = None,
        errors_only: bool = False,
        min_duration_ms: Annotated[int, Field(ge=0)] = 0,
        limit: Annotated[int, Field(ge=1, le=50)] = 5,
    ) -> str:
        """The latest traces through a service, as trees of spans. With no service, the names of the services."""
        names = _get(backend, "TRACES_URL", "/api/services", {}, lambda reply: "\n".join(sorted(reply["data"] or [])))
        if service is None:
            return names
        if service not in names.splitlines():
            raise ToolError(f"no service named {service!r} has sent spans. These have: {', '.join(names.splitlines())}")
        query = {"service": service, "limit": limit, "minDuration": f"{min_duration_ms}ms"}
        tags = {"tags": '{"error":"true"}'} if errors_only else {}
        return _get(backend, "TRACES_URL", "/api/traces", query | tags, telemetry_text.traces)

    @server.tool(annotations=_READS, structured_output=False)
    def logs(query: _Query, minutes: _Minutes = 15, limit: Annotated[int, Field(ge=1, le=1000)] = 100) -> str:
        """The latest log lines, those of dead pods too, for a selector and filters: {app="cart"} |= "error"."""
        asked = {"query": query, "since": f"{max(1, round(60 * minutes))}s", "limit": limit}
        return _get(backend, "LOGS_URL", "/loki/api/v1/query_range", asked, telemetry_text.logs)

    @server.tool(structured_output=False)
    async def submit(context: Context, contributing_factors: _Factors, fixed: bool = False) -> str:
        """Name the root causes, or none for a false alarm, and end your access. Repair first."""
        with _as_tool_errors():
            answer = _answer(contributing_factors, fixed)
            await _with_progress(context, lambda: backend.submit(answer))
        # The grade would give the task away to whoever keeps the conversation.
        return "Submitted. The incident is closed, and there is nothing more to do."

    return server
