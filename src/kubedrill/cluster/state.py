"""What is known of a cluster between commands. The file exists only once the cluster is whole."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from kubedrill.engine.home import Home
from kubedrill.errors import InputError
from kubedrill.files.atomic import write_whole
from kubedrill.files.json_files import read_model
from kubedrill.kube.kubectl import Kubectl
from kubedrill.model.images import Images


@dataclass(frozen=True)
class Cluster:
    kubeconfig: Path
    kubectl: Kubectl
    images: Images
    home: Path
    node: str
    """The one that Faults know as ${cluster.node}."""
    context: str | None = None
    """Set if the cluster is the user's, and so may hold others' work."""
    allows_cluster_scope: bool = True
    inotify_instances: int | None = None
    """The kernel's limit on them, if it is known."""


class ClusterState(BaseModel, frozen=True):
    stand_ins: bool
    architecture: str
    node_image: str
    nodes: list[str]
    # A hash of the settings that only a new cluster can take on.
    definition: str
    images: Images
    inotify_instances: int | None = None


def exists(home: Home) -> bool:
    return home.cluster_state.exists()


def load(home: Home) -> ClusterState | None:
    try:
        return read_model(home.cluster_state, ClusterState) if exists(home) else None
    except InputError as error:
        raise InputError(
            f"{error}\nThe cluster was left as it is. Mend the file, or remove the cluster with `kubedrill down`"
        ) from None


def save(home: Home, state: ClusterState) -> None:
    write_whole(home.cluster_state, state.model_dump_json(indent=2))


def forget(home: Home) -> None:
    home.cluster_state.unlink(missing_ok=True)
