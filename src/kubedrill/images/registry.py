"""Runs the image registry beside a kind cluster.

The engine pushes to it on loopback, and nodes pull from it by name.
"""

import socket
from string import Template

from kubedrill.assets import ROOT
from kubedrill.engine.docker import Docker
from kubedrill.engine.home import Home
from kubedrill.images.definitions import name_on_nodes
from kubedrill.images.recipe import Recipe
from kubedrill.model.images import REGISTRY
from kubedrill.waiting import wait_until

_PORT = 5000
_HOSTS = "/etc/containerd/certs.d"


class Registry:
    def __init__(self, docker: Docker, home: Home) -> None:
        self._docker = docker
        self.container = f"{home.cluster_name}-registry"

    def create(self, image: str) -> None:
        self._docker.run(
            *("run", "--detach", f"--name={self.container}", "--restart=unless-stopped"),
            f"--publish=127.0.0.1:{_free_port()}:{_PORT}",
            # The volume outlives the container, so that the next cluster need not push the layers again.
            f"--volume={self.container}:/var/lib/registry",
            image,
        )
        probe = ("exec", self.container, "curl", "--fail", "--noproxy", "*", f"http://127.0.0.1:{_PORT}/v2/")
        wait_until(
            f"the registry answers (see `docker logs {self.container}`)",
            lambda: self._docker.succeeds(*probe),
            timeout_s=60,
        )

    def remove(self) -> None:
        if self.container in self._docker.containers(stopped_too=True):
            self._docker.run("rm", "--force", self.container)

    def serve(self, nodes: list[str]) -> None:
        """Joins the registry to kind's network, and configures containerd on each node to pull from it."""
        self._docker.run("network", "connect", "kind", self.container)
        template = Template((ROOT / "manifests/cluster/hosts.toml").read_text())
        hosts = template.substitute(registry=f"{self.container}:{_PORT}")
        for node in nodes:
            self._docker.run("exec", node, "mkdir", "-p", f"{_HOSTS}/{REGISTRY}")
            self._docker.run("exec", "-i", node, "tee", f"{_HOSTS}/{REGISTRY}/hosts.toml", stdin=hosts)

    def address(self) -> str:
        """Returns the loopback address and port that the engine pushes to."""
        return self._docker.run("port", self.container, str(_PORT)).splitlines()[0]

    def push(self, recipe: Recipe) -> None:
        self._docker.push(recipe.reference, name_on_nodes(recipe, self.address()))

    def preload(self, node: str, image: str) -> None:
        """Pulls an image onto a node before any pod needs it. Pods would each unpack the shared layers at once."""
        pull = ("ctr", "--namespace=k8s.io", "images", "pull", "--local", f"--hosts-dir={_HOSTS}", image)
        self._docker.run("exec", node, *pull, timeout_s=600)


def _free_port() -> int:
    # The port is chosen here and not by Docker, so that it stays the same when the container restarts.
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
