"""The two tools that ITBench-AA's protocol gives a model: run_shell and finish."""

from collections.abc import Awaitable, Callable
from typing import Any

import stirrup
from pydantic import BaseModel, Field

from kubedrill.agents.support import shell


class RunShell(BaseModel):
    command: str = Field(description="A bash command. Each starts afresh in the working directory, and files are kept.")
    timeout_s: int = Field(shell.DEFAULT_TIMEOUT_S, description=f"At most {shell.MAX_TIMEOUT_S}.")


class Finish(BaseModel):
    reason: str = Field("", description="What you found and did, in a sentence.")


def run_shell(executor: Callable[[RunShell], Awaitable[Any] | None]) -> Any:
    return stirrup.Tool(
        name="run_shell",
        description="Run a command in your sandbox, and get its output. Long output is cut.",
        parameters=RunShell,
        executor=executor,
    )


def finish() -> Any:
    return stirrup.Tool(
        name="finish",
        description="End the task, once you have written agent_output.json. Nothing can be done after it.",
        parameters=Finish,
        executor=lambda _: stirrup.ToolResult(content="Finished."),
    )
