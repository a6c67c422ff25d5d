"""The adapter for `image:REF`.

The container sees no file of this machine, and reaches only the gateway and --allow-host.
"""

import hashlib
import re
import secrets
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from kubedrill import cluster as clusters
from kubedrill.agents.adapters.image.build_context import BuildContext
from kubedrill.agents.protocol import Page, Profile
from kubedrill.agents.support.processes import supervise
from kubedrill.agents.support.variables import Variables
from kubedrill.engine.commands import CommandError
from kubedrill.engine.docker import without_proxies
from kubedrill.errors import InputError, KubedrillError, ProviderError
from kubedrill.images import recipe
from kubedrill.images.definitions import name_in_engine
from kubedrill.kube.forwarding import LOOPBACK
from kubedrill.model.observers.endpoints import KUBERNETES_PORT
from kubedrill.record.ending import WORK_DIR, Ending
from kubedrill.sandbox.agent_script import AgentScript
from kubedrill.sandbox.container import Sandboxes
from kubedrill.sandbox.exits import PROVIDER_FAILED
from kubedrill.sandbox.preparation import prepare_sandboxes
from kubedrill.sandbox.relay_container import RelayContainer, Route, start_relay
from kubedrill.sandbox.workbench import Workbench
from kubedrill.waiting import Progress

_GATEWAY = "gateway"
_CONFINED = ("--cap-drop=ALL", "--security-opt=no-new-privileges", "--log-driver=none")
# A package manager needs these. None of them reaches the network or another user's memory.
_TO_INSTALL = tuple(f"--cap-add={name}" for name in ("CHOWN", "DAC_OVERRIDE", "FOWNER", "SETGID", "SETUID"))
_LIMITS = ("--cpus=1", "--memory=4g", "--memory-swap=4g", "--pids-limit=1024")
_BUILD_S = 1800


def parse_host(text: str) -> Route:
    """Reads a value of --allow-host, which is HOST, HOST:PORT or a URL."""
    found = re.fullmatch(r"(?:(https?)://)?([a-z0-9][a-z0-9._-]*)(?::([0-9]{1,5}))?(?:/.*)?", text.strip().lower())
    if not found or found[2] == _GATEWAY or not 0 < int(found[3] or 1) < 65536:
        raise InputError(f"--allow-host takes a name or an IPv4 address, with a port if it is not 443, not {text!r}")
    port = int(found[3] or (80 if found[1] == "http" else 443))
    return Route(found[2], port, (found[2], port))


@dataclass(frozen=True)
class ImageAgent:
    given: str
    """The image's reference or build folder, as the user typed it."""
    image_id: str
    source: str
    """The digest of the build folder, or the id of a ready-made image. Two builds of one folder differ in their ids."""
    hosts: Sequence[Route]
    variables: Variables
    sandboxes: Sandboxes

    @classmethod
    def prepare(
        cls, given: str, hosts: Sequence[Route], variables: Variables, progress: Progress, *, live: bool
    ) -> "ImageAgent":
        """Builds or pulls the image, unless the engine already has it."""
        sandboxes = prepare_sandboxes(progress)
        docker, reference, source = sandboxes.docker, given, None
        is_folder = Path(given, "Dockerfile").is_file()
        workbench = name_in_engine(clusters.up(progress).images.workbench) if live and is_folder else sandboxes.image
        try:
            if is_folder:
                context = BuildContext.of(Path(given))
                source = context.digest()
                reference = f"{recipe.LOCAL}/agent:{hashlib.sha256((source + workbench).encode()).hexdigest()[:7]}"
                if not docker.has_image(reference):
                    progress(f"Building {given}")
                    with tempfile.TemporaryDirectory(dir=sandboxes.scratch) as copy:
                        context.copy_to(Path(copy))
                        docker.build(
                            f"--tag={reference}", f"--build-arg=WORKBENCH={workbench}", copy, timeout_s=_BUILD_S
                        )
            elif not docker.has_image(given):
                progress(f"Pulling {given}")
                docker.run("pull", "--", given, timeout_s=_BUILD_S)
            image_id = docker.run("image", "inspect", "--format={{.Id}}", "--", reference)
        except PermissionError as error:
            raise InputError(f"cannot read {error.filename}; list it in {given}/.dockerignore") from None
        except CommandError as error:
            raise InputError(
                f"{given} is neither an image that can be pulled nor a folder that builds: {error}"
            ) from None
        return cls(given, image_id, source or image_id, hosts, variables, sandboxes)

    def profile(self) -> Profile:
        name = Path(self.given).resolve().name if self.source != self.image_id else self.given
        hosts = [f"{route.host}:{route.port}" for route in self.hosts]
        return Profile(
            name=self.variables.named(f"image:{name}"),
            identity=[self.source, *self.variables.identity, *sorted(hosts)],
            sandboxed=True,
            options={**self.variables.options, "allow_host": [*hosts]},
            images={"agent": self.image_id},
            secrets=self.variables.secrets,
        )

    def respond(self, page: Page) -> Ending:
        with self._relay_for(page) as (relay, flags, env):

            def run_agent() -> Ending:
                with self._container(relay, flags, env) as name:
                    ran = supervise(["docker", "start", "--attach", name], page.clock, self.sandboxes.docker.env)
                return ran.ending(AgentScript(relay.files).files())

            ending = page.clock.with_handover(run_agent, AgentScript(relay.files).prepare_handover)
        if ending.answer is None and ending.exit_code != PROVIDER_FAILED:
            self._require_a_host(relay)
        return ending

    @contextmanager
    def idle_container(self, page: Page) -> Iterator[tuple[str, Workbench]]:
        """Starts the container without its command, for a harness that installs and runs an agent there.

        It yields the container's name, and a way to the working directory that does not depend on the container.
        """
        with self._relay_for(page) as (relay, flags, env):
            idle = [*flags, *_TO_INSTALL, "--entrypoint=sleep"]
            with self._container(relay, idle, env, "infinity") as name:
                self.sandboxes.docker.run("start", name)
                yield name, relay.files

    @contextmanager
    def _relay_for(self, page: Page) -> Iterator[tuple[RelayContainer, list[str], dict[str, str]]]:
        """Yields a relay that holds the task, with the flags and the variables of a container that joins it."""
        with ExitStack() as stack:
            ports = stack.enter_context(page.access.forwarded()) if page.access else {}
            routes = [*self.hosts, *(Route(_GATEWAY, port, (LOOPBACK, local)) for port, local in ports.items())]
            relay = stack.enter_context(start_relay(self.sandboxes.docker, self.sandboxes.image, routes))
            relay.files.put("task.md", page.task.encode())
            flags, env = relay.flags, self.variables.env
            if page.access:
                relay.files.put("kubeconfig", page.access.kubeconfig(_GATEWAY, KUBERNETES_PORT).encode())
                env = page.access.without_own_aws(env)
                env |= {"KUBECONFIG": f"{WORK_DIR}/kubeconfig", **page.access.endpoints(_GATEWAY)}
            else:
                flags.append(stack.enter_context(self.sandboxes.snapshot(page.snapshot, page.clock.limit_s)))
            yield relay, flags, env

    @contextmanager
    def _container(
        self, relay: RelayContainer, flags: list[str], env: Mapping[str, str], *command: str
    ) -> Iterator[str]:
        """Creates the agent's container, yields its name, and removes it."""
        docker, name = self.sandboxes.docker, f"{relay.name}-{secrets.token_hex(2)}"
        try:
            # The variables go in a file, since anyone on this machine can read a command line.
            with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
                file.writelines(f"{variable}={value}\n" for variable, value in env.items())
                file.flush()
                settings = (f"--name={name}", f"--env-file={file.name}", *flags, *_CONFINED, *_LIMITS)
                docker.run("create", "--rm", *settings, *without_proxies(kept=env), self.image_id, *command)
            yield name
        except CommandError as error:
            raise KubedrillError(f"the engine failed on the container of {self.given}: {error}") from None
        finally:
            docker.succeeds("rm", "--force", "--volumes", name)

    def _require_a_host(self, relay: RelayContainer) -> None:
        """Raises ProviderError if the agent tried its allowed hosts and reached none.

        This is the only failure of a provider that kubedrill can see for itself, and that the agent cannot fake.
        """
        failed = [route for route in self.hosts if route in relay.failures]
        if failed and not relay.reached.intersection(self.hosts):
            host = f"{failed[0].host}:{failed[0].port}"
            raise ProviderError(f"the agent left no answer, and could not reach {host}: {relay.failures[failed[0]]}")
