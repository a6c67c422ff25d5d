"""Port-forwards: the one way to a pod that works on every host, and whatever its NetworkPolicies say."""

import re
import subprocess
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from kubedrill.errors import KubedrillError
from kubedrill.kube.kubectl import Kubectl, KubectlError
from kubedrill.waiting import wait_until

LOOPBACK = "127.0.0.1"

_ATTEMPTS = 3


@dataclass(frozen=True)
class Forward:
    ports: dict[int, int]
    """The port on loopback for each of the pod's."""
    process: subprocess.Popen[bytes]


@contextmanager
def forward(kubectl: Kubectl, target: str, ports: Mapping[int, int], address: str = LOOPBACK) -> Iterator[Forward]:
    """`ports` maps the pod's ports to local ones. A local port of 0 takes any that is free."""
    pairs = [f"{local or ''}:{remote}" for remote, local in ports.items()]
    command = kubectl.command("port-forward", f"--address={address}", "--pod-running-timeout=10s", target, *pairs)
    # kubectl prints a line for each connection, and would block on a pipe that nobody reads.
    with tempfile.NamedTemporaryFile() as output:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)

        def listening() -> dict[int, int] | None:
            ended = process.poll() is not None
            text = Path(output.name).read_text(errors="replace")
            if ended:
                raise KubectlError(f"cannot forward to {target}: {text.strip()}")
            found = {int(remote): int(local) for local, remote in re.findall(r":(\d+) -> (\d+)\n", text)}
            return found if len(found) == len(ports) else None

        try:
            found = wait_until(f"{target} is forwarded", listening, timeout_s=30, interval_s=0.05)
            yield Forward(found, process)
        finally:
            process.kill()
            process.wait(timeout=10)


@dataclass(frozen=True)
class LastingForward:
    ports: dict[int, int]
    keeper: threading.Thread
    """It ends when the pod has gone."""


@contextmanager
def lasting_forward(
    kubectl: Kubectl, target: str, ports: Iterable[int], address: str = LOOPBACK
) -> Iterator[LastingForward]:
    """Started again on the same ports whenever it ends: kubectl gives up for good when any one connection breaks."""
    closing, links = threading.Event(), ExitStack()
    first = links.enter_context(forward(kubectl, target, dict.fromkeys(ports, 0), address))

    def keep() -> None:
        link, failures = first, 0
        with links:
            while failures < _ATTEMPTS and not closing.wait(0.2):
                if link.process.poll() is not None:
                    links.close()
                    failures += 1
                    with suppress(KubedrillError):
                        link, failures = links.enter_context(forward(kubectl, target, first.ports, address)), 0

    keeper = threading.Thread(target=keep, daemon=True)
    keeper.start()
    try:
        yield LastingForward(first.ports, keeper)
    finally:
        closing.set()
        keeper.join(60)
