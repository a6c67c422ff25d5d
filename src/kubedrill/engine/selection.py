"""Selects the container engine: a running private engine, or else the user's Docker, or else a new private one."""

from contextlib import suppress

from kubedrill.engine import host
from kubedrill.engine.commands import CommandTimeoutError
from kubedrill.engine.docker import Docker
from kubedrill.engine.engine import Engine
from kubedrill.engine.home import Home
from kubedrill.engine.private import PrivateEngine
from kubedrill.errors import KubedrillError
from kubedrill.waiting import Progress

_INSTALL_DOCKER = (
    "no Docker engine answers. Install Docker Engine or Docker Desktop and start it, "
    "so that `docker version` works for this user."
)


class UnresponsiveEngineError(KubedrillError):
    """An engine is running and does not answer. It may only be busy, with episodes running on it."""


def find(home: Home) -> Engine | None:
    """Returns the engine that is running, if there is one. It raises if that engine does not answer."""
    private = PrivateEngine(home)
    private_docker = private.docker()
    docker = private_docker or Docker()
    with suppress(CommandTimeoutError):
        if docker.answers():
            return Engine(docker, private if private_docker else None)
        if not private_docker:
            return None
    advice = "`kubedrill down` ends it, with all its episodes" if private_docker else "restart Docker"
    raise UnresponsiveEngineError(
        "the Docker engine is running but does not answer, and was left as it is. "
        f"Try again when the machine is less busy. If it still does not answer, {advice}"
    )


def start(home: Home, progress: Progress) -> Engine:
    """Starts the private engine. Call it only after `find` has returned None."""
    private = PrivateEngine(home)
    if private.was_left_running():
        progress("The private engine has ended, as it does at a reboot, and its cluster with it")
        home.cluster_state.unlink(missing_ok=True)
    elif home.cluster_state.exists():
        raise host.NoEngineError(
            "the Docker engine that holds the cluster does not answer. Start it, so that `docker version` works "
            "for this user, or abandon the cluster with `kubedrill down`"
        )
    if not host.is_linux_root():
        raise host.NoEngineError(f"{_INSTALL_DOCKER} As root on Linux, kubedrill can run one of its own.")
    host.install_missing(
        host.FOR_PRIVATE_ENGINE,
        progress,
        otherwise=f"{_INSTALL_DOCKER} Or, for kubedrill to run one of its own, install",
    )
    return Engine(private.start(progress), private)
