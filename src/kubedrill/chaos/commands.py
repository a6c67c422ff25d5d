"""Translates each step of a Fault into the kubectl command that an engineer would type."""

import json
import shlex

from kubedrill.model.base import split_ref
from kubedrill.model.faults.steps import Step

ROLLOUT_TIMEOUT_S = 120


def arguments(step: Step) -> list[str]:
    """Returns kubectl's arguments for any step except a timed wait. An object to apply goes to standard input."""
    if step.patch:
        return ["patch", *_named(step.patch.object), "--type=json", f"--patch={json.dumps(step.patch.operations())}"]
    if step.delete and step.delete.pods_of:
        return ["delete", "pods", f"--selector={step.delete.pod_selector}"]
    if step.delete and step.delete.object:
        return ["delete", step.delete.object, "--ignore-not-found"]
    if step.restart:
        return ["rollout", "restart", *_named(step.restart)]
    if step.exec:
        return ["exec", step.exec.object, "--", *step.exec.command]
    if step.wait and step.wait.rolled_out:
        return ["rollout", "status", *_named(step.wait.rolled_out), f"--timeout={ROLLOUT_TIMEOUT_S}s"]
    if step.apply:
        return ["apply", "--filename=-"]
    raise ValueError(f"the step `{step.summary}` has no kubectl command")


def _named(ref: str) -> list[str]:
    namespace, kind, name = split_ref(ref)
    return [f"{kind}/{name}", *([f"--namespace={namespace}"] if namespace else [])]


def shell_line(step: Step) -> str:
    if step.shell:
        return step.shell
    if step.wait and step.wait.seconds:
        return f"sleep {step.wait.seconds:g}"
    line = shlex.join(["kubectl", *arguments(step)])
    return f"{line} <<< {shlex.quote(json.dumps(step.apply))}" if step.apply else line
