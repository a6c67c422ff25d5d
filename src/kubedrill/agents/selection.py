"""From --agent and the flags that go with it to the agent, with every mistake found before anything is started."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

from kubedrill.agents.adapters.host.agent import HostAgent
from kubedrill.agents.adapters.image.agent import ImageAgent, parse_host
from kubedrill.agents.adapters.service.agent import ServiceAgent, checked_address
from kubedrill.agents.adapters.stirrup.agent import ModelAgent, require_stirrup
from kubedrill.agents.adapters.stirrup.providers.settings import Model, ModelFlags
from kubedrill.agents.baselines.builtin import parse_agent
from kubedrill.agents.protocol import Preparation
from kubedrill.agents.support.receivers import Receiver
from kubedrill.agents.support.variables import Variables
from kubedrill.errors import InputError
from kubedrill.kube.forwarding import LOOPBACK
from kubedrill.model.episode import AgentSpec

_MAX_HOSTS = 100

_ADAPTER_FLAGS = {
    "stirrup": tuple(field.name for field in fields(ModelFlags)),
    "image": ("agent_env", "agent_setting", "allow_host"),
    "host": ("agent_env", "agent_setting"),
    "service": ("service_header", "listen"),
}


@dataclass(frozen=True)
class AgentFlags(ModelFlags):
    agent_env: Sequence[str] = ()
    agent_setting: Sequence[str] = ()
    allow_host: Sequence[str] = ()
    service_header: Sequence[str] = ()
    listen: str | None = None


def choose_agent(text: str, flags: AgentFlags, *, live: bool) -> AgentSpec | Preparation:
    if text.encode(errors="replace").decode() != text:
        raise InputError(
            f"--agent {text} holds a byte that is not UTF-8; rename the file, or put the command in a script"
        )
    way, _, what = text.partition(":")
    for name in (field.name for field in fields(flags) if getattr(flags, field.name)):
        if name not in _ADAPTER_FLAGS.get(way, ()):
            ways = " and ".join(f"{other}:" for other, names in _ADAPTER_FLAGS.items() if name in names)
            raise InputError(f"--{name.replace('_', '-')} is only for {ways} agents, and would do nothing for {way}")
    if way not in _ADAPTER_FLAGS:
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
        return HostAgent.parse(what, variables).prepare
    if way == "service":
        receiver = Receiver.parse(what, flags.service_header, "service:")
        service = ServiceAgent(receiver, checked_address(flags.listen or LOOPBACK))
        return lambda _: service
    require_stirrup()
    model = ModelAgent(Model.choose(what, flags))
    return lambda _: model
