"""Connects to an external cluster, which is one that the user already has, and pushes the images to its registry."""

import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel

from kubedrill.cluster import capacity, clients, kind
from kubedrill.cluster.state import Cluster
from kubedrill.engine.docker import Docker
from kubedrill.engine.engine import Engine
from kubedrill.engine.home import Home
from kubedrill.engine.host import NoEngineError
from kubedrill.errors import InputError, KubedrillError
from kubedrill.files.atomic import write_whole
from kubedrill.files.json_files import read_model
from kubedrill.images import bases, definitions
from kubedrill.images.builder import THREADS, Builder
from kubedrill.images.recipe import Recipe
from kubedrill.kube.kubectl import Kubectl, KubectlError
from kubedrill.model.images import Images
from kubedrill.waiting import Progress

# This is the first release in which admission policies and the preStop sleep action need no feature gate.
_OLDEST_KUBERNETES = (1, 30)
# The host must have a dot or a port, or Docker would take it for an account on Docker Hub.
_REGISTRY = re.compile(r"(localhost|[\w-]+(\.[\w-]+)+|[\w-]+(?=:))(:[0-9]+)?(/[a-z0-9]+([._-]+[a-z0-9]+)*)*", re.ASCII)


class ExternalClusterRequest(BaseModel, frozen=True):
    """The options that the user gave to `kubedrill up --context`."""

    context: str
    registry: str
    allows_cluster_scope: bool
    kubeconfig: str
    """The value of $KUBECONFIG with absolute paths, so that a later command finds the context from any shell."""

    @classmethod
    def of(cls, context: str, registry: str, *, allow_cluster_scope: bool) -> Self:
        host = re.sub("^https?://", "", registry.strip()).rstrip("/")
        if not _REGISTRY.fullmatch(host):
            raise InputError(
                f"--registry takes HOST[:PORT][/PATH], such as registry.example.com/team, not {registry!r}"
            )
        files = filter(None, os.environ.get("KUBECONFIG", "").split(os.pathsep))
        kubeconfig = os.pathsep.join(str(Path(file).absolute()) for file in files)
        return cls(context=context, registry=host, allows_cluster_scope=allow_cluster_scope, kubeconfig=kubeconfig)


class ExternalCluster(BaseModel, frozen=True):
    """The state that is saved in the home's guest.json while an external cluster is in use."""

    version: Literal[1] = 1
    invitation: ExternalClusterRequest
    """The user's options. The field is named as it is in the stored file."""
    cluster_uid: str
    """The UID of the kube-system namespace. It identifies the cluster even if the context is pointed elsewhere."""
    node: str
    stand_ins: bool
    """Whether the images are built on stand-ins for the public base images."""
    architecture: str
    images: Images

    def cluster(self, home: Home) -> Cluster:
        context, allowed = self.invitation.context, self.invitation.allows_cluster_scope
        return Cluster(home.kubeconfig, kind.kubectl(home), self.images, home.path, self.node, context, allowed)


def load(home: Home) -> ExternalCluster | None:
    return read_model(_path(home), ExternalCluster) if _path(home).is_file() else None


def save(home: Home, external: ExternalCluster) -> None:
    write_whole(_path(home), external.model_dump_json(indent=2))


def forget(home: Home) -> None:
    _path(home).unlink(missing_ok=True)
    home.kubeconfig.unlink(missing_ok=True)


def prepare(
    home: Home, request: ExternalClusterRequest, previous: ExternalCluster | None, progress: Progress
) -> ExternalCluster:
    """Checks that the cluster can host kubedrill, and pushes the images. It changes nothing in the cluster."""
    uid = connect(home, request, previous.cluster_uid if previous else None, progress)
    kubectl, engine = kind.kubectl(home), _engine()
    architecture = engine.docker.architecture()
    if problems := _problems(kubectl, architecture):
        raise KubedrillError("\n  ".join([f"{request.context} cannot host kubedrill:", *problems]))
    chosen = bases.choose(engine, progress)
    recipes = definitions.recipes(chosen, architecture)
    external = ExternalCluster(
        invitation=request,
        cluster_uid=uid,
        node=capacity.schedulable_nodes(kubectl)[0]["metadata"]["name"],
        stand_ins=chosen != bases.PUBLIC,
        architecture=architecture,
        images=recipes.images(request.registry),
    )
    publish(home, external, list(recipes.published.values()), progress)
    return external


def refresh(home: Home, external: ExternalCluster, progress: Progress) -> ExternalCluster:
    """Renews the copied credentials, pushes the images if they have changed, and returns the new state."""
    connect(home, external.invitation, external.cluster_uid, progress)
    recipes = definitions.recipes(bases.stand_ins() if external.stand_ins else bases.PUBLIC, external.architecture)
    current = recipes.images(external.invitation.registry)
    if current != external.images:
        publish(home, external, list(recipes.published.values()), progress)
    # The node is replaced only if it is gone. A Fault may have tainted it, and a new choice would restart the operator.
    kubectl, node = kind.kubectl(home), external.node
    if not kubectl.run("get", "node", node, "--ignore-not-found"):
        node = next((found["metadata"]["name"] for found in capacity.schedulable_nodes(kubectl)), node)
    return external.model_copy(update={"images": current, "node": node})


def publish(home: Home, external: ExternalCluster, recipes: list[Recipe], progress: Progress) -> None:
    docker = _engine().docker
    with ThreadPoolExecutor(THREADS) as threads:
        builder = Builder(docker, home, threads, progress)
        for recipe in recipes:
            builder.begin(recipe)
        for recipe in recipes:
            built, target = builder.build(recipe), definitions.name_on_nodes(recipe, external.invitation.registry)
            progress(f"Pushing the image {target}")
            docker.push(built, target)


def connect(home: Home, request: ExternalClusterRequest, uid: str | None, progress: Progress) -> str:
    """Copies the requested context and its current credentials into the home, and returns the cluster's UID.

    If `uid` is given, the context must still lead to the cluster with that UID.
    """
    clients.fetch(home, progress)
    context, copy = request.context, home.kubeconfig.with_suffix(".new")
    # kubectl accepts a list of kubeconfig files only from its environment.
    with_users_kubeconfig = Kubectl(Path("env"), (f"KUBECONFIG={request.kubeconfig}", str(kind.kubectl(home).program)))
    try:
        text = with_users_kubeconfig.run("config", "view", "--minify", "--flatten", f"--context={context}")
    except KubectlError as error:
        raise InputError(f"cannot read the context {context} from your kubeconfig: {error}") from None
    copy.touch(mode=0o600)
    try:
        copy.write_text(text)
        candidate = kind.kubectl(home).with_flags(f"--kubeconfig={copy}")
        found = candidate.run("get", "namespace", "kube-system", "--output=jsonpath={.metadata.uid}")
        if uid not in (None, found):
            raise KubectlError("it now leads to another cluster than the one that kubedrill was installed in")
        copy.replace(home.kubeconfig)
    except KubectlError as error:
        way_out = f"\nIf that cluster is gone for good, delete {_path(home)}" if uid else ""
        raise KubedrillError(f"cannot use the context {context}: {error}{way_out}") from None
    finally:
        copy.unlink(missing_ok=True)
    return found


def kubelet_warnings(cluster: Cluster) -> list[str]:
    """Returns a warning for each kubelet setting that kubedrill's own clusters have and this cluster lacks."""
    done = cluster.kubectl.attempt("get", f"--raw=/api/v1/nodes/{cluster.node}/proxy/configz")
    if done.returncode:
        return [f"The settings of the kubelet of {cluster.node} could not be read, and were not checked."]
    settings = json.loads(done.stdout)["kubeletconfig"]
    warnings = {
        "does not cap crash back-off at 5s, so grading a repair of a crashing pod may take five minutes more": (
            settings.get("crashLoopBackOff", {}).get("maxContainerRestartPeriod") != "5s"
        ),
        "does not limit a pod's processes, so an agent could use up the node's": settings.get("podPidsLimit", -1) < 0,
    }
    return [f"The kubelet of {cluster.node} {warning}." for warning, applies in warnings.items() if applies]


def _problems(kubectl: Kubectl, architecture: str) -> list[str]:
    if kubectl.attempt("auth", "can-i", "*", "*", "--all-namespaces").returncode:
        return ["installing needs the rights of cluster-admin, which this context's user lacks"]
    problems = []
    server = json.loads(kubectl.run("get", "--raw=/version"))
    # Managed clusters report a minor version such as 30+.
    if (int(server["major"]), int(server["minor"].rstrip("+"))) < _OLDEST_KUBERNETES:
        oldest = ".".join(map(str, _OLDEST_KUBERNETES))
        problems.append(f"it runs Kubernetes {server['gitVersion']}, and kubedrill needs {oldest} or later")
    architectures = {node["status"]["nodeInfo"]["architecture"] for node in capacity.schedulable_nodes(kubectl)}
    if not architectures:
        problems.append("it has no Linux node without a taint")
    elif architectures != {architecture}:
        problems.append(
            f"it has nodes for {', '.join(sorted(architectures))}, and this machine builds for {architecture}"
        )
    if not kubectl.within("kube-system").run("get", "pods", "--selector=k8s-app=kube-dns", "--output=name"):
        problems.append("the shop's policies expect DNS from pods in kube-system with the label k8s-app=kube-dns")
    return problems


def _engine() -> Engine:
    """Returns the user's Docker engine. The private engine cannot push, since it has no route to a registry."""
    if not Docker().answers():
        raise NoEngineError("pushing the images needs your Docker engine, which does not answer. Start it")
    return Engine(Docker())


def _path(home: Home) -> Path:
    return home.path / "guest.json"
