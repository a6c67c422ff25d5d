"""Runs a check's command in a pod that we make, and takes the pod away again."""

import json
import secrets

from kubedrill.episode.stage import Stage
from kubedrill.model.base import KubeObject
from kubedrill.model.checks import Probe
from kubedrill.model.kinds import SHOP_KINDS
from kubedrill.waiting import wait_until

_POD = SHOP_KINDS["Pod"]
_DONE_WITHIN_S = 90
# The network's rules take a moment to know a new pod. Until DNS answers, a closed path would prove nothing.
# The output goes where no log collector reads, since the agent must not learn what is checked.
_WRAPPER = """
exec > /dev/termination-log 2>&1
sleep 2
timeout 20 sh -c 'until RES_OPTIONS=timeout:1 getent hosts kubernetes.default.svc.cluster.local. > /dev/null; do
  sleep 1; done' || { echo "its pod gets no answer from DNS"; exit 1; }
exec timeout 20 "$@"
"""


def run_probe(stage: Stage, probe: Probe, like: KubeObject | None) -> tuple[bool, str]:
    """Whether it exits with 0, and what it says. `like` is the pod template of the probe's workload."""
    name, namespace = f"check-{secrets.token_hex(4)}", stage.plan.namespaces.shop

    def outcome() -> tuple[bool, str] | None:
        status = (stage.api.get(_POD, name, namespace) or {}).get("status", {})
        for state in (container["state"] for container in status.get("containerStatuses", [])):
            if ended := state.get("terminated"):
                return ended["exitCode"] == 0, ended.get("message") or f"it exited with {ended['exitCode']}"
            if state.get("waiting", {}).get("reason") == "CreateContainerConfigError":
                return False, state["waiting"].get("message", "")
        return None

    pod = _pod(name, stage.plan.images.shop, probe, like)
    stage.shop.with_flags(f"--as={stage.team}").run("create", "--filename=-", stdin=json.dumps(pod).encode())
    try:
        return wait_until("its pod has run", outcome, timeout_s=_DONE_WITHIN_S, interval_s=1, sleep=stage.sleep)
    finally:
        stage.api.delete(_POD, name, namespace)


def _pod(name: str, image: str, probe: Probe, like: KubeObject | None) -> KubeObject:
    theirs = like["spec"]["containers"][0] if like and probe.with_settings else {}
    container = {
        "name": "check",
        "image": image,
        # The kubelet would fill in $(NAME), and halve $$.
        "command": ["/bin/sh", "-c", _WRAPPER, "check", *(word.replace("$", "$$") for word in probe.command)],
        # With a smaller share of a busy machine, being slow could pass for being refused.
        "resources": {"requests": {"cpu": "50m", "memory": "16Mi"}, "limits": {"cpu": "500m", "memory": "32Mi"}},
        "securityContext": {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}},
        **{field: theirs[field] for field in ("env", "envFrom") if field in theirs},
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
            # Nobody meets this condition, so a Service that selects its labels sends it no customer.
            "readinessGates": [{"conditionType": "platform.internal/serving"}],
            "securityContext": {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}},
            "containers": [container],
        },
    }
