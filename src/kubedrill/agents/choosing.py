"""From --agent and the flags that go with it to the agent, with every mistake found before anything is started."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, fields

from kubedrill.agents.builtin import parse_agent
from kubedrill.agents.harness import ModelAgent, require_stirrup
from kubedrill.agents.host import HostAgent
from kubedrill.agents.image import ImageAgent, parse_host
from kubedrill.agents.outside import Preparation
from kubedrill.agents.receivers import Receiver, checked_url
from kubedrill.agents.service import ServiceAgent, checked_address
from kubedrill.agents.variables import Variables
from kubedrill.errors import InputError
from kubedrill.kube.forwarding import LOOPBACK
from kubedrill.model.episode import AgentSpec

# As in ITBench-AA.
_TURNS = 100
_CONTEXT_WINDOW = 128_000
_MAX_TOKENS = 16_384
_MAX_HOSTS = 100

_TAKES = {
    "stirrup": ("base_url", "api_key_env", "max_turns", "max_tokens", "context_window", "reasoning_effort"),
    "image": ("agent_env", "agent_setting", "allow_host"),
    "host": ("agent_env", "agent_setting"),
    "service": ("service_header", "listen"),
}


@dataclass(frozen=True)
class AgentFlags:
    base_url: str | None = None
    api_key_env: str | None = None
    max_turns: int | None = None
    max_tokens: int | None = None
    context_window: int | None = None
    reasoning_effort: str | None = None
    agent_env: Sequence[str] = ()
    agent_setting: Sequence[str] = ()
    allow_host: Sequence[str] = ()
    service_header: Sequence[str] = ()
    listen: str | None = None


def choose_agent(text: str, flags: AgentFlags, *, live: bool) -> AgentSpec | Preparation:
    way, _, what = text.partition(":")
    for name in (field.name for field in fields(flags) if getattr(flags, field.name)):
        if name not in _TAKES.get(way, ()):
            ways = " and ".join(f"{other}:" for other, names in _TAKES.items() if name in names)
            raise InputError(f"--{name.replace('_', '-')} is only for {ways} agents, and would do nothing for {way}")
    if way not in _TAKES:
        return parse_agent(text)
    if not (what := what.strip()):
        raise InputError(f"name the agent after {way}:, as `kubedrill run --help` shows")
    variables = Variables.parse(flags.agent_env, flags.agent_setting)
    if way == "image":
        hosts = list(dict.fromkeys(map(parse_host, flags.allow_host)))
        if len(hosts) > _MAX_HOSTS:
            raise InputError(f"--allow-host may be given {_MAX_HOSTS} times")
        return lambda progress: ImageAgent.prepare(what, hosts, variables, progress, live=live)
    if way == "host":
        host = HostAgent.parse(what, variables)
        return lambda _: host
    if way == "service":
        receiver = Receiver.parse(what, flags.service_header, "service:")
        service = ServiceAgent(receiver, checked_address(flags.listen or LOOPBACK))
        return lambda _: service
    model = _model(what, flags)
    return lambda _: model


def _model(name: str, flags: AgentFlags) -> ModelAgent:
    require_stirrup()
    if not (url := flags.base_url or os.environ.get("OPENAI_BASE_URL")):
        raise InputError("stirrup: needs --base-url, the address of an OpenAI-compatible API, which often ends in /v1")
    key = os.environ.get(flags.api_key_env or "OPENAI_API_KEY", "").strip()
    if flags.api_key_env and not key:
        raise InputError("--api-key-env takes the name of the variable that holds the key, and that one is not set")
    if not (key.isascii() and key.isprintable()):
        raise InputError("the API key holds a character that no header can carry")
    window = flags.context_window or _CONTEXT_WINDOW
    max_tokens = flags.max_tokens or min(_MAX_TOKENS, window // 4)
    if max_tokens > window:
        raise InputError(f"--max-tokens is more than the --context-window of {window}")
    url = checked_url(url, "--base-url")
    return ModelAgent(name, url, key or None, flags.max_turns or _TURNS, max_tokens, window, flags.reasoning_effort)
