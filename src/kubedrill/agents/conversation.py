"""One episode in Stirrup, under ITBench-AA's protocol: run_shell, finish, and a warning in the last 20 turns."""

import asyncio
import math
import re
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import anyio.to_thread
import openai
import stirrup
from pydantic import BaseModel, Field
from stirrup.clients.chat_completions_client import ChatCompletionsClient

from kubedrill.agents import shell
from kubedrill.agents.outside import Clock
from kubedrill.agents.transcript import Transcript
from kubedrill.episode.workbench import Workbench
from kubedrill.errors import InputError, InterruptedRunError, ProviderError
from kubedrill.model.record import EndedBy
from kubedrill.model.result import Usage

if TYPE_CHECKING:
    from kubedrill.agents.harness import ModelAgent

_REQUEST_S = 600
_BACKOFF_S = (1, 2, 4, 8, 16, 32)
_LONGEST_WAIT_S = 120
# An agent that runs out of time after losing more than this share of it to the provider has not had its time.
_LOST_SHARE = 0.1
# Stirrup knows only OpenAI's code for this. vLLM, llama.cpp and gateways to other providers say it in words.
_OVERFLOW = re.compile(r"context (length|size|window)|prompt is too long", re.IGNORECASE)


class RunShell(BaseModel):
    command: str = Field(description="A bash command. Each starts afresh in the working directory, and files are kept.")
    timeout_s: int = Field(shell.DEFAULT_TIMEOUT_S, description=f"At most {shell.MAX_TIMEOUT_S}.")


class Finish(BaseModel):
    reason: str = Field("", description="What you found and did, in a sentence.")


class Conversation:
    """To Stirrup it is the model's client. That way it sees the summaries too, which cost tokens and are no turns."""

    def __init__(self, agent: "ModelAgent", workbench: Workbench, clock: Clock) -> None:
        self._agent, self._workbench, self._clock = agent, workbench, clock
        self.model_slug, self.context_window_tokens = agent.model, agent.context_window
        self.transcript = Transcript()
        self._listener = _Listener(self.transcript)
        self._tokens: list[tuple[int, int]] = []
        self._lost_s = 0.0
        self._client = ChatCompletionsClient(
            agent.model,
            agent.max_tokens,
            context_window_tokens=agent.context_window,
            base_url=agent.base_url,
            # With none, Stirrup would send this endpoint the key of another.
            api_key=agent.api_key or "none",
            reasoning_effort=agent.reasoning_effort,
            timeout=_REQUEST_S,
            # Ours are timed.
            max_retries=0,
        )

    @property
    def usage(self) -> Usage:
        # Stirrup counts a reply that gives no usage as zero.
        if not all(taken for taken, _ in self._tokens):
            return Usage(turns=self._listener.turns)
        taken, given = (sum(pair[side] for pair in self._tokens) for side in (0, 1))
        return Usage(turns=self._listener.turns, input_tokens=taken, output_tokens=given)

    async def hold(self, task: str) -> EndedBy:
        self._clock.start()
        talk = asyncio.create_task(self._talk(task))
        while not talk.done() and self._clock.left_s > 0:
            if self._clock.stop.is_set():
                raise InterruptedRunError
            await asyncio.wait([talk], timeout=0.2)
        if talk.done():
            return talk.result()
        if self._lost_s > _LOST_SHARE * self._clock.limit_s:
            raise ProviderError(f"the time ran out after {self._lost_s:.0f} s were lost to the endpoint's errors")
        return "time limit"

    async def generate(self, messages: list[Any], tools: dict[str, Any]) -> Any:
        backoffs_s = iter(_BACKOFF_S)
        while True:
            asked = time.monotonic()
            try:
                reply = await self._client.generate(messages, tools)
            except (openai.APIStatusError, openai.APIConnectionError) as error:
                wait_s = _patience_s(error, next(backoffs_s, None))
                self.transcript.add("note", f"{error} Trying again in {wait_s:g} s.")
                self._lost_s += time.monotonic() - asked + min(wait_s, self._clock.left_s)
                await asyncio.sleep(wait_s)
            except (AttributeError, IndexError, TypeError, ValueError) as error:
                # The client does not check what comes with a status of 200, such as a gateway's own error.
                raise ProviderError(f"the endpoint's reply is no chat completion: {error}") from error
            else:
                self._tokens.append((reply.token_usage.input, reply.token_usage.output))
                return reply

    async def _talk(self, task: str) -> EndedBy:
        run_shell = stirrup.Tool(
            name="run_shell",
            description="Run a command in your sandbox, and get its output. Long output is cut.",
            parameters=RunShell,
            executor=self._run_shell,
        )
        finish = stirrup.Tool(
            name="finish",
            description="End the task, once you have written agent_output.json. Nothing can be done after it.",
            parameters=Finish,
            executor=lambda _: stirrup.ToolResult(content="Finished."),
        )
        turns = self._agent.max_turns
        agent = stirrup.Agent(
            self, "on-call", max_turns=turns, tools=[run_shell], finish_tool=finish, logger=self._listener
        )
        try:
            async with agent.session(cache_on_interrupt=False, clear_cache_on_success=False) as session:
                finished, _, _ = await session.run(task)
        except (stirrup.ContextOverflowError, stirrup.OutputTokenLimitError, RuntimeError) as error:
            if isinstance(error, RuntimeError) and "cannot summarize" not in str(error):
                raise
            self.transcript.add("note", str(error))
            return "token limit"
        return "exit" if finished else "turn limit"

    async def _run_shell(self, asked: RunShell) -> Any:
        # The time that is left grows while a command waits for a person.
        left_s = math.inf if self._clock.conditions.asks_a_person else self._clock.left_s
        timeout_s = min(max(asked.timeout_s, 1), shell.MAX_TIMEOUT_S, left_s)
        try:
            output = await anyio.to_thread.run_sync(
                shell.run, self._workbench, asked.command, timeout_s, abandon_on_cancel=True
            )
        except InputError as error:
            return stirrup.ToolResult(content=str(error), success=False)
        return stirrup.ToolResult(content=str(output))


def _patience_s(error: Any, backoff_s: float | None) -> float:
    """How long to wait before the next try. Raises if there is to be none."""
    status = getattr(error, "status_code", None)
    if status == 400 and _OVERFLOW.search(str(error)):
        raise stirrup.ContextOverflowError(str(error)) from error
    if backoff_s is None or (status and status < 500 and status not in (408, 409, 429)):
        raise ProviderError(f"the model's endpoint failed: {str(error)[:1000]}", lasting=status in (401, 402, 403, 404))
    asked = error.response.headers.get("Retry-After", "") if status else ""
    return min(float(asked), _LONGEST_WAIT_S) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked) else backoff_s


class _Listener:
    """Stirrup's logger. Its own would draw on the terminal, from every thread."""

    depth = 0

    def __init__(self, transcript: Transcript) -> None:
        self._add = transcript.add
        self.turns = 0

    def __getattr__(self, _: str) -> Callable[..., None]:
        return lambda *_, **__: None

    def task_message(self, task: str) -> None:
        self._add("user", task)

    def user_message(self, message: Any) -> None:
        self._add("user", str(message.content))

    def assistant_message(self, turn: int, max_turns: int, message: Any) -> None:
        self.turns += 1
        for block in message.blocks:
            if block.kind == "tool_call":
                self._add("call", f"{block.name} {block.arguments}")
            elif block.kind == "text":
                self._add("assistant", block.text)
            elif block.kind == "reasoning":
                self._add("reasoning", block.content)

    def tool_result(self, message: Any) -> None:
        self._add("tool", str(message.content))

    def context_summarization_complete(self, summary: str, bridge: str) -> None:
        self._add("summary", summary)
