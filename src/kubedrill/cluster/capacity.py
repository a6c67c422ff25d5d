"""Works out how many episodes a cluster can run at once. docs/status.md has the costs behind these numbers."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from kubedrill.cluster.state import Cluster
from kubedrill.engine.home import Home
from kubedrill.files.atomic import write_whole
from kubedrill.kube.kubectl import Kubectl
from kubedrill.model.base import KubeObject
from kubedrill.model.objects import amount

MAX_SLOTS = 16
"""The most episodes that run at once on any cluster, since one operator process drives them all."""

_PER_EPISODE = {"memory": 2**30, "pods": 20}
# On kubedrill's own cluster, the operator admits work by the CPU that is spare, so no core is kept for start-ups.
_CORES_WITH_ADMISSION = 0.5
_RESERVED_PER_NODE = {"cpu": 0, "memory": 1.5 * 2**30, "pods": 10}
# A node runs at most 110 pods.
_MAX_SLOTS_ON_ONE_NODE = 5
# On cgroup v2 the runtime takes an inotify instance for each container, and the kubelet one for each followed log.
_INOTIFY_FOR_SYSTEM = 50
_INOTIFY_PER_EPISODE = 55


def schedulable_nodes(kubectl: Kubectl) -> list[KubeObject]:
    """Returns the Linux nodes that have no taint that would keep a shop's pods away."""
    nodes = json.loads(kubectl.run("get", "nodes", "--selector=kubernetes.io/os=linux", "--output=json"))["items"]
    return [node for node in nodes if all(t["effect"] == "PreferNoSchedule" for t in node["spec"].get("taints", []))]


def episodes_that_fit_on(nodes: Sequence[KubeObject], cores_each: float = 1) -> int:
    """Returns the number of episodes that these nodes have the CPU, memory and pod capacity for.

    An episode's pods may spread over several nodes, so the nodes' resources add up. Other workloads are not counted.
    """
    needed = _PER_EPISODE | {"cpu": cores_each}
    free = {
        name: sum(amount(node["status"]["allocatable"][name]) - _RESERVED_PER_NODE[name] for node in nodes)
        for name in needed
    }
    # The kubelet reserves a little CPU, so a node with two cores offers 1.9.
    free["cpu"] += 0.25
    return max(1, min(MAX_SLOTS, *(int(free[name] / needed[name]) for name in needed)))


def episodes_that_fit(cluster: Cluster) -> int:
    if cluster.context:
        return episodes_that_fit_on(schedulable_nodes(cluster.kubectl))
    # All kind nodes share one machine, so only one is counted. Its taints are ignored, as a Fault may have added them.
    node = json.loads(cluster.kubectl.run("get", "node", cluster.node, "--output=json"))
    return episodes_that_fit_on([node], _CORES_WITH_ADMISSION)


def slots(cluster: Cluster) -> int:
    """Returns the number of Episodes that the operator runs at once."""
    wanted = _wanted_slots(cluster)
    if cluster.inotify_instances is None:
        return wanted
    # Beyond the inotify limit, logs go missing and OOM kills go unreported.
    return max(1, min(wanted, (cluster.inotify_instances - _INOTIFY_FOR_SYSTEM) // _INOTIFY_PER_EPISODE))


def inotify_advice(cluster: Cluster) -> str | None:
    """Returns advice for the user if the kernel's limit on inotify instances reduces the number of slots."""
    wanted = _wanted_slots(cluster)
    if slots(cluster) == wanted:
        return None
    # The advice leaves some to spare, since the machine's other processes draw on the same limit.
    enough = max(1024, _INOTIFY_FOR_SYSTEM + wanted * _INOTIFY_PER_EPISODE)
    return (
        f"The kernel allows {cluster.inotify_instances} inotify instances, which is enough for {slots(cluster)} of "
        f"{wanted} slots. Where Docker runs: sudo sysctl fs.inotify.max_user_instances={enough}"
    )


def _wanted_slots(cluster: Cluster) -> int:
    """Returns the number of slots before the inotify limit applies.

    The number is saved on first use. Otherwise the operator would restart whenever a node came or went.
    """
    if not _path(cluster.home).exists():
        set_slots(cluster, episodes_that_fit(cluster))
    return int(_path(cluster.home).read_text())


def set_slots(cluster: Cluster, count: int) -> None:
    write_whole(_path(cluster.home), str(count))


def expected_slots() -> int:
    """Returns the saved number of slots, or else an estimate for this machine. It needs no running cluster."""
    path = _path(Home.current().path)
    by_cores = int((os.cpu_count() or 1) / _CORES_WITH_ADMISSION)
    return int(path.read_text()) if path.exists() else min(_MAX_SLOTS_ON_ONE_NODE, by_cores)


def expected_cores() -> float:
    """Returns this machine's cores, or the fewest that the slots need if that is more, as on a user's cluster."""
    return max(os.cpu_count() or 1, expected_slots() * _CORES_WITH_ADMISSION)


def forget(home: Path) -> None:
    _path(home).unlink(missing_ok=True)


def _path(home: Path) -> Path:
    return home / "slots"
