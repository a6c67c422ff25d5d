"""Keeps an open incident's gateway forwarded to loopback: python -m kubedrill.suite.tunnel TICKET KUBECTL...

It outlives `open`, and ends by itself once its ticket or the gateway is gone.
"""

import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from kubedrill.errors import KubedrillError
from kubedrill.kube.forwarding import forward
from kubedrill.kube.kubectl import Kubectl
from kubedrill.model.base import Data
from kubedrill.model.endpoints import GATEWAY_PORTS
from kubedrill.model.episode import Namespaces
from kubedrill.model.record import write_whole

_ATTEMPTS = 3
# The longest that an Episode may stay open.
_LIFETIME_S = 86400


class Ticket(Data):
    """What `submit` needs. It names the task, so it is kept with the cluster and not in the agent's folder."""

    episode: str
    scenario: str
    namespaces: Namespaces
    folder: Path
    ports: dict[int, int] = {}

    def save(self, home: Path) -> Path:
        path = home / "incidents" / f"{self.episode}.json"
        write_whole(path, self.model_dump_json())
        return path

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.model_validate_json(path.read_bytes())


def tickets(home: Path) -> list[tuple[Path, Ticket]]:
    return [(path, Ticket.load(path)) for path in sorted((home / "incidents").glob("*.json"))]


def keep_forwarding(path: Path, kubectl: Kubectl) -> None:
    ticket = Ticket.load(path)
    ports, failures = dict.fromkeys(GATEWAY_PORTS, 0), 0
    deadline = time.monotonic() + _LIFETIME_S

    def is_wanted() -> bool:
        return path.exists() and time.monotonic() < deadline

    # kubectl gives up for good when any one connection breaks.
    while failures < _ATTEMPTS and is_wanted():
        failures += 1
        with (
            suppress(KubedrillError),
            forward(kubectl.within(ticket.namespaces.observers), "pod/gateway", ports) as link,
        ):
            if ports != link.ports:
                ports = link.ports
                write_whole(path, ticket.model_copy(update={"ports": ports}).model_dump_json())
            failures = 0
            while link.process.poll() is None and is_wanted():
                time.sleep(0.2)


if __name__ == "__main__":
    keep_forwarding(Path(sys.argv[1]), Kubectl(Path(sys.argv[2]), tuple(sys.argv[3:])))
