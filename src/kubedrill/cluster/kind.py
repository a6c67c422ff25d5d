"""Creates and deletes the nodes with kind, and makes the changes to kube-system that kind has no setting for."""

import shutil
from urllib.parse import urlsplit

import yaml

from kubedrill import proxies
from kubedrill.assets import ROOT
from kubedrill.cluster import clients
from kubedrill.engine.commands import run
from kubedrill.engine.docker import Docker
from kubedrill.engine.home import Home
from kubedrill.kube.kubectl import Kubectl

CONFIG = ROOT / "kind-config.yaml"
COREFILE = ROOT / "manifests/cluster/Corefile"
COREDNS_PATCH = ROOT / "manifests/cluster/coredns-patch.yaml"
CONTROL_PLANE = ROOT / "manifests/cluster/control-plane"
PROXY_PATCH = ROOT / "manifests/cluster/kube-proxy-patch.yaml"
KINDNET_PATCH = ROOT / "manifests/cluster/kindnet-patch.yaml"


def kubectl(home: Home) -> Kubectl:
    flags = (f"--kubeconfig={home.kubeconfig}", f"--cache-dir={home.path / 'kubectl-cache'}")
    return Kubectl(clients.path(home, "kubectl"), flags)


def config(home: Home, workers: int) -> str:
    """Returns kind's configuration, after copying the folders that it mounts into the home.

    Docker Desktop shares only some folders with containers, and an installation may be moved or removed.
    """
    document = yaml.safe_load(CONFIG.read_text())
    for mount in document["nodes"][0]["extraMounts"]:
        copy = home.path / "mounts" / mount["hostPath"]
        shutil.rmtree(copy, ignore_errors=True)
        copy.mkdir(parents=True)
        # File modes are not copied, since an installation may be read-only.
        for file in (ROOT / mount["hostPath"]).iterdir():
            shutil.copyfile(file, copy / file.name)
        mount["hostPath"] = str(copy)
    document["nodes"] += [{"role": "worker"} for _ in range(workers)]
    return yaml.safe_dump(document)


def create(docker: Docker, home: Home, *, image: str, workers: int, registry: str) -> None:
    # kind hands the host's proxy settings to the nodes, which must still reach the registry directly.
    bypass = proxies.bypassing(docker.env, f"{proxies.LOOPBACK_HOSTS},{registry}")
    run(
        [
            *(clients.path(home, "kind"), "create", "cluster", "--config=-"),
            *(f"--name={home.cluster_name}", f"--image={image}", f"--kubeconfig={home.kubeconfig}"),
        ],
        stdin=config(home, workers),
        env={**docker.env, "KIND_EXPERIMENTAL_PROVIDER": "docker", **bypass},
        timeout_s=600,
    )


def nodes(docker: Docker, home: Home) -> list[str]:
    label = f"--filter=label=io.x-k8s.kind.cluster={home.cluster_name}"
    return sorted(docker.run("ps", "--all", label, "--format={{.Names}}").split())


def delete(docker: Docker, home: Home) -> None:
    # This is all that `kind delete cluster` does, and it works even if kind was never fetched.
    if containers := nodes(docker, home):
        docker.run("rm", "--force", "--volumes", *containers, timeout_s=300)
    home.kubeconfig.unlink(missing_ok=True)
    # A kind that was killed leaves its lock, and the next one would refuse to write the file.
    home.kubeconfig.with_suffix(".lock").unlink(missing_ok=True)


def api_port(home: Home) -> int:
    server = yaml.safe_load(home.kubeconfig.read_text())["clusters"][0]["cluster"]["server"]
    return int(urlsplit(server).port or 443)


def adjust_system_pods(home: Home) -> None:
    system = kubectl(home).within("kube-system")
    corefile = yaml.safe_dump({"data": {"Corefile": COREFILE.read_text()}})
    system.run("patch", "configmap/coredns", f"--patch={corefile}")
    system.run("patch", "deployment/coredns", f"--patch-file={COREDNS_PATCH}")
    system.run("patch", "daemonset/kube-proxy", f"--patch-file={PROXY_PATCH}")
    if _has_kindnet(system):
        system.run("patch", "daemonset/kindnet", f"--patch-file={KINDNET_PATCH}")


def await_readiness(home: Home) -> None:
    system = kubectl(home).within("kube-system")
    system.run("wait", "nodes", "--all", "--for=condition=Ready", "--timeout=180s", timeout_s=200)
    plug_in = ["daemonset/kindnet"] if _has_kindnet(system) else []
    for workload in (*plug_in, "daemonset/kube-proxy", "deployment/coredns"):
        system.run("rollout", "status", workload, "--timeout=180s", timeout_s=200)


def _has_kindnet(system: Kubectl) -> bool:
    """Returns whether kindnet is installed. The stand-in node image has its own network service instead."""
    return bool(system.run("get", "daemonset/kindnet", "--ignore-not-found"))
