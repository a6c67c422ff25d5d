"""Defines the handle on the container engine in use."""

from dataclasses import dataclass

from kubedrill.engine.docker import Docker
from kubedrill.engine.private import PrivateEngine


@dataclass(frozen=True)
class Engine:
    docker: Docker
    private: PrivateEngine | None = None
    """The private engine that `docker` talks to. It is None if the engine is the user's."""
