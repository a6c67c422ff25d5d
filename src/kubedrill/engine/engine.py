"""The container engine in use, which is the user's Docker or the private one."""

from dataclasses import dataclass

from kubedrill.engine.docker import Docker
from kubedrill.engine.private import PrivateEngine


@dataclass(frozen=True)
class Engine:
    docker: Docker
    private: PrivateEngine | None = None
