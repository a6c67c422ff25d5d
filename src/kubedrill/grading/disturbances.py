"""What the testbed itself did to an episode. The shop's latency plays no part: a fault or an agent may cause that."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime

from kubedrill.model.base import KubeObject
from kubedrill.model.objects import amount
from kubedrill.record.actions import actions_of
from kubedrill.record.telemetry import WatchEvent
from kubedrill.record.types import Call, Lag, Moment

STARVED_S = 2.0
"""Half of the time that a visit may take."""

# A node with time to spare starts or stops a pod in a few seconds.
_OVERDUE_S = 15
# Requests are the kernel's weights, so only a shop that has come to ask for much more can crowd out its neighbours.
_GREED = 2
# A backlog takes a while to build, and outlasts its cause.
_AFTERMATH_S = 30
# Python's and Go's exit codes for a crash, which an agent's input may have caused.
_CRASHES = (1, 2)
_KILLED = 137
_FLOOD_S = 60
_NETWORK_PLUG_INS = ("kindnet", "calico-node", "canal", "cilium", "kube-router")
_NO_ROOM = r"Insufficient |Too many pods"


def starvation(lags: Sequence[Lag], marks: dict[Moment, float], changes: Iterable[WatchEvent]) -> str | None:
    """`changes` are the shop's, and are read only if a node was starved."""
    starved = [lag for lag in lags if lag.lag_s >= STARVED_S and _is_judged(lag, marks)]
    if not starved:
        return None
    requested = _requested_cpu(changes)

    def most(start: float, end: float) -> float:
        before = [cores for at, cores in requested if at <= start]
        return max([*before[-1:], *(cores for at, cores in requested if start < at <= end)], default=0)

    usual = most(marks["steady"], marks["steady"])
    innocent = [lag for lag in starved if most(lag.at - lag.lag_s - _AFTERMATH_S, lag.at) <= _GREED * usual]
    if worst := max(innocent, key=lambda lag: lag.lag_s, default=None):
        return (
            f"the node {worst.node} was starved of CPU, and its pulse fell {worst.lag_s:.1f} s behind. "
            "Give the machine less to do, or lower --parallel"
        )
    return None


def _is_judged(lag: Lag, marks: dict[Moment, float]) -> bool:
    """Failures while the grader replaces every pod cost nothing."""
    replacing = "replaced" in marks and marks["settled"] < lag.at - lag.lag_s and lag.at <= marks["replaced"]
    return marks["steady"] < lag.at and lag.at - lag.lag_s < marks.get("ended", lag.at) and not replacing


def _requested_cpu(changes: Iterable[WatchEvent]) -> list[tuple[float, float]]:
    """By all the pods that are on a node, from each moment on."""
    pods: dict[str, float] = {}
    totals = []
    for change in (change for change in changes if change.resource == "pods"):
        pods[change.object["metadata"]["uid"]] = 0 if change.type == "DELETED" else _requested_by(change.object)
        totals.append((change.at_ns / 1e9, sum(pods.values())))
    return totals


def _requested_by(pod: KubeObject) -> float:
    spec, phase = pod["spec"], pod.get("status", {}).get("phase")
    runs = "nodeName" in spec and phase not in ("Succeeded", "Failed")
    askers = [spec, *spec["containers"], *spec.get("initContainers", [])] if runs else []
    return sum(amount(asker.get("resources", {}).get("requests", {}).get("cpu", 0)) for asker in askers)


def is_kept_off_by_the_shop(pod: KubeObject, steady: Iterable[KubeObject], now: Iterable[KubeObject]) -> bool:
    """Whether the scheduler refuses a pod for a reason that the Fault or the agent gave it, not for a full cluster."""
    conditions = pod.get("status", {}).get("conditions", [])
    refusals = [one.get("message", "") for one in conditions if one.get("reason") == "Unschedulable"]
    usual, current = (sum(_requested_by(obj) for obj in objects if obj["kind"] == "Pod") for objects in (steady, now))
    return any(current > _GREED * usual or not re.search(_NO_ROOM, refusal) for refusal in refusals)


def is_backing_off(pod: KubeObject, since: float, now: float) -> bool:
    """Whether the kubelet has long held back a crashed container, which has had no try after `since`."""
    if pod["spec"].get("restartPolicy") == "Never" or "deletionTimestamp" in pod["metadata"]:
        return False
    status = pod.get("status", {})
    for container in status.get("initContainerStatuses", []) + status.get("containerStatuses", []):
        ended = None if "running" in container["state"] else _last_end(container)
        # A Job's container, and an init container, which is then ready, are done when they succeed.
        is_done = ended and not ended["exitCode"] and (container["ready"] or status["phase"] == "Succeeded")
        is_held = ended and _time(ended, "startedAt") < since and _time(ended, "finishedAt") + _OVERDUE_S < now
        if is_held and not is_done:
            return True
    return False


def _last_end(container: KubeObject) -> KubeObject | None:
    ended: KubeObject | None = container["state"].get("terminated") or container.get("lastState", {}).get("terminated")
    return ended


def _time(state: KubeObject, field: str) -> float:
    """A container that went down with its node may have no time of death, and counts as having only just ended."""
    return datetime.fromisoformat(state[field]).timestamp() if state.get(field) else math.inf


def is_overdue(pod: KubeObject, now: float) -> bool:
    """Whether the node is late in starting or stopping it. Pods outrank the runtime, so the pulse cannot show that."""
    metadata, status = pod["metadata"], pod.get("status", {})
    if "deletionTimestamp" in metadata:
        # That is when its grace period ends.
        due = None if metadata.get("finalizers") else metadata["deletionTimestamp"]
    else:
        states = [one["state"] for one in status.get("initContainerStatuses", []) + status.get("containerStatuses", [])]
        waits = {state.get("waiting", {}).get("reason") for state in states if "terminated" not in state}
        is_unstarted = status.get("phase") == "Pending" and waits <= {"ContainerCreating", "PodInitializing"}
        due = metadata["creationTimestamp"] if is_unstarted and "nodeName" in pod["spec"] else None
    return due is not None and now > datetime.fromisoformat(due).timestamp() + _OVERDUE_S


def stopped_observer(pods: Iterable[KubeObject], since: float, calls: Sequence[Call]) -> str | None:
    """One that ran out of memory or crashed does not count, or an agent could earn a second try by flooding it."""
    for pod in pods:
        for container in pod["status"].get("containerStatuses", []):
            ended = _last_end(container)
            if not ended or ended.get("reason") == "OOMKilled" or ended["exitCode"] in _CRASHES:
                continue
            # Under the systemd cgroup driver, a kill for lack of memory is at times reported as any other SIGKILL.
            is_bare_kill = ended["exitCode"] == _KILLED and ended.get("reason") == "Error"
            # The customers take in a bounded amount, whatever the shop sends them.
            if is_bare_kill and container["name"] != "customers" and _may_flood(calls, _time(ended, "finishedAt")):
                continue
            if _time(ended, "finishedAt") + 1 > since:
                return f"the observer {container['name']} was stopped from outside, with exit code {ended['exitCode']}"
    return None


def _may_flood(calls: Sequence[Call], until: float) -> bool:
    """Whether the agent had just done more than read Kubernetes, whose replies no observer keeps."""
    recent = [call for call in calls if until - _FLOOD_S < call.at < until + 1]
    return any(call.backend != "kubernetes" for call in recent) or bool(actions_of(recent))


def restarted_network(system_pods: Iterable[KubeObject], nodes: Collection[str], since: float) -> str | None:
    """While a node's network plug-in is down, its policies let everything through, or nothing."""
    for pod in system_pods:
        name, node = pod["metadata"].get("labels", {}).get("k8s-app"), pod["spec"].get("nodeName")
        if name in _NETWORK_PLUG_INS and node in nodes:
            states = [one["state"].get("running", {}) for one in pod["status"].get("containerStatuses", [])]
            if max((_time(state, "startedAt") for state in states), default=math.inf) > since:
                return f"the network plug-in {name} restarted on the node {node}"
    return None
