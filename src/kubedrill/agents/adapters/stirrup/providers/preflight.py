"""Sends a small request with the episodes' own tools and settings, to catch a wrong flag before anything is built."""

import asyncio
import re
from itertools import count

import stirrup

from kubedrill.agents.adapters.stirrup.providers import tools
from kubedrill.agents.adapters.stirrup.providers.client import Client, Listing, connect
from kubedrill.agents.adapters.stirrup.providers.endpoint_errors import BACKOFF_S, EndpointError
from kubedrill.agents.adapters.stirrup.providers.replies import ModelReply
from kubedrill.agents.adapters.stirrup.providers.settings import Model
from kubedrill.errors import InputError, ProviderError
from kubedrill.waiting import Progress

# A self-hosted server may first have to load the model.
_CHECK_S = 300
# A weak model can miss a call by chance, and a connection can break.
_MAX_REQUESTS = 3
_BUSY = (429, 503, 529)
# These servers return all that the model wrote, so a reply with no reasoning had none.
_HIDES_NOTHING = ("vllm", "llamacpp")

_SYSTEM = "You are an AI agent. Complete the task with the tools provided."
_TASK = "Call run_shell once, with a command that prints the smallest prime above 90."
_NO_TOOLS = (
    "The model must be served with tool calls: vLLM needs --enable-auto-tool-choice and the model's "
    "--tool-call-parser, and llama.cpp needs --jinja and a chat template with tools"
)
_LIMITS = "Set --context-window and --max-tokens to what the model takes"
# The first that matches wins, since a refusal often names several fields.
_ADVICE = (
    (r"/responses|Responses API", "Pass --api responses"),
    (r"adaptive thinking|effort parameter", "This model takes --reasoning-effort as a number of tokens, such as 8000"),
    (r"budget_tokens", "As a number, --reasoning-effort must be at least 1024 and less than --max-tokens"),
    (r"reasoning|thinking|effort", "Change --reasoning-effort, or leave it out"),
    (r"max_\w*tokens|maxOutputTokens", "Lower --max-tokens"),
    (r"\btools?\b|tool_choice|function.call", _NO_TOOLS),
    (r"\bmodels?\b|model_not_found|deployment", "Check the model's name in --agent"),
)


async def check(model: Model, progress: Progress) -> None:
    """Raises an InputError that names the wrong flag, or a ProviderError if the endpoint is failing."""
    try:
        async with asyncio.timeout(_CHECK_S), connect(model, _CHECK_S) as client:
            await _check(client, model, progress)
    except TimeoutError:
        raise ProviderError(f"{model.address} gave no reply in {_CHECK_S} s. Nothing was played") from None


async def _check(client: Client, model: Model, progress: Progress) -> None:
    listing = await client.listing()
    if (window := listing.context_window) and window < model.context_window:
        raise InputError(
            f"{model.address} serves {model.name} with a window of {window} tokens, not {model.context_window}. "
            f"Pass --context-window {window}"
        )
    for _ in range(_MAX_REQUESTS):
        reply = await _ask(client, model, progress)
        if reply.calls or reply.cut_off_by:
            break
    if not reply.calls and not reply.cut_off_by:
        said = model.secrets.hidden(reply.text or reply.stopped_for or "")[:200]
        raise InputError(
            f"{model.name} was asked {_MAX_REQUESTS} times to call a tool, and only said {said!r}. {_NO_TOOLS}"
        )
    if reply.cut_off_by:
        raise InputError(
            f"{model.name} did not finish one small tool call in {model.max_tokens} tokens. "
            f"Raise --max-tokens if it reasons at length. {_NO_TOOLS}"
        )
    if sign := _sign_of_ignored_effort(model, listing, reply):
        raise InputError(
            f"{model.address} ignores --reasoning-effort {model.reasoning_effort} for {model.name}: {sign}. "
            "Mend that, or leave the flag out"
        )


async def _ask(client: Client, model: Model, progress: Progress) -> ModelReply:
    messages = [stirrup.SystemMessage(content=_SYSTEM), stirrup.UserMessage(content=_TASK)]
    offered = {tool.name: tool for tool in (tools.run_shell(lambda _: None), tools.finish())}
    numbers = count(1)
    while True:
        try:
            return await client.ask(messages, offered)
        except EndpointError as error:
            problem, sent = f"{model.address} {str(error).rstrip('.')}", next(numbers)
            if error.is_out_of_credit:
                raise ProviderError(f"{problem}. The account of the key in ${model.key_variable} is empty") from None
            is_busy = error.status in _BUSY
            if not error.is_transient or (sent >= _MAX_REQUESTS and not is_busy):
                kind = ProviderError if error.status and error.is_transient else InputError
                raise kind(f"{problem}. {_advice(model, error)}") from None
            if sent > len(BACKOFF_S):
                raise ProviderError(f"{problem}. Nothing was played; try again later") from None
            wait_s = error.wait_s(BACKOFF_S[sent - 1])
            progress(f"{problem}. Trying again in {wait_s:g} s")
            await asyncio.sleep(wait_s)


def _advice(model: Model, error: EndpointError) -> str:
    address = f"Check --base-url, which often ends in /v1, and that it serves --api {model.api}"
    if error.is_wrong_key:
        state = "Check the key in" if model.key else "No key was sent. Set"
        return f"{state} ${model.key_variable}, or name another variable with --api-key-env"
    if error.is_overflow:
        return _LIMITS
    # An HTML page means a wrong address, whatever words it holds.
    if error.status in (None, 200) or error.text.lstrip().startswith("<"):
        return address
    advice = next((advice for words, advice in _ADVICE if re.search(words, error.text, re.IGNORECASE)), address)
    return address if advice == f"Pass --api {model.api}" else advice


def _sign_of_ignored_effort(model: Model, listing: Listing, reply: ModelReply) -> str | None:
    """Returns the evidence that the endpoint ignored --reasoning-effort, or None if there is none."""
    if model.reasoning_effort is None:
        return None
    if reply.effort not in (None, model.reasoning_effort):
        return f"it used {reply.effort}"
    if model.reasoning_effort == "none":
        return "the model reasoned" if reply.shows_reasoning else None
    # Without a reasoning parser, a server leaves the reasoning in the text.
    if reply.shows_reasoning or "</think>" in reply.text:
        return None
    if listing.owned_by in _HIDES_NOTHING:
        return "the model did not reason"
    # Anthropic's OpenAI-compatible API drops the flag behind any proxy. A gateway that translates it counts the tokens.
    if "claude" in model.name.lower() and model.api == "chat" and reply.usage.reasoning_tokens is None:
        return "Claude's thinking needs --api messages"
    # Elsewhere the reasoning may be hidden, or the model may have found the task too small for any.
    return None
