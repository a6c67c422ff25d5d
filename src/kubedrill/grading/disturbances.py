"""Detects failures of the testbed itself during an episode, which must not be charged to the agent.

The shop's latency alone is never a sign of them, because a Fault or an agent may be its cause.
"""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime

from kubedrill.grading.slo import between, failed
from kubedrill.model.base import KubeObject
from kubedrill.model.objects import amount, waits_for_the_node
from kubedrill.record.actions import actions_of
from kubedrill.record.telemetry import WatchEvent
from kubedrill.record.types import Call, Lag, Moment, Visit

STARVED_S = 2.0
"""The lag of a node's pulse at which the node counts as starved of CPU. It is half a visit's latency limit."""

# A lag of this length can also have failed the agent's commands, or the Fault's checks.
_STALLED_S = 10
# The requests that piled up during a lag slow those that come this long after it.
_BACKLOG_S = 5
# A node with time to spare starts or stops a pod in a few seconds.
_OVERDUE_S = 15
# CPU requests are the kernel's scheduling weights, so a shop can crowd out its neighbours only by requesting this many
# times its usual CPU.
_CROWDING_FACTOR = 2
# A backlog takes a while to build, and outlasts its cause.
_AFTERMATH_S = 30
# These are the exit codes of a crash in Python and in Go, which an agent's input may have caused.
_CRASHES = (1, 2)
_KILLED = 137
_FLOOD_S = 60
_NETWORK_PLUG_INS = ("kindnet", "calico-node", "canal", "cilium", "kube-router")
_NO_ROOM = r"Insufficient |Too many pods"


def starvation(
    lags: Sequence[Lag], marks: dict[Moment, float], visits: Sequence[Visit], changes: Iterable[WatchEvent]
) -> str | None:
    """Returns a message if a starved node may have failed visits that are judged, unless the shop starved it.

    `changes` are those to the shop's objects. They are read only if a node was starved.
    """
    starved = [lag for lag in lags if lag.lag_s >= STARVED_S and _is_judged(lag, marks) and _may_have_hurt(lag, visits)]
    if not starved:
        return None
    requested = _requested_cpu(changes)

    def most(start: float, end: float) -> float:
        before = [cores for at, cores in requested if at <= start]
        return max([*before[-1:], *(cores for at, cores in requested if start < at <= end)], default=0)

    usual = most(marks["steady"], marks["steady"])
    not_caused_by_the_shop = [
        lag for lag in starved if most(lag.at - lag.lag_s - _AFTERMATH_S, lag.at) <= _CROWDING_FACTOR * usual
    ]
    if worst := max(not_caused_by_the_shop, key=lambda lag: lag.lag_s, default=None):
        return (
            f"the node {worst.node} was starved of CPU, and its pulse fell {worst.lag_s:.1f} s behind. "
            "Give the machine less to do, or lower --parallel"
        )
    return None


def was_held_up(visit: Visit, lags: Sequence[Lag], limit_s: float) -> bool:
    """Returns whether a visit ran out of its journey's time while a node lagged, however little."""
    return visit.error is not None and visit.duration_s >= limit_s and any(_overlaps(visit, lag) for lag in lags)


def _overlaps(visit: Visit, lag: Lag) -> bool:
    return lag.at - lag.lag_s < visit.at and visit.at - visit.duration_s < lag.at + _BACKLOG_S


def _is_judged(lag: Lag, marks: dict[Moment, float]) -> bool:
    """Returns whether a lag overlaps the judged time. Failures while the grader replaces every pod cost nothing."""
    replacing = "replaced" in marks and marks["settled"] < lag.at - lag.lag_s and lag.at <= marks["replaced"]
    return marks["steady"] < lag.at and lag.at - lag.lag_s < marks.get("ended", lag.at) and not replacing


def _may_have_hurt(lag: Lag, visits: Sequence[Visit]) -> bool:
    """Returns whether a lag was long, or a journey failed during it that worked shortly before or after.

    A journey that failed throughout does not count, or only the agents that fail would get a second try.
    """
    hit = {visit.journey for visit in failed(visits) if _overlaps(visit, lag)}
    near = between(visits, lag.at - lag.lag_s - _AFTERMATH_S, lag.at + _BACKLOG_S + _AFTERMATH_S)
    return lag.lag_s >= _STALLED_S or any(visit.journey in hit and visit.error is None for visit in near)


def _requested_cpu(changes: Iterable[WatchEvent]) -> list[tuple[float, float]]:
    """Returns each time at which a pod changed, with the total CPU that scheduled pods requested from then on."""
    pods: dict[str, float] = {}
    totals = []
    for change in (change for change in changes if change.resource == "pods"):
        pods[change.object["metadata"]["uid"]] = 0 if change.type == "DELETED" else _requested_by(change.object)
        totals.append((change.at_ns / 1e9, sum(pods.values())))
    return totals


def _requested_by(pod: KubeObject) -> float:
    spec, phase = pod["spec"], pod.get("status", {}).get("phase")
    runs = "nodeName" in spec and phase not in ("Succeeded", "Failed")
    requesters = [spec, *spec["containers"], *spec.get("initContainers", [])] if runs else []
    return sum(amount(asker.get("resources", {}).get("requests", {}).get("cpu", 0)) for asker in requesters)


def is_kept_off_by_the_shop(pod: KubeObject, steady: Iterable[KubeObject], now: Iterable[KubeObject]) -> bool:
    """Whether the scheduler refuses a pod for a reason that the Fault or the agent gave it, not for a full cluster."""
    conditions = pod.get("status", {}).get("conditions", [])
    refusals = [one.get("message", "") for one in conditions if one.get("reason") == "Unschedulable"]
    usual, current = (sum(_requested_by(obj) for obj in objects if obj["kind"] == "Pod") for objects in (steady, now))
    return any(current > _CROWDING_FACTOR * usual or not re.search(_NO_ROOM, refusal) for refusal in refusals)


def is_backing_off(pod: KubeObject, since: float, now: float) -> bool:
    """Returns whether a container has been in CrashLoopBackOff for long, with no restart after `since`."""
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
    """Returns a container's timestamp, or infinity if it has none.

    A container that went down with its node may have no finish time, and so counts as having only just ended.
    """
    return datetime.fromisoformat(state[field]).timestamp() if state.get(field) else math.inf


def is_overdue(pod: KubeObject, now: float) -> bool:
    """Returns whether the node is late in starting or stopping a pod.

    The pulse cannot show this: it is a pod, and pods get CPU ahead of the container runtime.
    """
    metadata, status = pod["metadata"], pod.get("status", {})
    if "deletionTimestamp" in metadata:
        # The deletion timestamp is the end of the grace period.
        due = None if metadata.get("finalizers") else metadata["deletionTimestamp"]
    else:
        states = [one["state"] for one in status.get("initContainerStatuses", []) + status.get("containerStatuses", [])]
        # An init container that has failed is no more the node's doing than one that is backing off.
        waits = (state.get("waiting", {}) for state in states if state.get("terminated", {"exitCode": 1})["exitCode"])
        is_unstarted = status.get("phase") == "Pending" and all(map(waits_for_the_node, waits))
        due = metadata["creationTimestamp"] if is_unstarted and "nodeName" in pod["spec"] else None
    return due is not None and now > datetime.fromisoformat(due).timestamp() + _OVERDUE_S


def stopped_observer(pods: Iterable[KubeObject], since: float, calls: Sequence[Call]) -> str | None:
    """Returns a message if an observer was stopped from outside after `since`.

    A crash or a lack of memory does not count, or an agent could earn a retry by flooding an observer.
    """
    for pod in pods:
        for container in pod["status"].get("containerStatuses", []):
            ended = _last_end(container)
            if not ended or ended.get("reason") == "OOMKilled" or ended["exitCode"] in _CRASHES:
                continue
            # Under the systemd cgroup driver, a kill for lack of memory is at times reported as any other SIGKILL.
            is_bare_kill = ended["exitCode"] == _KILLED and ended.get("reason") == "Error"
            # The customers' memory is bounded whatever the shop sends them, so no agent can flood them.
            if is_bare_kill and container["name"] != "customers" and _may_flood(calls, _time(ended, "finishedAt")):
                continue
            if _time(ended, "finishedAt") + 1 > since:
                return f"the observer {container['name']} was stopped from outside, with exit code {ended['exitCode']}"
    return None


def _may_flood(calls: Sequence[Call], until: float) -> bool:
    """Returns whether the agent had just done more than read from Kubernetes, whose replies no observer stores."""
    recent = [call for call in calls if until - _FLOOD_S < call.at < until + 1]
    return any(call.backend != "kubernetes" for call in recent) or bool(actions_of(recent))


def restarted_network(system_pods: Iterable[KubeObject], nodes: Collection[str], since: float) -> str | None:
    """Returns a message if the network plug-in restarted on one of these nodes after `since`.

    While the plug-in is down, the node's NetworkPolicies allow either everything or nothing.
    """
    for pod in system_pods:
        name, node = pod["metadata"].get("labels", {}).get("k8s-app"), pod["spec"].get("nodeName")
        if name in _NETWORK_PLUG_INS and node in nodes:
            states = [one["state"].get("running", {}) for one in pod["status"].get("containerStatuses", [])]
            if max((_time(state, "startedAt") for state in states), default=math.inf) > since:
                return f"the network plug-in {name} restarted on the node {node}"
    return None
