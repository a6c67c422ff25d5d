"""What the testbed itself did to an episode. The shop's latency plays no part: a fault or an agent may cause that."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from kubedrill.model.base import KubeObject
from kubedrill.model.quantities import amount
from kubedrill.model.record import Lag, Moment
from kubedrill.model.telemetry import Change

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


def starvation(lags: Sequence[Lag], marks: dict[Moment, float], changes: Iterable[Change]) -> str | None:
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


def _requested_cpu(changes: Iterable[Change]) -> list[tuple[float, float]]:
    """By all the pods that are on a node, from each moment on."""
    pods: dict[str, float] = {}
    totals = []
    for change in (change for change in changes if change.resource == "pods"):
        spec, phase = change.object["spec"], change.object.get("status", {}).get("phase")
        runs = change.type != "DELETED" and "nodeName" in spec and phase not in ("Succeeded", "Failed")
        askers = [spec, *spec["containers"], *spec.get("initContainers", [])] if runs else []
        requests = (asker.get("resources", {}).get("requests", {}).get("cpu", 0) for asker in askers)
        pods[change.object["metadata"]["uid"]] = sum(map(amount, requests))
        totals.append((change.at_ns / 1e9, sum(pods.values())))
    return totals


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


def stopped_observer(pods: Iterable[KubeObject], since: float) -> str | None:
    """One that ran out of memory or crashed does not count, or an agent could earn a second try by flooding it."""
    for pod in pods:
        for container in pod["status"].get("containerStatuses", []):
            ended = container["state"].get("terminated") or container.get("lastState", {}).get("terminated")
            if not ended or ended.get("reason") == "OOMKilled" or ended["exitCode"] in _CRASHES:
                continue
            # A container that went down with its node may have no time of death.
            if not ended.get("finishedAt") or datetime.fromisoformat(ended["finishedAt"]).timestamp() + 1 > since:
                return f"the observer {container['name']} was stopped from outside, with exit code {ended['exitCode']}"
    return None
