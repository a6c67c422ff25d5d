"""Keeps an open incident's gateway forwarded to loopback: python -m kubedrill.suite.tunnel OPENING KUBECTL...

It outlives `open`, and ends by itself once its opening or the gateway is gone.
"""

import sys
import time
from pathlib import Path
from typing import Self

from kubedrill.kube.forwarding import lasting_forward
from kubedrill.kube.kubectl import Kubectl
from kubedrill.model.base import Data
from kubedrill.model.endpoints import GATEWAY_PORTS
from kubedrill.model.episode import MOST_TIME_S, Namespaces
from kubedrill.model.record import write_whole


class Opening(Data):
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


def openings(home: Path) -> list[tuple[Path, Opening]]:
    return [(path, Opening.load(path)) for path in sorted((home / "incidents").glob("*.json"))]


def keep_forwarding(path: Path, kubectl: Kubectl) -> None:
    opening = Opening.load(path)
    deadline = time.monotonic() + MOST_TIME_S
    with lasting_forward(kubectl.within(opening.namespaces.observers), "pod/gateway", GATEWAY_PORTS) as link:
        write_whole(path, opening.model_copy(update={"ports": link.ports}).model_dump_json())
        while link.keeper.is_alive() and path.exists() and time.monotonic() < deadline:
            time.sleep(0.2)


if __name__ == "__main__":
    keep_forwarding(Path(sys.argv[1]), Kubectl(Path(sys.argv[2]), tuple(sys.argv[3:])))
