"""Runs the relay container, which an agent's own container joins much as a pod's containers join its sandbox.

It holds the working directory, and a network namespace from which only the given routes lead out.
"""

import asyncio
import ipaddress
import json
import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from kubedrill.engine.docker import Docker, without_proxies
from kubedrill.errors import KubedrillError
from kubedrill.record.ending import WORK_DIR
from kubedrill.sandbox import relay
from kubedrill.sandbox.relay import Link
from kubedrill.sandbox.workbench import Workbench
from kubedrill.waiting import wait_until

_TMPFS = "volume-opt=type=tmpfs,volume-opt=device=tmpfs,volume-opt=o=size=256m"
# The relay must listen on port 443 and on a declared address, and read files that an agent wrote as any user.
_CAPABILITIES = ("--cap-drop=ALL", "--cap-add=NET_BIND_SERVICE", "--cap-add=NET_ADMIN", "--cap-add=DAC_OVERRIDE")
_CONNECT_S = 20
_MAX_CONNECTIONS = 200


@dataclass(frozen=True)
class Route:
    """A host and port that the agent may connect to."""

    host: str
    port: int
    target: tuple[str, int]
    """The address that the relay connects to from this machine when the agent uses the route."""


@dataclass
class RelayContainer:
    """A running relay container, with the routes that have connected so far and the errors of those that failed."""

    name: str
    files: Workbench
    reached: set[Route] = field(default_factory=set)
    failures: dict[Route, str] = field(default_factory=dict)

    @property
    def flags(self) -> list[str]:
        """The `docker run` flags that join an agent's container to this one.

        They share a PID namespace, so the agent ends when the relay does, and the relay ends when this process does.
        """
        shared = [f"--{part}=container:{self.name}" for part in ("network", "pid")]
        return [*shared, f"--volumes-from={self.name}", f"--workdir={WORK_DIR}"]


@contextmanager
def start_relay(docker: Docker, image: str, routes: Sequence[Route]) -> Iterator[RelayContainer]:
    name = f"oncall-{secrets.token_hex(4)}"
    hosts = dict.fromkeys(route.host for route in routes)
    addresses = {host: _address_of(host) or f"127.8.0.{number}" for number, host in enumerate(hosts, 1)}
    command = [
        *("docker", "run", "--rm", "--interactive", "--log-driver=none", "--network=none", "--read-only"),
        *_CAPABILITIES,
        *(f"--name={name}", "--hostname=workbench", f"--mount=type=volume,dst={WORK_DIR},{_TMPFS}"),
        *without_proxies(),
        *(f"--add-host={host}:{addresses[host]}" for host in hosts if not _address_of(host)),
        *(image, "python3", "-c", Path(relay.__file__).read_text()),
        json.dumps([(addresses[route.host], route.port) for route in routes]),
    ]
    container = RelayContainer(name, Workbench(["docker", "exec", "-i", f"--workdir={WORK_DIR}", name], docker.env))
    end = _HostEnd(container, routes)
    thread = threading.Thread(target=lambda: asyncio.run(end.serve(command, docker)), daemon=True)
    thread.start()
    try:
        wait_until("the relay starts", lambda: end.ready or not thread.is_alive(), timeout_s=60, interval_s=0.05)
        if not end.ready:
            raise KubedrillError(f"the relay for the agent's container did not start: {end.stderr_text}")
        container.files.ensure("chmod 777 .")
        yield container
    finally:
        docker.succeeds("rm", "--force", "--volumes", name)
        thread.join(30)


def _address_of(host: str) -> str | None:
    with suppress(ValueError):
        return str(ipaddress.IPv4Address("127.0.0.1" if host == "localhost" else host))
    return None


class _HostEnd:
    def __init__(self, container: RelayContainer, routes: Sequence[Route]) -> None:
        self._container = container
        self._routes = {str(number).encode(): route for number, route in enumerate(routes)}
        self.ready, self.stderr_text = False, ""

    async def serve(self, command: list[str], docker: Docker) -> None:
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(
            *command, stdin=pipe, stdout=pipe, stderr=pipe, env=dict(docker.env), start_new_session=True
        )
        assert process.stdin and process.stdout and process.stderr
        link, connections = Link(process.stdout, process.stdin), set[asyncio.Task[None]]()
        stderr = asyncio.create_task(process.stderr.read(4000))
        with suppress(OSError):
            async for kind, number, data in link.requests():
                if kind == relay.READY:
                    self.ready = True
                else:
                    route = self._routes.get(data) if len(connections) < _MAX_CONNECTIONS else None
                    connections.add(connection := asyncio.create_task(self._connect(link, number, route)))
                    connection.add_done_callback(connections.discard)
        for sink in link.sockets.values():
            sink.transport.abort()
        process.stdin.close()
        async with asyncio.timeout(30):
            self.stderr_text = (await stderr).decode(errors="replace").strip()
            await process.communicate()

    async def _connect(self, link: Link, number: int, route: Route | None) -> None:
        source = None
        try:
            if route:
                async with asyncio.timeout(_CONNECT_S):
                    source, link.sockets[number] = await asyncio.open_connection(*route.target)
                self._container.reached.add(route)
        except OSError as error:
            assert route
            self._container.failures[route] = error.strerror or str(error) or "it timed out"
        with suppress(OSError):
            await link.send(relay.READY, number)
            await (link.pump(number, source) if source else link.abort(number))
