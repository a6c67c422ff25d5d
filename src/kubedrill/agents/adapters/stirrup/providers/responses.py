"""Speaks OpenAI's Responses API. OpenAI stores nothing, so the reasoning is carried from turn to turn, encrypted."""

from typing import Any

import openai
from stirrup.clients.utils import to_openai_tools

from kubedrill.agents.adapters.stirrup.providers.replies import (
    JsonObject,
    ModelReply,
    ToolCall,
    replay_of,
    without_last_thoughts,
)
from kubedrill.agents.adapters.stirrup.providers.settings import Model
from kubedrill.record.result import Usage


class Responses:
    def __init__(self, model: Model, sdk: Any) -> None:
        self._model, self._sdk = model, sdk
        self._include = {"include": ["reasoning.encrypted_content"]}

    async def send(self, messages: list[Any], tools: dict[str, Any]) -> Any:
        items = [item for message in messages for item in _items(message)]
        request: JsonObject = {"input": items, "store": False, **self._include}
        if tools:
            # By default this API would make every parameter required.
            functions = [{"type": "function", "strict": False, **tool["function"]} for tool in to_openai_tools(tools)]
            request |= {"tools": functions, "tool_choice": "auto"}
        if self._model.reasoning_effort:
            request["reasoning"] = {"effort": self._model.reasoning_effort}
        create = self._sdk.responses.with_raw_response.create
        try:
            return await create(model=self._model.name, max_output_tokens=self._model.max_tokens, **request)
        except openai.BadRequestError as error:
            # Gateways wrap this error, and keep only its words.
            if not (self._include and "encrypted content is not supported" in str(error.body).lower()):
                raise
        # A model that does not reason, such as GPT-4o, refuses to be asked for its reasoning.
        self._include = {}
        return await self.send(messages, tools)

    def read(self, body: JsonObject) -> ModelReply:
        texts, thoughts, calls, replay = [], [], [], []
        for item in body["output"]:
            parts = item.get("content") or item.get("summary") or []
            if item["type"] == "message":
                texts += [part.get("text") or part.get("refusal") or "" for part in parts]
            elif item["type"] == "reasoning":
                thoughts += [part["text"] for part in parts]
            elif item["type"] == "function_call":
                calls.append(call := ToolCall.of(item.get("call_id"), item["name"], item.get("arguments")))
                item = item | {"call_id": call.id, "arguments": call.valid_arguments}
            replay.append({name: value for name, value in item.items() if value is not None})
        reason = (body.get("incomplete_details") or {}).get("reason")
        usage = body.get("usage") or {}
        taken, given = (usage.get(f"{part}_tokens_details") or {} for part in ("input", "output"))
        return ModelReply(
            text="\n".join(texts),
            reasoning="\n".join(thoughts),
            calls=calls,
            usage=Usage(
                input_tokens=usage.get("input_tokens"),
                output_tokens=usage.get("output_tokens"),
                cache_read_tokens=taken.get("cached_tokens"),
                cache_write_tokens=taken.get("cache_write_tokens"),
                reasoning_tokens=given.get("reasoning_tokens"),
            ),
            replay=without_last_thoughts(replay),
            cut_off_by="max tokens" if reason == "max_output_tokens" else None,
            stopped_for=None if reason == "max_output_tokens" else reason,
            effort=(body.get("reasoning") or {}).get("effort"),
        )


def _items(message: Any) -> list[JsonObject]:
    if message.role == "assistant":
        return replay_of(message)
    if message.role == "tool":
        return [{"type": "function_call_output", "call_id": message.tool_call_id, "output": message.content}]
    return [{"role": message.role, "content": message.content}]
