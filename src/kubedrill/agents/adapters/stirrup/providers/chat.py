"""Speaks OpenAI's Chat Completions API, which Gemini, vLLM, llama.cpp and most gateways also serve."""

from typing import Any

from stirrup.clients.utils import to_openai_tools

from kubedrill.agents.adapters.stirrup.providers.endpoint_errors import EndpointError
from kubedrill.agents.adapters.stirrup.providers.replies import JsonObject, ModelReply, ToolCall, replay_of
from kubedrill.agents.adapters.stirrup.providers.settings import Model
from kubedrill.record.result import Usage

_CUT_OFF = ("length", "max_tokens")


class ChatCompletions:
    def __init__(self, model: Model, sdk: Any) -> None:
        self._model, self._sdk = model, sdk

    async def send(self, messages: list[Any], tools: dict[str, Any]) -> Any:
        request: JsonObject = {"messages": [sent for message in messages for sent in _api_messages(message)]}
        if tools:
            request |= {"tools": to_openai_tools(tools), "tool_choice": "auto"}
        if self._model.reasoning_effort:
            request["reasoning_effort"] = self._model.reasoning_effort
        create = self._sdk.chat.completions.with_raw_response.create
        return await create(model=self._model.name, max_completion_tokens=self._model.max_tokens, **request)

    def read(self, body: JsonObject) -> ModelReply:
        choice = body["choices"][0]
        if choice.get("error"):
            raise EndpointError.of(200, choice)
        # Gemini gives no message for a tool call that it could not parse.
        said, reason = choice.get("message") or {}, choice.get("finish_reason")
        made = said.get("tool_calls") or []
        calls = [ToolCall.of(one.get("id"), one["function"]["name"], one["function"].get("arguments")) for one in made]
        # Gemini's thought signatures and OpenRouter's reasoning are fields of their own, on the message or a call.
        replay = {name: value for name, value in said.items() if value} | {"content": said.get("content") or ""}
        if calls:
            replay["tool_calls"] = [
                one | {"id": call.id, "function": {"name": call.name, "arguments": call.valid_arguments}}
                for one, call in zip(made, calls, strict=True)
            ]
        text = said.get("content") or said.get("refusal") or ""
        # Mistral's reasoning models give a list of parts.
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part["type"] == "text")
        return ModelReply(
            text=text,
            # vLLM has renamed the field.
            reasoning=said.get("reasoning") or said.get("reasoning_content") or "",
            calls=calls,
            usage=_usage(body.get("usage") or {}),
            # Several providers refuse a message with nothing in it.
            replay=[replay | {"role": "assistant"}] if text or calls else [],
            cut_off_by="max tokens" if reason in _CUT_OFF else None,
            stopped_for=None if reason in ("stop", "tool_calls", *_CUT_OFF) else reason,
        )


def _api_messages(message: Any) -> list[JsonObject]:
    if message.role == "assistant":
        return replay_of(message)
    answers = {"tool_call_id": message.tool_call_id, "name": message.name} if message.role == "tool" else {}
    return [{"role": message.role, "content": message.content, **answers}]


def _usage(usage: JsonObject) -> Usage:
    taken, given = usage.get("prompt_tokens"), usage.get("completion_tokens")
    if taken is None:
        return Usage()
    # Gemini and xAI count reasoning in the total, and not in the completion.
    unlisted = max(0, (usage.get("total_tokens") or 0) - taken - (given or 0))
    prompt, completion = (usage.get(f"{part}_tokens_details") or {} for part in ("prompt", "completion"))
    return Usage(
        input_tokens=taken,
        output_tokens=(given or 0) + unlisted if unlisted else given,
        cache_read_tokens=prompt.get("cached_tokens"),
        cache_write_tokens=prompt.get("cache_write_tokens"),
        reasoning_tokens=unlisted or completion.get("reasoning_tokens"),
    )
