"""A home is the directory that holds one cluster's state and caches. Two homes share nothing."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from kubedrill.errors import InputError


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def current(cls) -> "Home":
        try:
            chosen = Path(os.environ.get("KUBEDRILL_HOME") or platformdirs.user_cache_dir("kubedrill")).expanduser()
        except RuntimeError:
            raise InputError("this user has no home directory; set KUBEDRILL_HOME to a folder for the cache") from None
        return cls(chosen.resolve())

    @property
    def key(self) -> str:
        """A short hash of the path, which keeps the names of different homes' containers and cgroups apart."""
        return hashlib.sha256(bytes(self.path)).hexdigest()[:6]

    @property
    def cluster_name(self) -> str:
        # Agents see it in the nodes' names, so it does not name the testbed.
        return f"shop-{self.key}"

    @property
    def kubeconfig(self) -> Path:
        return self.path / "kubeconfig"

    @property
    def cluster_state(self) -> Path:
        """The file that describes the kind cluster. It exists only once the cluster is complete."""
        return self.path / "cluster.json"

    @property
    def scratch(self) -> Path:
        return self.path / "scratch"
