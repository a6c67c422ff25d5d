"""A model's reply, in one form for every API. A field of the wrong type raises a ValueError."""

import json
import uuid
from collections.abc import Sequence
from typing import Any, Literal

import stirrup
from pydantic.dataclasses import dataclass

from kubedrill.record.result import Usage

JsonObject = dict[str, Any]

_REPLAY = "replay"


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str

    @classmethod
    def of(cls, id_: str | None, name: str, arguments: object) -> "ToolCall":
        """Builds a call from a server's fields. Some servers give no id, and some give the arguments as an object."""
        text = arguments if isinstance(arguments, str) else json.dumps(arguments or {})
        return cls(id_ or f"call_{uuid.uuid4().hex[:24]}", name, text)

    @property
    def valid_arguments(self) -> str:
        """The arguments to send back. vLLM and llama.cpp refuse a history in which they are not a JSON object."""
        try:
            return self.arguments if isinstance(json.loads(self.arguments), dict) else "{}"
        except (ValueError, RecursionError):
            return "{}"


@dataclass(frozen=True)
class ModelReply:
    usage: Usage
    text: str = ""
    reasoning: str = ""
    """The part of the model's reasoning that the provider lets us read."""
    calls: Sequence[ToolCall] = ()
    replay: Sequence[JsonObject] = ()
    """What later requests send back for this reply, in the API's own form."""
    cut_off_by: Literal["max tokens", "context window"] | None = None
    stopped_for: str | None = None
    """An unusual reason for the reply's end, such as a content filter, in the provider's words."""
    effort: str | None = None
    """The reasoning effort that the provider says it used."""

    @property
    def shows_reasoning(self) -> bool:
        return bool(self.reasoning.strip() or self.usage.reasoning_tokens)

    def message(self) -> Any:
        """Returns the reply as Stirrup's message. Stirrup uses its token counts to decide when to summarise."""
        blocks = [stirrup.ReasoningBlock(content=self.reasoning)] if self.reasoning else []
        blocks += [stirrup.TextBlock(text=self.text)] if self.text.strip() else []
        blocks += [stirrup.ToolCall(tool_call_id=c.id, name=c.name, arguments=c.arguments) for c in self.calls]
        tokens = stirrup.TokenUsage(input=self.usage.input_tokens or 0, answer=self.usage.output_tokens or 0)
        return stirrup.AssistantMessage(blocks=blocks, token_usage=tokens, metadata={_REPLAY: self.replay})


def without_last_thoughts(items: list[JsonObject]) -> list[JsonObject]:
    """Drops reasoning that nothing follows, which OpenAI and Anthropic both refuse to take back."""
    kept = list(items)
    while kept and kept[-1]["type"] in ("reasoning", "thinking", "redacted_thinking"):
        kept.pop()
    return kept


def replay_of(message: Any) -> list[JsonObject]:
    return list(message.metadata[_REPLAY])


def total(usages: Sequence[Usage], turns: int) -> Usage:
    """Adds up the replies' tokens. They are unknown if any reply gave no usage, but a missing subtotal counts as 0."""
    if not all(usage.input_tokens and usage.output_tokens is not None for usage in usages):
        return Usage(turns=turns)
    counts = {"input_tokens": 0, "output_tokens": 0}
    for usage in usages:
        for name, count in usage.model_dump(exclude_none=True).items():
            counts[name] = counts.get(name, 0) + count
    return Usage(turns=turns, **counts)
