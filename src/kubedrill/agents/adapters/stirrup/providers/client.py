"""Sends one request through the provider's SDK. The caller decides whether to retry."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import anthropic
import openai

from kubedrill.agents.adapters.stirrup.providers.chat import ChatCompletions
from kubedrill.agents.adapters.stirrup.providers.endpoint_errors import EndpointError
from kubedrill.agents.adapters.stirrup.providers.messages import Messages
from kubedrill.agents.adapters.stirrup.providers.replies import ModelReply
from kubedrill.agents.adapters.stirrup.providers.responses import Responses
from kubedrill.agents.adapters.stirrup.providers.settings import Model
from kubedrill.proxies import is_loopback
from kubedrill.record.result import Usage

_CONNECT_S = 10
_LISTING_S = 10
_LONGEST_ERROR = 1000
_BAD_SHAPE = (AttributeError, LookupError, TypeError, ValueError)
_APIS: dict[str, type[ChatCompletions | Responses | Messages]] = {
    "chat": ChatCompletions,
    "responses": Responses,
    "messages": Messages,
}


@asynccontextmanager
async def connect(model: Model, timeout_s: float) -> AsyncIterator["Client"]:
    parts, library = urlsplit(model.url), anthropic if model.api == "messages" else openai
    # A server on this machine cannot be reached through the environment's proxy.
    direct = dict.fromkeys(["http://", "https://"]) if is_loopback(model.url) else {}
    options = {
        # The SDKs would append their paths to the query.
        "base_url": parts._replace(query="").geturl(),
        "default_query": dict(parse_qsl(parts.query)),
        # Without a key, an SDK would look for credentials that are meant for another endpoint.
        "api_key": model.key or "none",
        "timeout": library.Timeout(timeout_s, connect=_CONNECT_S),
        # The caller retries, since it must count the time that is lost.
        "max_retries": 0,
        "http_client": library.DefaultAsyncHttpxClient(mounts=direct),
    }
    sdk = (
        openai.AsyncOpenAI(**options) if library is openai else library.AsyncAnthropic(**options, open_telemetry=False)
    )
    async with sdk:
        yield Client(model, sdk)


@dataclass(frozen=True)
class Listing:
    """What an endpoint's list of models says about the chosen model."""

    context_window: int | None = None
    owned_by: object = None


class Client:
    """A connection to a model's endpoint, for one conversation."""

    def __init__(self, model: Model, sdk: Any) -> None:
        self._model, self._sdk = model, sdk
        self._api = _APIS[model.api](model, sdk)

    async def ask(self, messages: list[Any], tools: dict[str, Any]) -> ModelReply:
        """Sends Stirrup's messages and tools, and returns the reply.

        A failure raises an EndpointError whose text is short and holds no credential.
        """
        try:
            reply = await self._ask(messages, tools)
        except EndpointError as error:
            text = self._model.secrets.hidden(error.text)[:_LONGEST_ERROR]
            # This is the model's own mistake, so it costs a turn and is not retried.
            if error.is_malformed_call:
                return ModelReply(Usage(), stopped_for=text)
            raise replace(error, text=text) from None
        # Some servers ignore the limit, or leave reasoning out of it. It is recorded, so it has to hold.
        is_over = (reply.usage.output_tokens or 0) > self._model.max_tokens
        return replace(reply, cut_off_by="max tokens") if is_over else reply

    async def listing(self) -> Listing:
        """Looks up the model's context window. Anthropic, vLLM, llama.cpp and OpenRouter list it, and others do not."""
        models, name = self._sdk.models.with_raw_response, self._model.name
        try:
            if self._model.api == "messages":
                ours = (await models.retrieve(name, timeout=_LISTING_S)).http_response.json()
                return Listing(int(ours["max_input_tokens"]))
            listed = (await models.list(timeout=_LISTING_S)).http_response.json()["data"]
            # llama.cpp serves its one model under any name.
            (ours,) = [one for one in listed if one["id"] == name or (len(listed) == 1 and "meta" in one)]
            window = ours.get("max_model_len") or ours.get("context_length") or ours["meta"]["n_ctx"]
            return Listing(int(window), ours.get("owned_by"))
        except (openai.APIError, anthropic.APIError, *_BAD_SHAPE):
            return Listing()

    async def _ask(self, messages: list[Any], tools: dict[str, Any]) -> ModelReply:
        try:
            response = (await self._api.send(messages, tools)).http_response
        except (openai.APIStatusError, anthropic.APIStatusError) as error:
            retry_after = error.response.headers.get("Retry-After", "")
            raise EndpointError.of(error.status_code, error.body or "", retry_after) from error
        except (openai.APIConnectionError, anthropic.APIConnectionError) as error:
            raise EndpointError(None, str(error.__cause__ or "") or str(error)) from error
        try:
            # JSON can encode a lone surrogate, which could not be sent back.
            body = json.loads(json.dumps(response.json(), ensure_ascii=False).encode(errors="replace"))
            if body.get("error"):
                raise EndpointError.of(200, body)
            return self._api.read(body)
        except _BAD_SHAPE as error:
            raise EndpointError(200, f"this is not a reply of the {self._model.api} API: {response.text}") from error
