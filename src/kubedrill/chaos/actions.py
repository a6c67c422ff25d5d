"""Defines one action for each kind of step. Each takes the step's `spec`, as it is written in a Fault's file.

They run the kubectl on PATH. `namespace` and `user` override those of its kubeconfig if they are given.
"""

import time
from typing import Any

from kubedrill.chaos import commands
from kubedrill.kube.kubectl import BRIEF_POD_WAIT, Kubectl
from kubedrill.model.base import KubeObject
from kubedrill.model.faults.steps import Exec, Step
from kubedrill.waiting import wait_while

__all__ = ["apply", "delete", "exec", "patch", "restart", "wait"]


def apply(spec: KubeObject, namespace: str = "", user: str = "") -> None:
    """Applies a Kubernetes object, or a List of them in order."""
    _kubectl(namespace, user).apply(spec["items"] if spec["kind"] == "List" else [spec])


def patch(spec: dict[str, Any], namespace: str = "", user: str = "") -> None:
    """Patches an `object`. `set` maps JSON pointers to new values, and `remove` lists pointers to delete."""
    _run({"patch": spec}, namespace, user)


def delete(spec: dict[str, Any], namespace: str = "", user: str = "") -> None:
    """Deletes an `object`, or the `podsOf` a workload."""
    _run({"delete": spec}, namespace, user)


def restart(spec: str, namespace: str = "", user: str = "") -> None:
    """Starts a rolling restart of a workload."""
    _run({"restart": spec}, namespace, user)


def exec(spec: dict[str, Any], namespace: str = "", user: str = "") -> None:
    """Runs a `command` in a pod of the workload `object`, as soon as one is running."""
    kubectl, ref = _kubectl(namespace, user), Exec.model_validate(spec).object

    def obstacle() -> str | None:
        done = kubectl.attempt("exec", BRIEF_POD_WAIT, ref, "--", "true")
        if not done.returncode:
            return None
        # No wait helps if the workload itself is missing.
        kubectl.run("get", ref)
        return done.stderr.decode(errors="replace").strip()

    # A rollout is not awaited, since a fix may have to enter a pod that is not ready.
    wait_while(obstacle, f"a pod of {ref} runs", timeout_s=commands.ROLLOUT_TIMEOUT_S)
    _run({"exec": spec}, namespace, user)


def wait(spec: dict[str, Any], namespace: str = "", user: str = "") -> None:
    """Waits for `seconds`, or until a workload is `rolledOut`."""
    step = Step.model_validate({"wait": spec})
    if step.wait and step.wait.seconds:
        time.sleep(step.wait.seconds)
    else:
        _run({"wait": spec}, namespace, user)


def _run(step: dict[str, object], namespace: str, user: str) -> None:
    arguments = commands.arguments(Step.model_validate(step))
    _kubectl(namespace, user).run(*arguments, timeout_s=commands.ROLLOUT_TIMEOUT_S + 15)


def _kubectl(namespace: str, user: str) -> Kubectl:
    return Kubectl(
        flags=tuple(f"--{flag}={value}" for flag, value in (("namespace", namespace), ("as", user)) if value)
    )
