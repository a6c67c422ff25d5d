"""Turns --agent and its flags into an agent. Every mistake in them is reported before anything is started."""

from collections.abc import Callable, Sequence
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


@dataclass(frozen=True)
class AgentFlags(ModelFlags):
    """The flags of `kubedrill run` that configure an agent. Each field is named after its flag."""

    agent_env: Sequence[str] = ()
    agent_setting: Sequence[str] = ()
    allow_host: Sequence[str] = ()
    service_header: Sequence[str] = ()
    listen: str | None = None


@dataclass(frozen=True)
class Adapter:
    """One way to connect an agent, as `--agent PREFIX:ARGUMENT` selects it."""

    choose: Callable[[str, AgentFlags, bool], Preparation]
    """Checks ARGUMENT and the flags, and starts nothing. Its last parameter is true if the tasks are live."""
    flags: tuple[str, ...]
    """The fields of AgentFlags that this adapter reads. Any other is refused, since it would do nothing."""


def _choose_stirrup(model_name: str, flags: AgentFlags, live: bool) -> Preparation:
    require_stirrup()
    agent = ModelAgent(Model.choose(model_name, flags))
    return lambda _: agent


def _choose_image(reference: str, flags: AgentFlags, live: bool) -> Preparation:
    variables = Variables.parse(flags.agent_env, flags.agent_setting)
    hosts = list(dict.fromkeys(map(parse_host, flags.allow_host)))
    if len(hosts) > _MAX_HOSTS:
        raise InputError(f"--allow-host may be given {_MAX_HOSTS} times at most")
    return lambda progress: ImageAgent.prepare(reference, hosts, variables, progress, live=live)


def _choose_host(command: str, flags: AgentFlags, live: bool) -> Preparation:
    return HostAgent.parse(command, Variables.parse(flags.agent_env, flags.agent_setting)).prepare


def _choose_service(url: str, flags: AgentFlags, live: bool) -> Preparation:
    receiver = Receiver.parse(url, flags.service_header, "service:")
    agent = ServiceAgent(receiver, checked_address(flags.listen or LOOPBACK))
    return lambda _: agent


ADAPTERS = {
    "stirrup": Adapter(_choose_stirrup, tuple(field.name for field in fields(ModelFlags))),
    "image": Adapter(_choose_image, ("agent_env", "agent_setting", "allow_host")),
    "host": Adapter(_choose_host, ("agent_env", "agent_setting")),
    "service": Adapter(_choose_service, ("service_header", "listen")),
}
"""Every adapter, by its prefix in --agent. CONTRIBUTING.md says how to add one."""


def choose_agent(text: str, flags: AgentFlags, *, live: bool) -> AgentSpec | Preparation:
    """Reads the value of --agent. A baseline or a script needs no adapter, and is returned as an AgentSpec."""
    if text.encode(errors="replace").decode() != text:
        raise InputError(
            f"--agent {text} holds a byte that is not UTF-8; rename the file, or put the command in a script"
        )
    prefix, _, argument = text.partition(":")
    adapter = ADAPTERS.get(prefix)
    for name in (field.name for field in fields(flags) if getattr(flags, field.name)):
        if not (adapter and name in adapter.flags):
            users = " and ".join(f"{other}:" for other in ADAPTERS if name in ADAPTERS[other].flags)
            raise InputError(
                f"--{name.replace('_', '-')} is only for {users} agents, and would do nothing for {prefix}"
            )
    if not adapter:
        return parse_agent(text)
    if not (argument := argument.strip()):
        raise InputError(f"name the agent after {prefix}:, as `kubedrill run --help` shows")
    return adapter.choose(argument, flags, live)
