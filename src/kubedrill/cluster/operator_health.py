"""Waits for the operator to start, and shows its log if it does not."""

import json
import time
from collections.abc import Callable

from kubedrill.errors import KubedrillError
from kubedrill.kube.api import OUR_NAMESPACE
from kubedrill.kube.kubectl import BRIEF_POD_WAIT, Kubectl
from kubedrill.model.base import KubeObject
from kubedrill.model.objects import is_rolled_out
from kubedrill.waiting import DeadlineError, wait_while

DEPLOYMENT = "deployment/operator"

_START_S = 240
# One restart may be the node's doing, as when its container has just been started again.
_CRASH_LOOP_RESTARTS = 2
_LOG_LINES = 20


def await_operator(kubectl: Kubectl, sleep: Callable[[float], None] = time.sleep) -> None:
    """Returns once the operator is ready, and raises as soon as it is seen to crash repeatedly."""
    kubectl = kubectl.within(OUR_NAMESPACE)
    earlier_restarts: dict[str, int] = {}

    def obstacle() -> str | None:
        deployment = json.loads(kubectl.run("get", DEPLOYMENT, "--output=json"))
        if is_rolled_out(deployment):
            return None
        if not (pod := _current_pod(kubectl, deployment)):
            return _unmet_conditions(deployment) or "it has no pod"
        for container in pod["status"].get("containerStatuses", []):
            restarts = container["restartCount"]
            if restarts - earlier_restarts.setdefault(pod["metadata"]["uid"], restarts) >= _CRASH_LOOP_RESTARTS:
                raise KubedrillError(f"the operator crashes at its start{_last_exit(container)}{_log_tail(kubectl)}")
            if waiting := container["state"].get("waiting"):
                return waiting.get("message") or waiting.get("reason") or "its container is waiting"
        return _unmet_conditions(pod) or "its pod is not ready"

    try:
        wait_while(obstacle, "the operator is ready", timeout_s=_START_S, sleep=sleep)
    except DeadlineError as error:
        raise KubedrillError(f"{error}{_log_tail(kubectl)}") from None


def _current_pod(kubectl: Kubectl, deployment: KubeObject) -> KubeObject | None:
    """Returns the pod of the Deployment's present template. The pod that it replaces may be the one that crashed."""
    status = deployment.get("status", {})
    if status.get("observedGeneration") != deployment["metadata"]["generation"] or not status.get("updatedReplicas"):
        return None
    pods = json.loads(kubectl.run("get", "pods", "--selector=app=operator", "--output=json"))["items"]
    # An evicted pod stays in the list.
    alive = (pod for pod in pods if "deletionTimestamp" not in pod["metadata"] and pod["status"]["phase"] != "Failed")
    return next(alive, None)


def _unmet_conditions(obj: KubeObject) -> str:
    conditions = obj.get("status", {}).get("conditions", [])
    # ReplicaFailure, which a quota or an admission policy causes, is the one condition that is bad when it holds.
    unmet = (one for one in conditions if (one["status"] == "True") is (one["type"] == "ReplicaFailure"))
    return "; ".join(dict.fromkeys(one["message"] for one in unmet if one.get("message")))


def _last_exit(container: KubeObject) -> str:
    ended = container.get("lastState", {}).get("terminated")
    return f" ({ended.get('reason', 'Error')}, exit code {ended['exitCode']})" if ended else ""


def _log_tail(kubectl: Kubectl) -> str:
    """Quotes the log of the container that last crashed, or else of the present one, to end an error message with."""
    for flags in (["--previous"], []):
        done = kubectl.attempt("logs", DEPLOYMENT, f"--tail={_LOG_LINES}", BRIEF_POD_WAIT, *flags)
        text = done.stdout.decode(errors="replace").strip()
        # The kubelet gives this text as the log of a container that it has already removed.
        if text and not text.startswith("unable to retrieve container logs"):
            return f". Its log ends:\n{text}"
    return ""
