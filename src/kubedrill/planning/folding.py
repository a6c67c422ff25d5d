"""Decides which setup steps go into the manifests that the shop starts with, and what the others wait for."""

from collections.abc import Collection, Sequence

from kubedrill.model.base import KubeObject, ref_of
from kubedrill.model.faults.steps import Step, Wait
from kubedrill.model.objects import by_ref, is_outside
from kubedrill.scoring.entities import OFFSPRING


def edits_manifest(step: Step) -> bool:
    """Returns whether a step can be made by applying a manifest in the shop's namespace."""
    # The pod of a workload is in no manifest.
    patches = step.patch and not step.patch.object.startswith("Pod/")
    return bool((step.apply or patches) and not is_outside(step.target or ""))


def fold(objects: list[KubeObject], steps: Sequence[Step]) -> tuple[list[KubeObject], Sequence[Step]]:
    """Merges the leading steps into the manifests, so that the shop starts with them, and returns the other steps."""
    folded = by_ref(objects)
    count = next((index for index, step in enumerate(steps) if not edits_manifest(step)), len(steps))
    for step in steps[:count]:
        obj = step.patch.applied_to(folded[step.patch.object]) if step.patch else step.apply or {}
        folded[ref_of(obj)] = obj
    # A pod that starts before its ConfigMap exists backs off for ten seconds.
    return sorted(folded.values(), key=lambda obj: obj["kind"] in OFFSPRING), steps[count:]


def with_waits(setup: Sequence[Step], workloads: Collection[str]) -> list[Step]:
    """Adds a wait for each workload's rollout before the first exec in it.

    A database's pod is running for a while before it accepts connections.
    """
    steps: list[Step] = []
    for step in setup:
        if step.exec and step.target in workloads and (wait := Step(wait=Wait(rolled_out=step.target))) not in steps:
            steps.append(wait)
        steps.append(step)
    return steps
