"""Writes an episode as trajectory.json, in the Agent Trajectory Interchange Format (ATIF) that trainers read.

The steps come from the agent's transcript. An agent that said nothing there is shown by its calls to the gateway.
"""

import json
from datetime import UTC, datetime
from typing import Literal

from pydantic import AliasChoices, BaseModel, Field, JsonValue, TypeAdapter, ValidationError

from kubedrill.files.atomic import write_whole
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Result
from kubedrill.record.types import Call

TRAJECTORY_FILE = "trajectory.json"
MAX_ENTRIES = 20_000
"""The most lines or calls that are converted. An agent in a loop can leave millions."""

_Arguments = dict[str, JsonValue]
_ARGUMENTS: TypeAdapter[_Arguments] = TypeAdapter(_Arguments)
_SYSTEM_ROLES = ("system", "developer", "note", "summary")
_YEAR_3000 = 32_503_680_000


class _Function(BaseModel):
    name: str
    arguments: _Arguments | str = {}


class _ChatCall(BaseModel):
    id: str | None = None
    function: _Function


class _Line(BaseModel):
    """A line of a transcript: one of kubedrill's own, or a message of OpenAI's chat completions."""

    role: str
    said: JsonValue = Field(None, validation_alias=AliasChoices("text", "content"))
    at: JsonValue = None
    tool: str | None = None
    tool_calls: list[_ChatCall] | None = None
    tool_call_id: str | None = None

    @property
    def text(self) -> str:
        return self.said if isinstance(self.said, str) else "" if self.said is None else json.dumps(self.said)


class _ToolCall(BaseModel):
    tool_call_id: str
    function_name: str
    arguments: _Arguments


class _ToolResult(BaseModel):
    source_call_id: str | None
    content: str


class _Observation(BaseModel):
    results: list[_ToolResult]


class _Step(BaseModel):
    step_id: int = 0
    timestamp: datetime | None = None
    source: Literal["system", "user", "agent"]
    message: str = ""
    reasoning_content: str | None = None
    tool_calls: list[_ToolCall] | None = None
    observation: _Observation | None = None
    unanswered: dict[str, None] = Field({}, exclude=True)
    """The ids of the calls that have no result yet, in order."""

    def add_call(self, call_id: str, name: str, arguments: _Arguments | str) -> None:
        self.tool_calls = self.tool_calls or []
        self.tool_calls.append(_ToolCall(tool_call_id=call_id, function_name=name, arguments=_as_object(arguments)))
        self.unanswered[call_id] = None

    def add_result(self, call_id: str | None, content: str) -> None:
        """Adds the result of the call with this id, or else of the first call that has none yet."""
        self.observation = self.observation or _Observation(results=[])
        source = call_id if call_id in self.unanswered else next(iter(self.unanswered), None)
        self.unanswered.pop(source or "", None)
        self.observation.results.append(_ToolResult(source_call_id=source, content=content))


def save_with_trajectory(record: RecordFolder, result: Result) -> None:
    """Completes a record with its result and its trajectory. The secrets must already be hidden in it."""
    write_trajectory(record, result)
    record.save_result(result)


def write_trajectory(record: RecordFolder, result: Result) -> None:
    """Writes the file, unless the agent was never paged. The secrets must already be hidden in the record."""
    page = record.root / "task.md"
    if not page.is_file() or "paged" not in (marks := record.marks()):
        return
    transcript = record.transcript.read_text("utf-8-sig", "replace") if record.transcript.is_file() else ""
    lines = list(filter(str.strip, transcript.split("\n")))
    steps = _from_transcript(lines[:MAX_ENTRIES])
    has_spoken = any(step.source == "agent" for step in steps)
    calls = [] if has_spoken else record.calls() or []
    steps += map(_from_call, calls[:MAX_ENTRIES])
    if (more := max(len(lines), len(calls)) - MAX_ENTRIES) > 0:
        steps.append(_Step(source="system", message=f"The record has {more} more entries, which are left out here."))
    if not any(step.source == "user" for step in steps):
        steps.insert(0, _Step(source="user", message=page.read_text("utf-8"), timestamp=_time(marks["paged"])))
    if not has_spoken and (answer := record.read_answer()):
        steps.append(_Step(source="agent", message=answer, timestamp=_time(marks.get("answered"))))
    for number, step in enumerate(steps, 1):
        step.step_id = number

    usage = result.usage
    totals = {
        "total_prompt_tokens": usage.input_tokens,
        "total_completion_tokens": usage.output_tokens,
        "total_cached_tokens": usage.cache_read_tokens,
        "total_cost_usd": usage.cost_usd,
        "total_steps": len(steps),
    }
    trajectory = {
        "schema_version": "ATIF-v1.8",
        "agent": {"name": result.agent, "version": result.provenance.agent_digest if result.provenance else "unknown"},
        "steps": [step.model_dump(mode="json", exclude_none=True) for step in steps],
        "final_metrics": {name: total for name, total in totals.items() if total is not None},
    }
    write_whole(record.root / TRAJECTORY_FILE, json.dumps(trajectory, indent=1) + "\n")


def _from_transcript(lines: list[str]) -> list[_Step]:
    steps: list[_Step] = []
    for number, line in enumerate(map(_parsed, lines), 1):
        if line.role == "user" or line.role in _SYSTEM_ROLES:
            source: Literal["user", "system"] = "user" if line.role == "user" else "system"
            steps.append(_Step(source=source, message=line.text, timestamp=_time(line.at)))
            continue
        if not (steps and _continues(steps[-1], line)):
            steps.append(_Step(source="agent", timestamp=_time(line.at)))
        step = steps[-1]
        if line.role == "tool":
            step.add_result(line.tool_call_id, line.text)
        elif line.role == "reasoning":
            step.reasoning_content = line.text
        elif line.role == "call" and line.tool:
            step.add_call(f"call-{number}", line.tool, line.text.removeprefix(f"{line.tool} "))
        elif line.role == "call":
            step.add_call(f"call-{number}", "shell", {"command": line.text})
        else:
            step.message = line.text
            for index, call in enumerate(line.tool_calls or []):
                step.add_call(call.id or f"call-{number}-{index}", call.function.name, call.function.arguments)
    return steps


def _parsed(text: str) -> _Line:
    try:
        return _Line.model_validate_json(text)
    except ValidationError:
        # An agent may write anything, and a line of its own format is still what it said.
        return _Line.model_validate({"role": "assistant", "text": text})


def _continues(step: _Step, line: _Line) -> bool:
    """Returns whether the line is part of this turn, which has reasoning, a message, calls and results, in order."""
    if step.source != "agent" or line.role == "reasoning":
        return False
    if line.role == "tool":
        return True
    return not step.observation and (line.role == "call" or not (step.message or step.tool_calls))


def _from_call(call: Call) -> _Step:
    step = _Step(source="agent", timestamp=_time(call.at))
    asked = call.model_dump(mode="json", include={"method", "path", "query", "body"}, exclude_defaults=True)
    step.add_call(f"call-{call.number}", call.backend, asked)
    if call.status:
        step.add_result(None, f"HTTP {call.status}")
    return step


def _as_object(arguments: _Arguments | str) -> _Arguments:
    try:
        return _ARGUMENTS.validate_json(arguments) if isinstance(arguments, str) else arguments
    except ValidationError:
        return {"input": arguments}


def _time(at: JsonValue) -> datetime | None:
    return datetime.fromtimestamp(at, UTC) if isinstance(at, int | float) and 0 < at < _YEAR_3000 else None
