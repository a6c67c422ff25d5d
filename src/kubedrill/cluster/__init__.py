"""The kind cluster, the container engine under it, and the images that it runs."""

from kubedrill.cluster.lifecycle import add_releases, down, join, running, sandboxes, up
from kubedrill.cluster.state import Cluster
from kubedrill.engine.host import NoEngineError

__all__ = ["Cluster", "NoEngineError", "add_releases", "down", "join", "running", "sandboxes", "up"]
