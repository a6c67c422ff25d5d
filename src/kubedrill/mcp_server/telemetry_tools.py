"""The MCP tools that query the telemetry. Each runs curl in the workbench, so it is recorded like any other call."""

import json
import shlex
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated, Any
from urllib.parse import urlencode

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from kubedrill.agents.support import shell
from kubedrill.mcp_server import telemetry_text
from kubedrill.mcp_server.backends import Backend
from kubedrill.mcp_server.server import READS, as_tool_errors

_QUERY_S = 40
_MAX_REPLY_BYTES = 8_000_000
_OFFLINE = 3
# curl exits with this when the server answers with an error. The body then says more than curl does.
_REFUSED = 22
_POINTS = 30
_DEFAULT_MINUTES = 15
_DAY_S = 86400

_Query = Annotated[str, Field(min_length=1, max_length=10_000)]
_Minutes = Annotated[float | None, Field(gt=0, le=1440, description="How far to look back from `end`.")]
_Time = Annotated[str | None, Field(max_length=40, description="In UTC, as HH:MM:SS or RFC 3339.")]
_TraceId = Annotated[str | None, Field(pattern=r"^[0-9a-fA-F]{1,32}$")]


def time_range(start: str | None, end: str | None, minutes: float | None, now: float) -> tuple[float, float]:
    """Returns the range that a tool's arguments give, in seconds since the epoch."""
    if start and minutes:
        raise ToolError("give `start` or `minutes`, and not both")
    end_at = _instant("end", end, now) if end else now
    start_at = _instant("start", start, now) if start else end_at - 60 * (minutes or _DEFAULT_MINUTES)
    if not 0 < start_at < end_at:
        raise ToolError(f"the range must start before it ends. It is now {_as_time(now):%Y-%m-%dT%H:%M:%SZ}")
    return start_at, end_at


def _instant(name: str, text: str, now: float) -> float:
    is_time_of_day = text[2:3] == ":"
    try:
        given = datetime.fromisoformat(f"{_as_time(now).date()}T{text}" if is_time_of_day else text)
    except ValueError:
        raise ToolError(f"`{name}` must be a time such as 14:05:00 or 2026-03-01T14:05:00Z, not {text!r}") from None
    at = given.replace(tzinfo=given.tzinfo or UTC).timestamp()
    # Replies show only the time of day, so just after midnight such a time may be yesterday's.
    return at - _DAY_S * round((at - now) / _DAY_S) if is_time_of_day else at


def _step_s(range_s: float) -> int:
    return max(2, round(range_s / _POINTS))


def _as_time(at: float) -> datetime:
    return datetime.fromtimestamp(at, UTC)


def _get(backend: Backend, variable: str, path: str, query: Mapping[str, object] | None = None) -> Any:
    """Returns the reply of the API whose URL is in `variable`."""
    address = f'"${variable}"{shlex.quote(f"{path}?{urlencode(query or {})}")}'
    command = f'[ -n "${variable}" ] || exit {_OFFLINE}; curl -sS --fail-with-body --max-time {_QUERY_S} {address}'
    with as_tool_errors():
        output = backend.shell(command, _QUERY_S + 5, _MAX_REPLY_BYTES)
    if output.exit_code == _OFFLINE:
        raise ToolError("this task is a snapshot, with nothing to query. Read the files in snapshot/ with `shell`")
    if output.exit_code == _REFUSED:
        raise ToolError(shell.cut(f"the query was refused: {telemetry_text.refusal(output.text)}"))
    if output.exit_code != 0:
        raise ToolError(shell.cut(f"the query failed: {output.text}"))
    try:
        return json.loads(output.text)
    except json.JSONDecodeError:
        raise ToolError("the reply is too large; narrow the query, or lower the limit") from None


def add_telemetry_tools(server: MCPServer, backend: Backend) -> None:
    @server.tool(annotations=READS, structured_output=False)
    def alerts() -> str:
        """The alerts that are firing now."""
        return telemetry_text.alerts(_get(backend, "ALERTMANAGER_URL", "/api/v2/alerts")) or "No alert is firing."

    @server.tool(annotations=READS, structured_output=False)
    def promql(
        query: _Query,
        minutes: _Minutes = None,
        start: _Time = None,
        end: _Time = None,
        limit: Annotated[int, Field(ge=1, le=1000, description="The most series to show.")] = 30,
    ) -> str:
        """Ask Prometheus for the values now or at `end`, or with `minutes` or `start` for their course."""
        start_at, end_at = time_range(start, end, minutes, time.time())
        if minutes or start:
            span = {"start": start_at, "end": end_at, "step": _step_s(end_at - start_at)}
            reply = _get(backend, "PROMETHEUS_URL", "/api/v1/query_range", {"query": query, **span})
        else:
            reply = _get(backend, "PROMETHEUS_URL", "/api/v1/query", {"query": query, "time": end_at})
        return telemetry_text.series(reply, limit) or "Nothing was found."

    @server.tool(annotations=READS, structured_output=False)
    def traces(
        service: _Query | None = None,
        trace_id: _TraceId = None,
        errors_only: bool = False,
        min_duration_ms: Annotated[int, Field(ge=0)] = 0,
        minutes: _Minutes = None,
        start: _Time = None,
        end: _Time = None,
        limit: Annotated[int, Field(ge=1, le=50)] = 5,
    ) -> str:
        """One trace by its id, as a tree of spans, or a line for each trace through a service.

        With neither, the names of the services.
        """
        if trace_id:
            return telemetry_text.span_tree(_get(backend, "TRACES_URL", f"/api/traces/{trace_id}"))
        names = sorted(_get(backend, "TRACES_URL", "/api/services")["data"] or [])
        if service is None:
            return "\n".join(names) or "No service has sent spans."
        if service not in names:
            raise ToolError(f"no service named {service!r} has sent spans. These have: {', '.join(names)}")
        start_us, end_us = (round(at * 1e6) for at in time_range(start, end, minutes, time.time()))
        query = {"service": service, "limit": limit, "minDuration": f"{min_duration_ms}ms"}
        query |= {"start": start_us, "end": end_us} | ({"tags": '{"error":"true"}'} if errors_only else {})
        return telemetry_text.trace_list(_get(backend, "TRACES_URL", "/api/traces", query)) or "Nothing was found."

    @server.tool(annotations=READS, structured_output=False)
    def logs(
        query: _Query,
        minutes: _Minutes = None,
        start: _Time = None,
        end: _Time = None,
        limit: Annotated[int, Field(ge=1, le=1000)] = 30,
    ) -> str:
        """The latest log lines, those of dead pods too, for LogQL: {app="cart"} |= "error". It can count too."""
        start_ns, end_ns = (round(at * 1e9) for at in time_range(start, end, minutes, time.time()))
        asked = {"query": query, "start": start_ns, "end": end_ns, "limit": limit}
        asked["step"] = _step_s((end_ns - start_ns) / 1e9)
        if found := telemetry_text.logs(_get(backend, "LOGS_URL", "/loki/api/v1/query_range", asked), limit):
            return found
        # A selector on a label or an app that does not exist is valid, and looks just like a quiet pod.
        labels, apps = (_get(backend, "LOGS_URL", f"/loki/api/v1/{path}") for path in ("labels", "label/app/values"))
        return f"Nothing was found. The labels are {', '.join(labels['data'])}. The apps are {', '.join(apps['data'])}."
