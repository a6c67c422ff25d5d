"""Defines the handle on a running cluster, and the state of a kind cluster that is saved between commands."""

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
    """A running cluster, kind or external, with the images that its nodes can pull."""

    kubeconfig: Path
    kubectl: Kubectl
    images: Images
    home: Path
    node: str
    """The node that Faults refer to as ${cluster.node}."""
    context: str | None = None
    """The kubeconfig context of an external cluster, which may run other workloads. It is None for kind."""
    allows_cluster_scope: bool = True
    inotify_instances: int | None = None
    """The kernel's limit on inotify instances, if it is known."""


class ClusterState(BaseModel, frozen=True):
    """The contents of the home's cluster.json, which is written only once the kind cluster is complete."""

    stand_ins: bool
    """Whether the images are built on stand-ins for the public base images."""
    architecture: str
    node_image: str
    nodes: list[str]
    definition: str
    """A digest of the settings that can change only by recreating the cluster."""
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
