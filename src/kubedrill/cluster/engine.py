"""Which container engine the cluster runs on: the user's if one answers, or else a private one."""

from dataclasses import dataclass

from kubedrill.cluster import host
from kubedrill.cluster.docker import Docker
from kubedrill.cluster.home import Home
from kubedrill.cluster.private_engine import PrivateEngine
from kubedrill.waiting import Progress

_INSTALL_DOCKER = (
    "no Docker engine answers. Install Docker Engine or Docker Desktop and start it, "
    "so that `docker version` works for this user."
)


@dataclass(frozen=True)
class Engine:
    docker: Docker
    private: PrivateEngine | None = None


def find(home: Home) -> Engine | None:
    private = PrivateEngine(home)
    if docker := private.docker():
        return Engine(docker, private) if docker.answers() else None
    return Engine(Docker()) if Docker().answers() else None


def start(home: Home, progress: Progress) -> Engine:
    if not host.is_linux_root():
        raise host.NoEngineError(f"{_INSTALL_DOCKER} As root on Linux, kubedrill can run one of its own.")
    host.provide(
        host.FOR_PRIVATE_ENGINE,
        progress,
        otherwise=f"{_INSTALL_DOCKER} Or, for kubedrill to run one of its own, install",
    )
    private = PrivateEngine(home)
    return Engine(private.start(progress), private)
