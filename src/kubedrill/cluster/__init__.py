"""The kind cluster, the container engine under it, and the images that it runs."""

from kubedrill.cluster.lifecycle import add_releases, down, join, running, up
from kubedrill.cluster.state import Cluster

__all__ = ["Cluster", "add_releases", "down", "join", "running", "up"]
