"""This package provides the cluster that episodes run on: a kind cluster, or an external one that the user has.

Start with `lifecycle.py`. `bring_up.py`, `kind.py` and `nodes.py` create a kind cluster, and `external.py` connects to
an external one. On either, `install.py` installs the operator and `doctor.py` checks what episodes rely on.
"""

from kubedrill.cluster.lifecycle import add_releases, down, join, mirror, running, up
from kubedrill.cluster.state import Cluster

__all__ = ["Cluster", "add_releases", "down", "join", "mirror", "running", "up"]
