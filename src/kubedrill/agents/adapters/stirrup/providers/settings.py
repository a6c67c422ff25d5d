"""Reads the flags that choose a model: its endpoint, its API, its key and its limits."""

import os
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import parse_qsl, urlsplit

from pydantic import JsonValue

from kubedrill.agents.adapters.stirrup.providers.prices import Prices, listed_cost
from kubedrill.agents.support.receivers import checked_url
from kubedrill.agents.support.secrets import CREDENTIAL_PARAMETER, Secrets, credentials_in, without_credentials
from kubedrill.errors import InputError
from kubedrill.record.result import Usage

ApiStyle = Literal["chat", "responses", "messages"]

# The default turn limit is ITBench-AA's.
_TURNS = 100
_CONTEXT_WINDOW = 128_000
_MAX_TOKENS = 16_384

_PATHS: dict[ApiStyle, str] = {"chat": "/chat/completions", "responses": "/responses", "messages": "/messages"}
_ANTHROPIC = "api.anthropic.com"
_KEY_VARIABLES = {_ANTHROPIC: "ANTHROPIC_API_KEY", "generativelanguage.googleapis.com": "GEMINI_API_KEY"}


@dataclass(frozen=True)
class ModelFlags:
    base_url: str | None = None
    api: ApiStyle | None = None
    api_key_env: str | None = None
    max_turns: int | None = None
    max_tokens: int | None = None
    context_window: int | None = None
    reasoning_effort: str | None = None
    prices: str | None = None


@dataclass(frozen=True)
class Model:
    name: str
    url: str = field(repr=False)
    """The base URL, which may hold credentials. The SDK appends the API's own path to it."""
    api: ApiStyle
    key_variable: str
    key: str | None = field(repr=False)
    max_turns: int
    max_tokens: int
    context_window: int
    reasoning_effort: str | None
    prices: Prices | None

    @classmethod
    def choose(cls, name: str, flags: ModelFlags) -> "Model":
        if not (given := flags.base_url or os.environ.get("OPENAI_BASE_URL")):
            raise InputError("stirrup: needs --base-url, the address of the model's API, which often ends in /v1")
        url, api = _endpoint(checked_url(given, "--base-url"), flags.api)
        host = urlsplit(url).hostname or ""
        effort = (flags.reasoning_effort or "").strip() or None
        if effort and host == _ANTHROPIC and api != "messages":
            raise InputError("Anthropic ignores --reasoning-effort on its OpenAI-compatible API; pass --api messages")
        window = flags.context_window or _CONTEXT_WINDOW
        max_tokens = flags.max_tokens or max(1, min(_MAX_TOKENS, window // 4))
        if max_tokens > window:
            raise InputError(f"--max-tokens is more than the --context-window of {window}")
        variable, key = _key(host, flags.api_key_env)
        prices = Prices.parse(flags.prices) if flags.prices else None
        return cls(name, url, api, variable, key, flags.max_turns or _TURNS, max_tokens, window, effort, prices)

    def cost_of(self, usage: Usage) -> float | None:
        """Returns the dollars for one request, or None if they are unknown. A long request may have a higher rate."""
        if usage.tokens is None:
            return None
        return (
            self.prices.cost_of(usage) if self.prices else listed_cost(usage, self.name, without_credentials(self.url))
        )

    @property
    def secrets(self) -> Secrets:
        return Secrets.of([self.key, *credentials_in(self.url)])

    @property
    def address(self) -> str:
        """The base URL as it may be shown and saved."""
        return self.secrets.hidden(without_credentials(self.url))

    @property
    def settings(self) -> dict[str, JsonValue]:
        return {
            "base_url": self.address,
            "api": self.api,
            "max_turns": self.max_turns,
            "max_tokens": self.max_tokens,
            "context_window": self.context_window,
            "reasoning_effort": self.reasoning_effort,
        }

    @property
    def identity(self) -> dict[str, JsonValue]:
        """The settings that tell this agent from others of its name. A URL's query counts, but a key in it does not."""
        query = parse_qsl(urlsplit(self.url).query)
        chosen: dict[str, JsonValue] = {name: value for name, value in query if not CREDENTIAL_PARAMETER.search(name)}
        # `address` would change with the key whenever the key is a word of the URL, as "ollama" often is.
        return {**self.settings, "base_url": without_credentials(self.url), "query": chosen}


def _endpoint(url: str, api: ApiStyle | None) -> tuple[str, ApiStyle]:
    """Returns the base URL in one spelling, and its API. People also give the whole URL of a request."""
    parts = urlsplit(url)
    path = parts.path.rstrip("/")
    named = next((name for name, ending in _PATHS.items() if path.endswith(ending)), None)
    path = path.removesuffix(_PATHS[named]) if named else path
    api = api or named or _usual_api(parts.hostname or "", path)
    # Anthropic documents its address both with and without the /v1, and its SDK adds one.
    return parts._replace(path=path.removesuffix("/v1") if api == "messages" else path, fragment="").geturl(), api


def _usual_api(host: str, path: str) -> ApiStyle:
    if host == _ANTHROPIC or path.endswith(("/anthropic", "/anthropic/v1")):
        return "messages"
    if f".{host}".endswith(".api.openai.com") or (host.endswith(".openai.azure.com") and path == "/openai/v1"):
        return "responses"
    return "chat"


def _key(host: str, variable: str | None) -> tuple[str, str | None]:
    """Returns the key's variable and its value. A provider's own variable is used for that provider's host alone."""
    usual = [_KEY_VARIABLES.get(host, "OPENAI_API_KEY"), "OPENAI_API_KEY"]
    name = variable or next((name for name in usual if os.environ.get(name)), usual[0])
    key = os.environ.get(name, "").strip()
    if variable and not key:
        raise InputError("--api-key-env takes the name of the variable that holds the key, and that one is not set")
    if not (key.isascii() and key.isprintable()):
        raise InputError("the API key holds a character that no header can carry")
    return name, key or None
