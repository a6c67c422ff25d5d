"""Runs a check's command in a temporary pod."""

import json
import re
import secrets

from kubedrill.episode.context import EpisodeContext
from kubedrill.errors import InfrastructureError
from kubedrill.grading.disturbances import is_kept_off_by_the_shop
from kubedrill.kube.kubectl import Kubectl, KubectlError
from kubedrill.model.base import KubeObject
from kubedrill.model.faults.checks import Probe
from kubedrill.model.objects import SHOP_KINDS
from kubedrill.record.types import State
from kubedrill.waiting import DeadlineError, wait_until

_POD = SHOP_KINDS["Pod"]
_DONE_WITHIN_S = 90
# This matches kubectl's error when the API server refuses an object by validation, admission or a quota.
_REFUSED = r'^(Error from server \((Forbidden|Invalid|BadRequest)\)|The \S+ "[^"]*" is invalid)'
# NetworkPolicies take a moment to apply to a new pod, so a blocked connection proves nothing until DNS answers. The
# output goes where no log collector reads, since the agent must not learn what is checked.
_WRAPPER = """
exec > /dev/termination-log 2>&1
sleep 2
timeout 20 sh -c 'until RES_OPTIONS=timeout:1 getent hosts kubernetes.default.svc.cluster.local. > /dev/null; do
  sleep 1; done' || { echo "its pod gets no answer from DNS"; exit 1; }
exec timeout 20 "$@"
"""


def refusal_of(kubectl: Kubectl, pod: KubeObject, *flags: str) -> str | None:
    """Creates a pod, or returns the API server's reason for refusing it. Any other failure is the testbed's."""
    try:
        done = kubectl.attempt("create", *flags, "--filename=-", stdin=json.dumps(pod).encode())
    except KubectlError as error:
        raise InfrastructureError(f"a check's pod could not be made: {error}") from error
    stderr = done.stderr.decode(errors="replace").strip()
    if done.returncode and not re.search(_REFUSED, stderr, re.MULTILINE):
        raise InfrastructureError(f"a check's pod could not be made: {stderr}")
    return stderr.rpartition("is forbidden: ")[2] if done.returncode else None


def run_probe(context: EpisodeContext, probe: Probe, like: KubeObject | None) -> tuple[bool, str]:
    """Returns whether the probe's command exits with 0, and its output. `like` is its workload's pod template."""
    name, namespace = f"check-{secrets.token_hex(4)}", context.plan.namespaces.shop
    pod: KubeObject | None = None

    def outcome() -> tuple[bool, str] | None:
        nonlocal pod
        pod = context.api.get(_POD, name, namespace)
        return outcome_of(pod)

    def await_outcome() -> tuple[bool, str]:
        return wait_until("its pod has run", outcome, timeout_s=_DONE_WITHIN_S, interval_s=1, sleep=context.sleep)

    if refusal := refusal_of(context.shop_as_team, _pod(name, context.plan.images.shop, probe, like)):
        return False, f"its pod was refused: {refusal}"
    try:
        return await_outcome()
    except DeadlineError:
        assert pod, "a pod that is gone has an outcome"
        if pod["status"]["phase"] == "Running":
            # It may only just have started. If it overruns again, the command or the workload's settings hang it.
            return await_outcome()
        steady = context.record.load("state-steady.json", State) or State(objects=[])
        if is_kept_off_by_the_shop(pod, steady.objects, context.objects("Pod")):
            return False, "no node takes its pod"
        raise InfrastructureError(f"the cluster did not start a check's pod in {_DONE_WITHIN_S} s") from None
    finally:
        context.api.delete(_POD, name, namespace)


def outcome_of(pod: KubeObject | None) -> tuple[bool, str] | None:
    if pod is None:
        return False, "a controller in the namespace adopted its pod, and deleted it"
    for state in (container["state"] for container in pod["status"].get("containerStatuses", [])):
        # The kubelet gives this reason for a container that it lost, as when it evicts the pod.
        if (ended := state.get("terminated")) and ended.get("reason") != "ContainerStatusUnknown":
            return ended["exitCode"] == 0, ended.get("message") or f"it exited with {ended['exitCode']}"
        if state.get("waiting", {}).get("reason") == "CreateContainerConfigError":
            return False, state["waiting"].get("message", "")
    return None


def _pod(name: str, image: str, probe: Probe, like: KubeObject | None) -> KubeObject:
    workload_container = like["spec"]["containers"][0] if like and probe.with_settings else {}
    container = {
        "name": "check",
        "image": image,
        # Each $ is doubled, because the kubelet would expand $(NAME) and turn $$ into $.
        "command": ["/bin/sh", "-c", _WRAPPER, "check", *(word.replace("$", "$$") for word in probe.command)],
        # With a smaller share of a busy machine, being slow could pass for being refused.
        "resources": {"requests": {"cpu": "50m", "memory": "16Mi"}, "limits": {"cpu": "500m", "memory": "32Mi"}},
        "securityContext": {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}},
        **{field: workload_container[field] for field in ("env", "envFrom") if field in workload_container},
    }
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "labels": (like["metadata"].get("labels", {}) if like else {}) | probe.labels},
        "spec": {
            "restartPolicy": "Never",
            "automountServiceAccountToken": False,
            "enableServiceLinks": False,
            "terminationGracePeriodSeconds": 0,
            # Nothing ever sets this condition, so a Service that selects the pod's labels sends it no traffic.
            "readinessGates": [{"conditionType": "platform.internal/serving"}],
            "securityContext": {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}},
            "containers": [container],
        },
    }
