"""Installs the CRDs, the rights and the operator, or finds that they are already as they should be."""

import hashlib
import json
import os

import yaml

from kubedrill import assets
from kubedrill.cluster.lifecycle import Cluster
from kubedrill.generation.manifests import render
from kubedrill.model.images import REGISTRY
from kubedrill.model.kinds import ENDPOINT_SLICE, EVENT, SHOP_KINDS
from kubedrill.waiting import Progress

NAMESPACE = "kubedrill"
DEPLOYMENT = "deployment/operator"

_STAMP = "installed"


def slots() -> int:
    # An Episode uses most of a core. It has up to 20 pods, and a node takes 110.
    return min(5, os.cpu_count() or 1)


def install(cluster: Cluster, progress: Progress) -> None:
    crds = list(yaml.load_all((assets.ROOT / "manifests" / "crds.yaml").read_bytes(), yaml.CSafeLoader))
    objects = render(
        "operator",
        images=cluster.images,
        registry=REGISTRY,
        node=cluster.node,
        slots=slots(),
        watched=[kind.plural for kind in (*SHOP_KINDS.values(), EVENT, ENDPOINT_SLICE)],
    )
    digest = hashlib.sha256(json.dumps([crds, objects]).encode()).hexdigest()[:16]
    kubectl = cluster.kubectl.within(NAMESPACE)
    stamp = f"--output=jsonpath={{.metadata.annotations.{_STAMP}}}"
    if kubectl.run("get", DEPLOYMENT, "--ignore-not-found", stamp) == digest:
        return

    progress("Starting the operator")
    cluster.kubectl.apply(crds, "--server-side", "--force-conflicts")
    cluster.kubectl.run("wait", "--for=condition=Established", *(f"crd/{crd['metadata']['name']}" for crd in crds))
    cluster.kubectl.apply(objects, "--server-side", "--force-conflicts")
    kubectl.run("rollout", "status", DEPLOYMENT, "--timeout=240s", timeout_s=260)
    # Last, so that an installation that was cut short is made again.
    kubectl.run("annotate", "--overwrite", DEPLOYMENT, f"{_STAMP}={digest}")
