"""Speaks Anthropic's Messages API, with thinking and prompt caching. Anthropic's OpenAI-compatible API has neither."""

from typing import Any, Literal

from kubedrill.agents.adapters.stirrup.providers.replies import (
    JsonObject,
    ModelReply,
    ToolCall,
    replay_of,
    without_last_thoughts,
)
from kubedrill.agents.adapters.stirrup.providers.settings import Model
from kubedrill.record.result import Usage

_CUT_OFF: dict[str, Literal["max tokens", "context window"]] = {
    "max_tokens": "max tokens",
    "model_context_window_exceeded": "context window",
}


class Messages:
    def __init__(self, model: Model, sdk: Any) -> None:
        self._model, self._sdk = model, sdk
        self._tools: list[JsonObject] = []

    async def send(self, messages: list[Any], tools: dict[str, Any]) -> Any:
        # Stirrup takes the tools away in its last request for a summary. A thinking block is only valid with the tools
        # that it was made under, so they stay and their use is forbidden.
        self._tools = self._tools or [
            {"name": tool.name, "description": tool.description, "input_schema": tool.parameters.model_json_schema()}
            for tool in tools.values()
        ]
        system, *conversation = messages
        return await self._sdk.messages.with_raw_response.create(
            model=self._model.name,
            max_tokens=self._model.max_tokens,
            system=system.content,
            messages=_turns(conversation),
            tools=self._tools,
            tool_choice={"type": "auto" if tools else "none"},
            **_thinking(self._model.reasoning_effort),
        )

    def read(self, body: JsonObject) -> ModelReply:
        # Anthropic refuses a blank text block, even one of its own.
        blocks = [block for block in body["content"] if block["type"] != "text" or block["text"].strip()]
        reason = body.get("stop_reason") or "end_turn"
        return ModelReply(
            text="\n".join(block["text"] for block in blocks if block["type"] == "text"),
            reasoning="\n".join(block["thinking"] for block in blocks if block.get("thinking")),
            calls=[ToolCall.of(one["id"], one["name"], one["input"]) for one in blocks if one["type"] == "tool_use"],
            usage=_usage(body.get("usage") or {}),
            replay=without_last_thoughts(blocks),
            cut_off_by=_CUT_OFF.get(reason),
            stopped_for=None if reason in ("end_turn", "tool_use", *_CUT_OFF) else reason,
        )


def _thinking(effort: str | None) -> JsonObject:
    if effort is None:
        return {}
    if effort == "none":
        return {"thinking": {"type": "disabled"}}
    # Models before Claude 4.6 take a budget of tokens, and those after it take only a level.
    if effort.isdecimal():
        return {"thinking": {"type": "enabled", "budget_tokens": int(effort)}}
    return {"thinking": {"type": "adaptive", "display": "summarized"}, "output_config": {"effort": effort}}


def _turns(messages: list[Any]) -> list[JsonObject]:
    """Joins neighbouring messages of one role, since all results of a turn's tool calls belong in one message."""
    turns: list[JsonObject] = []
    for message in messages:
        role, blocks = "assistant" if message.role == "assistant" else "user", _blocks(message)
        if turns and turns[-1]["role"] == role:
            turns[-1]["content"] += blocks
        elif blocks:
            turns.append({"role": role, "content": blocks})
    # All that comes before a mark is cached. Anthropic looks only 20 blocks back from one, which a turn with many
    # calls exceeds, so the place where the request before this one ended is marked too.
    for turn in [turn for turn in turns if turn["role"] == "user"][-2:]:
        turn["content"][-1] |= {"cache_control": {"type": "ephemeral"}}
    return turns


def _blocks(message: Any) -> list[JsonObject]:
    if message.role == "assistant":
        return replay_of(message)
    if message.role == "tool":
        return [{"type": "tool_result", "tool_use_id": message.tool_call_id, "content": message.content}]
    return [{"type": "text", "text": message.content}]


def _usage(usage: JsonObject) -> Usage:
    if usage.get("input_tokens") is None:
        return Usage()
    read, written = usage.get("cache_read_input_tokens"), usage.get("cache_creation_input_tokens")
    return Usage(
        # Anthropic's own count leaves out what was cached.
        input_tokens=usage["input_tokens"] + (read or 0) + (written or 0),
        output_tokens=usage.get("output_tokens"),
        cache_read_tokens=read,
        cache_write_tokens=written,
        reasoning_tokens=(usage.get("output_tokens_details") or {}).get("thinking_tokens"),
    )
