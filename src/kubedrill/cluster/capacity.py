"""How many Episodes a cluster has room for. docs/figures.md has the costs behind these numbers."""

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
"""One operator process drives them all."""

_EPISODE = {"cpu": 1, "memory": 2**30, "pods": 20}
_SYSTEM = {"cpu": 0, "memory": 1.5 * 2**30, "pods": 10}
# It takes 110 pods.
_ON_ONE_NODE = 5
# On cgroup v2 the runtime takes an inotify instance for each container, and the kubelet one for each followed log.
_INOTIFY_FOR_SYSTEM = 50
_INOTIFY_FOR_EPISODE = 55


def schedulable_nodes(kubectl: Kubectl) -> list[KubeObject]:
    """Those that take a shop's pods."""
    nodes = json.loads(kubectl.run("get", "nodes", "--selector=kubernetes.io/os=linux", "--output=json"))["items"]
    return [node for node in nodes if all(t["effect"] == "PreferNoSchedule" for t in node["spec"].get("taints", []))]


def episodes_that_fit_on(nodes: Sequence[KubeObject]) -> int:
    """An Episode's pods may be on several nodes, so their room adds up. Others' pods are not counted."""
    free = {
        name: sum(amount(node["status"]["allocatable"][name]) - _SYSTEM[name] for node in nodes) for name in _EPISODE
    }
    # A node keeps back a little CPU, so one of two cores offers 1.9.
    free["cpu"] += 0.25
    return max(1, min(MAX_SLOTS, *(int(free[name] / _EPISODE[name]) for name in _EPISODE)))


def episodes_that_fit(cluster: Cluster) -> int:
    if cluster.context:
        return episodes_that_fit_on(schedulable_nodes(cluster.kubectl))
    # The nodes of a cluster that we made are all the same machine, and a Fault may have closed this one for now.
    return episodes_that_fit_on([json.loads(cluster.kubectl.run("get", "node", cluster.node, "--output=json"))])


def slots(cluster: Cluster) -> int:
    """Returns the number of Episodes that the operator runs at once."""
    wanted = _wanted(cluster)
    if cluster.inotify_instances is None:
        return wanted
    # Beyond the limit, logs go missing and OOM kills go unreported.
    return max(1, min(wanted, (cluster.inotify_instances - _INOTIFY_FOR_SYSTEM) // _INOTIFY_FOR_EPISODE))


def inotify_advice(cluster: Cluster) -> str | None:
    """Returns advice, if the kernel's limit on inotify instances holds the slots down."""
    wanted = _wanted(cluster)
    if slots(cluster) == wanted:
        return None
    # With some to spare, since the machine's other processes draw on the same limit.
    enough = max(1024, _INOTIFY_FOR_SYSTEM + wanted * _INOTIFY_FOR_EPISODE)
    return (
        f"The kernel allows {cluster.inotify_instances} inotify instances, which is enough for {slots(cluster)} of "
        f"{wanted} slots. Where Docker runs: sudo sysctl fs.inotify.max_user_instances={enough}"
    )


def _wanted(cluster: Cluster) -> int:
    """Worked out once, or the operator would restart whenever a node came or went."""
    if not _path(cluster.home).exists():
        set_slots(cluster, episodes_that_fit(cluster))
    return int(_path(cluster.home).read_text())


def set_slots(cluster: Cluster, count: int) -> None:
    write_whole(_path(cluster.home), str(count))


def expected_slots() -> int:
    """With no need for a cluster."""
    path = _path(Home.current().path)
    return int(path.read_text()) if path.exists() else min(_ON_ONE_NODE, os.cpu_count() or 1)


def forget(home: Path) -> None:
    _path(home).unlink(missing_ok=True)


def _path(home: Path) -> Path:
    return home / "slots"
