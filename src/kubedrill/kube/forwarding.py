"""Runs `kubectl port-forward`, the only way to a pod that works on every host and under any NetworkPolicy."""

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
    """The local port for each of the pod's ports."""
    process: subprocess.Popen[bytes]


@contextmanager
def forward(kubectl: Kubectl, target: str, ports: Mapping[int, int], address: str = LOOPBACK) -> Iterator[Forward]:
    """Forwards the pod's ports while the block runs. `ports` maps them to local ones, where 0 means any free port."""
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
    supervisor: threading.Thread
    """The thread that restarts kubectl. It ends when the pod has gone."""


@contextmanager
def lasting_forward(
    kubectl: Kubectl, target: str, ports: Iterable[int], address: str = LOOPBACK
) -> Iterator[LastingForward]:
    """Forwards the pod's ports to free local ones, and restarts kubectl on the same ports whenever it exits.

    kubectl gives up for good when any one connection breaks.
    """
    closing, forwards = threading.Event(), ExitStack()
    first = forwards.enter_context(forward(kubectl, target, dict.fromkeys(ports, 0), address))

    def supervise() -> None:
        current, failures = first, 0
        with forwards:
            while failures < _ATTEMPTS and not closing.wait(0.2):
                if current.process.poll() is not None:
                    forwards.close()
                    failures += 1
                    with suppress(KubedrillError):
                        current, failures = forwards.enter_context(forward(kubectl, target, first.ports, address)), 0

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield LastingForward(first.ports, supervisor)
    finally:
        closing.set()
        supervisor.join(60)
