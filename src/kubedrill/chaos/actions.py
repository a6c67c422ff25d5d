"""The verbs of a Fault. `namespace` is the shop's, and `user` is the identity to act as."""

import json
import time
from typing import Any

from kubedrill.chaos import commands
from kubedrill.errors import KubedrillError
from kubedrill.kube.kubectl import Kubectl
from kubedrill.model.base import KubeObject
from kubedrill.model.kinds import LAST_APPLIED
from kubedrill.model.steps import Patch, Step

__all__ = ["apply", "delete", "exec", "patch", "wait"]


def apply(namespace: str, user: str, spec: KubeObject) -> None:
    _kubectl(namespace, user).apply([spec])


def patch(namespace: str, user: str, spec: dict[str, Any], base: KubeObject | None = None) -> None:
    """Edits the object's manifest, which is `base` if given, and applies it again.

    A plain patch would leave the right value behind in the last-applied annotation, and a field manager of
    its own to point at it.
    """
    change = Patch.model_validate(spec)
    apply(namespace, user, change.applied_to(base or last_applied(namespace, user, change.object)))


def delete(namespace: str, user: str, spec: dict[str, Any]) -> None:
    _run(namespace, user, Step.model_validate({"delete": spec}))


def exec(namespace: str, user: str, spec: dict[str, Any]) -> None:
    _run(namespace, user, Step.model_validate({"exec": spec}))


def wait(namespace: str, user: str, spec: dict[str, Any]) -> None:
    step = Step.model_validate({"wait": spec})
    if step.wait and step.wait.seconds:
        time.sleep(step.wait.seconds)
    else:
        _run(namespace, user, step)


def last_applied(namespace: str, user: str, ref: str) -> KubeObject:
    live = json.loads(_kubectl(namespace, user).run("get", ref, "--output=json"))
    if LAST_APPLIED not in live["metadata"].get("annotations", {}):
        raise KubedrillError(f"{ref} was not made by kubectl apply, so it has no manifest to patch")
    manifest: KubeObject = json.loads(live["metadata"]["annotations"][LAST_APPLIED])
    return manifest


def _run(namespace: str, user: str, step: Step) -> None:
    _kubectl(namespace, user).run(*commands.arguments(step), timeout_s=commands.ROLLOUT_TIMEOUT_S + 15)


def _kubectl(namespace: str, user: str) -> Kubectl:
    return Kubectl().within(namespace).with_flags(f"--as={user}")
