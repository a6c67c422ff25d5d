"""The kind cluster, the container engine under it, and the images that it runs."""

from kubedrill.cluster.host import NoEngineError
from kubedrill.cluster.lifecycle import Cluster, add_releases, down, running, sandboxes, up

__all__ = ["Cluster", "NoEngineError", "add_releases", "down", "running", "sandboxes", "up"]
