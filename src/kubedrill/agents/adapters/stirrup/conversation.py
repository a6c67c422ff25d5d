"""Runs one episode in Stirrup under ITBench-AA's protocol: run_shell, finish, and a warning in the last 20 turns."""

import asyncio
import math
import time
from collections.abc import Callable
from typing import Any

import anyio.to_thread
import stirrup

from kubedrill.agents.adapters.stirrup.providers import tools
from kubedrill.agents.adapters.stirrup.providers.client import Client, connect
from kubedrill.agents.adapters.stirrup.providers.endpoint_errors import BACKOFF_S, EndpointError
from kubedrill.agents.adapters.stirrup.providers.replies import ModelReply, total
from kubedrill.agents.adapters.stirrup.providers.settings import Model
from kubedrill.agents.support import shell
from kubedrill.agents.support.clock import Clock
from kubedrill.agents.support.transcript import Transcript
from kubedrill.errors import InputError, ProviderError
from kubedrill.model.episode import EndedBy
from kubedrill.record.result import Usage

_REQUEST_S = 600
# Running out of time is the provider's error if its failures cost the agent more than this share of the time limit.
_LOST_SHARE = 0.1


class Conversation:
    """A model's conversation in one episode.

    It also acts as Stirrup's model client. That way it sees the requests for summaries, which cost tokens but are not
    turns.
    """

    _client: Client

    def __init__(self, model: Model, run: Callable[[str, float], shell.Output], clock: Clock) -> None:
        """`run` takes one of the model's commands and its timeout in seconds."""
        self._model, self._run_command, self._clock = model, run, clock
        self.model_slug, self.context_window_tokens = model.name, model.context_window
        self.transcript = Transcript()
        self._logger = _TranscriptLogger(self.transcript)
        self._usages: list[Usage] = []
        self._lost_s = 0.0

    @property
    def usage(self) -> Usage:
        usage, costs = total(self._usages, self._logger.turns), list(map(self._model.cost_of, self._usages))
        is_known = usage.tokens is not None and None not in costs
        return usage.model_copy(update={"cost_usd": round(sum(filter(None, costs)), 6) if is_known else None})

    async def run(self, task: str) -> EndedBy:
        """Gives the model the task, and returns why the conversation ended."""
        async with connect(self._model, _REQUEST_S) as self._client:
            self._clock.start()
            talk = asyncio.create_task(self._talk(task))
            try:
                if await asyncio.to_thread(self._clock.runs_until, talk.done):
                    return talk.result()
            finally:
                talk.cancel()
        if self._lost_s > _LOST_SHARE * self._clock.limit_s:
            raise ProviderError(f"the time ran out after {self._lost_s:.0f} s were lost to the endpoint's errors")
        return "time limit"

    async def generate(self, messages: list[Any], tools: dict[str, Any]) -> Any:
        """Returns the model's next message. Stirrup calls this for each turn and each summary."""
        reply = await self._ask(messages, tools)
        self._usages.append(reply.usage)
        if reply.stopped_for:
            self.transcript.add("note", f"The provider stopped a reply: {reply.stopped_for}")
        if reply.cut_off_by == "context window":
            raise stirrup.ContextOverflowError("The reply filled the model's context window.")
        if reply.cut_off_by:
            raise stirrup.OutputTokenLimitError(
                model_slug=self._model.name, max_tokens=self._model.max_tokens, provider_reason=reply.cut_off_by
            )
        return reply.message()

    async def _ask(self, messages: list[Any], tools: dict[str, Any]) -> ModelReply:
        """Sends a request, retrying transient errors, and counts the time that they cost the agent."""
        backoffs_s = iter(BACKOFF_S)
        while True:
            asked = time.monotonic()
            try:
                return await self._client.ask(messages, tools)
            except EndpointError as error:
                problem = f"the model's endpoint {error}"
                if error.is_overflow and self._usages:
                    raise stirrup.ContextOverflowError(problem) from error
                # The model has said nothing yet, so this is not its failure.
                if error.is_overflow:
                    advice = "The task alone does not fit: check --context-window, and lower --max-tokens"
                    raise ProviderError(f"{problem.rstrip('.')}. {advice}", lasting=True) from error
                if not error.is_transient or not (backoff_s := next(backoffs_s, None)):
                    raise ProviderError(problem, lasting=error.is_lasting) from error
                wait_s = error.wait_s(backoff_s)
                self.transcript.add("note", f"Trying again in {wait_s:g} s, since {problem}")
                self._lost_s += time.monotonic() - asked + min(wait_s, self._clock.left_s)
                await asyncio.sleep(wait_s)

    async def _talk(self, task: str) -> EndedBy:
        agent = stirrup.Agent(
            self,
            "on-call",
            max_turns=self._model.max_turns,
            tools=[tools.run_shell(self._run_shell)],
            finish_tool=tools.finish(),
            logger=self._logger,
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

    async def _run_shell(self, asked: tools.RunShell) -> Any:
        # The time that is left grows while a command waits for a person.
        left_s = math.inf if self._clock.conditions.asks_a_person else self._clock.left_s
        timeout_s = min(max(asked.timeout_s, 1), shell.MAX_TIMEOUT_S, left_s)
        try:
            output = await anyio.to_thread.run_sync(self._run_command, asked.command, timeout_s, abandon_on_cancel=True)
        except InputError as error:
            return stirrup.ToolResult(content=str(error), success=False)
        return stirrup.ToolResult(content=str(output))


class _TranscriptLogger:
    """A logger for Stirrup that writes to the transcript.

    Stirrup's own would draw on the terminal from every thread.
    """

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
                self._add("call", f"{block.name} {block.arguments}", tool=block.name)
            elif block.kind == "text":
                self._add("assistant", block.text)
            elif block.kind == "reasoning":
                self._add("reasoning", block.content)

    def tool_result(self, message: Any) -> None:
        self._add("tool", str(message.content))

    def context_summarization_complete(self, summary: str, bridge: str) -> None:
        self._add("summary", summary)
