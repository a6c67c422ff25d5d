"""Takes stock of the objects, files and memory in a kind cluster, to find what episodes leave behind."""

import re
from dataclasses import dataclass
from typing import Self

from kubedrill.cluster import Cluster
from kubedrill.cluster.operator_health import DEPLOYMENT
from kubedrill.engine import selection
from kubedrill.engine.docker import Docker
from kubedrill.engine.home import Home
from kubedrill.errors import KubedrillError
from kubedrill.kube.api import OUR_NAMESPACE
from kubedrill.waiting import DeadlineError, wait_until

# Kubernetes removes the first three after an hour. A Fault stays for the next Episode that uses it.
_TRANSIENT = re.compile(r"(events|leases|certificatesigningrequests|componentstatuses|faults)\b")
_VOLUMES = "/var/local-path-provisioner"
_CLEAN_UP_S = 240


@dataclass(frozen=True)
class Inventory:
    cluster: Cluster
    docker: Docker

    @classmethod
    def of(cls, cluster: Cluster) -> Self:
        if cluster.context or not (found := selection.find(Home.current())):
            raise KubedrillError("this needs a cluster that kubedrill has made; set another KUBEDRILL_HOME")
        return cls(cluster, found.docker)

    def on_node(self, *command: str) -> str:
        return self.docker.run("exec", self.cluster.node, *command)

    def objects(self) -> set[str]:
        kubectl = self.cluster.kubectl
        kinds = kubectl.run("api-resources", "--verbs=list", "--output=name").split()
        lasting = ",".join(kind for kind in kinds if not _TRANSIENT.match(kind))
        each = '{range .items[*]}{.metadata.namespace}/{.kind}/{.metadata.name}{"\\n"}{end}'
        return set(kubectl.run("get", lasting, "--all-namespaces", f"--output=jsonpath={each}").split())

    def items(self) -> set[str]:
        """Returns the names of all lasting objects, the volumes' folders, and the records that the operator keeps."""
        volumes = self.on_node("find", _VOLUMES, "-mindepth", "1", "-maxdepth", "1")
        records = self.cluster.kubectl.within(OUR_NAMESPACE).run("exec", DEPLOYMENT, "--", "ls", "/records")
        return {*self.objects(), *volumes.split(), *records.split()}

    def left_since(self, before: set[str]) -> set[str]:
        """Returns the items that were not there `before`, after giving the cluster a while to clean up."""
        try:
            wait_until("nothing is left", lambda: self.items() <= before, timeout_s=_CLEAN_UP_S, interval_s=5)
        except DeadlineError:
            return self.items() - before
        return set()

    def memory_gb(self) -> float:
        """Returns the memory of the node's processes and in-memory volumes, without the reclaimable page cache."""
        stats = self.on_node("sh", "-c", "cat /sys/fs/cgroup/memory/memory.stat || cat /sys/fs/cgroup/memory.stat")
        used = dict(line.split() for line in stats.splitlines())
        # The counters have different names under cgroup v1 and v2.
        names = ("total_rss", "total_shmem") if "total_rss" in used else ("anon", "shmem")
        return sum(int(used[name]) for name in names) / 1e9
