"""Chooses the three base images: Debian, the kind node and Jaeger.

The public images are used where the engine can pull them. Otherwise, stand-ins are built from packages.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from kubedrill import versions
from kubedrill.assets import ROOT
from kubedrill.engine import host
from kubedrill.engine.commands import CommandError
from kubedrill.engine.engine import Engine
from kubedrill.images.downloads import Programs, RootFilesystem
from kubedrill.images.recipe import Recipe, read
from kubedrill.waiting import Progress

_ALL = (versions.DEBIAN_IMAGE, versions.JAEGER_IMAGE, versions.NODE_IMAGE)
_STAND_INS = ROOT / "images/stand-ins"
_NODE_PROGRAMS = Programs(
    specs=(
        *(f"kubernetes-{part}=={versions.KUBERNETES}" for part in ("client", "node", "server")),
        "coredns==1.8.4",
        # Debian's runc is older than that of kind's image, and copies itself into memory for each container.
        "runc==1.4.1",
    ),
    names=(
        *("coredns", "kubeadm", "kubectl", "kubelet", "runc"),
        *("kube-apiserver", "kube-controller-manager", "kube-proxy", "kube-scheduler"),
    ),
)
_JAEGER_PROGRAM = Programs((f"jaeger-all-in-one=={versions.JAEGER}",), ("jaeger-all-in-one",))


@dataclass(frozen=True)
class Bases:
    debian: Recipe | str
    node: Recipe | str
    jaeger: Recipe | str


PUBLIC = Bases(versions.DEBIAN_IMAGE, versions.NODE_IMAGE, versions.JAEGER_IMAGE)


def stand_ins() -> Bases:
    settings = read(ROOT / "images/base/etc", "etc")
    debian = {**settings, **read(ROOT / "images/base/packages.txt")}
    system = {**read(ROOT / "images/base/etc/dpkg", "etc/dpkg"), **read(_STAND_INS / "node/packages.txt")}
    node_parents = {"SYSTEM": Recipe("stand-ins/node-system", system, download=RootFilesystem())}
    return Bases(
        debian=Recipe("stand-ins/debian", debian, download=RootFilesystem()),
        node=Recipe("stand-ins/node", read(_STAND_INS / "node"), node_parents, _NODE_PROGRAMS),
        jaeger=Recipe("stand-ins/jaeger", read(_STAND_INS / "jaeger"), download=_JAEGER_PROGRAM),
    )


def choose(engine: Engine, progress: Progress, needed: Sequence[str] = _ALL) -> Bases:
    """Pulls the `needed` public images and returns the public bases. If it cannot pull, it returns the stand-ins."""
    if engine.private:
        return _buildable_stand_ins(engine, needed)
    try:
        for reference in needed:
            if not engine.docker.has_image(reference):
                progress(f"Pulling {reference}")
                engine.docker.run("pull", reference, timeout_s=1800)
    except CommandError as error:
        progress(f"{error}\nStand-ins for the public images will be built from packages")
        host.install_missing(
            host.FOR_STAND_INS,
            progress,
            otherwise=f"the engine cannot pull {reference}. Give it access to the public registries. "
            "Or, on Linux, for kubedrill to build stand-ins from packages, install",
        )
        return _buildable_stand_ins(engine, needed)
    return PUBLIC


def _buildable_stand_ins(engine: Engine, needed: Sequence[str]) -> Bases:
    if versions.NODE_IMAGE in needed and (architecture := engine.docker.architecture()) != "amd64":
        raise host.NoEngineError(
            f"conda-forge has no Kubernetes for {architecture} to build a node from. "
            f"Use a Docker engine that can pull {versions.NODE_IMAGE}"
        )
    return stand_ins()
