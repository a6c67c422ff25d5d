"""Installs and uninstalls the CRDs, the RBAC rules, the admission policies and the operator."""

import hashlib
import json
import secrets
import shlex
from collections.abc import Iterable
from pathlib import Path

import yaml

from kubedrill import assets
from kubedrill.cluster import capacity, doctor
from kubedrill.cluster.operator_health import DEPLOYMENT, await_operator
from kubedrill.cluster.state import Cluster
from kubedrill.errors import InputError
from kubedrill.files.atomic import write_whole
from kubedrill.kube.api import OUR_NAMESPACE
from kubedrill.kube.kubectl import Kubectl, KubectlError
from kubedrill.model.base import KubeObject, ref_of
from kubedrill.model.episode import Namespaces, Phase
from kubedrill.model.objects import ENDPOINT_SLICE, EVENT, SHOP_KINDS
from kubedrill.planning.rendering.manifests import render
from kubedrill.waiting import Progress

_DIGEST_ANNOTATION = "installed"
_OWNER_ANNOTATION = "owner"
# Agents can read some of these objects, so the label does not name the testbed.
_LABEL, _OURS = "platform.internal/part-of", "platform"
_CLUSTER_SCOPED_KINDS = (
    "validatingadmissionpolicybindings,validatingadmissionpolicies,customresourcedefinitions,"
    "clusterrolebindings,clusterroles,priorityclasses,namespaces"
)
_EPISODES = "episodes.kubedrill.dev"
_PULSE = "daemonset/pulse"
_DELETION_S = 300


def manifests(cluster: Cluster, slots: int = 1) -> list[KubeObject]:
    crds = yaml.load_all((assets.ROOT / "manifests" / "crds.yaml").read_bytes(), yaml.CSafeLoader)
    objects = render(
        "operator",
        images=cluster.images,
        node=cluster.node,
        slots=slots,
        external=bool(cluster.context),
        cluster_scope=cluster.allows_cluster_scope,
        watched=[kind.plural for kind in (*SHOP_KINDS.values(), EVENT, ENDPOINT_SLICE)],
    )
    return [obj | {"metadata": obj["metadata"] | {"labels": {_LABEL: _OURS}}} for obj in (*crds, *objects)]


def require_free_names(cluster: Cluster) -> None:
    """Raises if the cluster already has somebody else's object under a name that kubedrill would install.

    Applying would take that object over, and uninstalling would delete it.
    """
    ours = {ref_of(obj) for obj in manifests(cluster)}
    theirs = json.loads(
        cluster.kubectl.run("get", _CLUSTER_SCOPED_KINDS, f"--selector={_LABEL}!={_OURS}", "--output=json")
    )
    if taken := sorted(ours & set(map(ref_of, theirs["items"]))):
        raise InputError(
            f"{cluster.context} has objects of its own under names that kubedrill needs: {', '.join(taken)}"
        )


def episodes_of_another_home(kubectl: Kubectl, home: Path) -> list[str]:
    """Returns the cluster's Episodes if another home installed the operator. Homes can share an external cluster."""
    if _annotation(kubectl, _OWNER_ANNOTATION) in ("", _home_id(home)):
        return []
    return kubectl.run("get", _EPISODES, "--output=name").split()


def install(cluster: Cluster, progress: Progress) -> None:
    """Makes the cluster ready to play episodes. It changes nothing if the same manifests are already installed."""
    doctor.require_network_policy(cluster, progress)
    objects = manifests(cluster, capacity.slots(cluster))
    owner = _home_id(cluster.home)
    digest = hashlib.sha256(json.dumps([owner, *objects]).encode()).hexdigest()[:16]
    kubectl = cluster.kubectl.within(OUR_NAMESPACE)
    if (installed := _annotation(kubectl, _DIGEST_ANNOTATION)) == digest:
        await_operator(cluster.kubectl)
        return
    if cluster.context and (theirs := episodes_of_another_home(kubectl, cluster.home)):
        raise InputError(
            f"another machine or KUBEDRILL_HOME has Episodes in {cluster.context}, such as {theirs[0]}. "
            f"Wait until they are gone. If nobody wants their results: kubectl delete {_EPISODES} --all"
        )
    _refuse_upgrade_under_episodes(kubectl, cluster.images.testbed)

    if advice := capacity.inotify_advice(cluster):
        progress(advice)
    progress("Starting the operator")
    if installed:
        kubectl.run("annotate", DEPLOYMENT, f"{_DIGEST_ANNOTATION}-")
    if cluster.context:
        require_free_names(cluster)
    crds = [obj for obj in objects if obj["kind"] == "CustomResourceDefinition"]
    cluster.kubectl.apply(crds, "--server-side", "--force-conflicts")
    cluster.kubectl.run("wait", "--for=condition=Established", *map(ref_of, crds))
    cluster.kubectl.apply(objects[len(crds) :], "--server-side", "--force-conflicts")
    await_operator(cluster.kubectl)
    # The digest is written last, so that an interrupted installation is repeated.
    kubectl.run("annotate", "--overwrite", DEPLOYMENT, f"{_DIGEST_ANNOTATION}={digest}", f"{_OWNER_ANNOTATION}={owner}")


def uninstall(kubectl: Kubectl, progress: Progress) -> None:
    def delete(*what: str) -> None:
        kubectl.run("delete", *what, "--ignore-not-found", f"--timeout={_DELETION_S}s", timeout_s=_DELETION_S + 30)

    # Episodes go first, while the operator still runs: it undoes their cluster-scoped changes and frees stuck
    # namespaces.
    if kubectl.run("get", "crd", _EPISODES, "--ignore-not-found"):
        try:
            delete(_EPISODES, "--all")
        except KubectlError:
            progress("The operator did not clean up, so changes made by cluster-scoped Faults remain")
            for episode in kubectl.run("get", _EPISODES, "--output=name").split():
                kubectl.run("patch", episode, "--type=merge", '--patch={"metadata": {"finalizers": null}}')
    namespaces = json.loads(kubectl.run("get", "namespaces", "--output=json"))["items"]
    if left := [ref_of(namespace) for namespace in namespaces if Namespaces.has_made(namespace)]:
        delete(*left)
    delete(_CLUSTER_SCOPED_KINDS, f"--selector={_LABEL}={_OURS}")


def episodes_under_way(episodes: Iterable[KubeObject]) -> list[str]:
    """Returns the names of the Episodes that have started, and have neither ended nor been deleted."""
    phases = {
        episode["metadata"]["name"]: Phase(episode.get("status", {}).get("phase", Phase.PENDING))
        for episode in episodes
        if "deletionTimestamp" not in episode["metadata"]
    }
    return [name for name, phase in phases.items() if phase is not Phase.PENDING and not phase.is_final]


def _refuse_upgrade_under_episodes(kubectl: Kubectl, image: str) -> None:
    """Raises if this image would replace the operator and the pulse in the middle of an Episode.

    The pulse's log is the only evidence that a node stalled, and it goes with the pod. Without it, a stall would be
    charged to the agent, and building the new image can cause one.
    """
    running = kubectl.run("get", _PULSE, "--ignore-not-found", "--output=jsonpath={.spec.template..image}")
    if running in ("", image):
        return
    if names := episodes_under_way(json.loads(kubectl.run("get", _EPISODES, "--output=json"))["items"]):
        delete = shlex.join(kubectl.command("delete", _EPISODES, "--wait=false", *names))
        raise InputError(
            f"another version of kubedrill is playing {', '.join(names)}, and an upgrade now could change their "
            f"scores. Let them end, or submit them if they are open incidents. If nobody wants their results: {delete}"
        )


def _annotation(kubectl: Kubectl, name: str) -> str:
    """Returns an annotation of the operator's Deployment, or an empty string if either is missing."""
    output = f"--output=jsonpath={{.metadata.annotations.{name}}}"
    return kubectl.within(OUR_NAMESPACE).run("get", DEPLOYMENT, "--ignore-not-found", output)


def _home_id(home: Path) -> str:
    """Returns the home's random ID. A path may be the same on two machines, and a hostname can change."""
    path = home / "identity"
    if not path.exists():
        write_whole(path, secrets.token_hex(8))
    return path.read_text()
