"""Makes a list of steps through chaoslib, each once, however often the operator restarts.

In the shop, a patch edits the object's manifest and applies it again. A plain patch would leave the right value
behind in the last-applied annotation, and a field manager of its own to point at it.
"""

import json
from collections.abc import Sequence
from itertools import takewhile

from kubedrill.chaos import activities
from kubedrill.episode import cluster_objects
from kubedrill.episode.context import EpisodeContext
from kubedrill.errors import KubedrillError
from kubedrill.model.base import Data, KubeObject, split_ref
from kubedrill.model.faults.steps import Step
from kubedrill.model.objects import LAST_APPLIED, SHOP_KINDS, is_outside
from kubedrill.planning.dry_run import edits_manifest

# Only a realistic pace has so many. The CLI takes an Episode that says nothing new for long to be stuck.
_MANY_STEPS = 100


class _Place(Data):
    done: int = 0
    manifests: list[KubeObject] = []
    """What the next steps apply, one for each."""


def make_changes(context: EpisodeContext, name: str, steps: Sequence[Step]) -> None:
    file = f"{name}.json"
    place = context.scratch.load(file, _Place) or _Place()
    namespace = context.plan.namespaces.shop
    while place.done < len(steps):
        context.sleep(0)
        if len(steps) > _MANY_STEPS:
            context.say(f"making the changes, {10 * (10 * place.done // len(steps))}% done")
        place = _Place(done=place.done, manifests=place.manifests or _manifests(context, steps[place.done :]))
        # Saved before applying: after a restart, the live objects may already hold the changes.
        context.scratch.save(file, place)
        step = steps[place.done]
        ref = step.subject
        if place.manifests:
            activities.perform(activities.apply_all(place.manifests, namespace=namespace, user=context.team))
        elif ref and is_outside(ref):
            cluster_objects.save_undo(context, ref)
            activities.perform(activities.action(step, user=cluster_objects.TEAM))
        else:
            activities.perform(activities.action(step, namespace=namespace, user=context.team))
        place = _Place(done=place.done + (len(place.manifests) or 1))
        context.scratch.save(file, place)


def _manifests(context: EpisodeContext, steps: Sequence[Step]) -> list[KubeObject]:
    """Of the first steps, as far as one kubectl can make them: starting it costs more than a write does."""
    manifests: dict[str | None, KubeObject] = {}
    for step in takewhile(lambda step: edits_manifest(step) and step.target not in manifests, steps):
        patch = step.patch
        manifests[step.target] = patch.applied_to(_last_applied(context, patch.object)) if patch else step.apply or {}
    return list(manifests.values())


def _last_applied(context: EpisodeContext, ref: str) -> KubeObject:
    _, kind, name = split_ref(ref)
    live = context.api.get(SHOP_KINDS[kind], name, context.plan.namespaces.shop)
    if live is None or LAST_APPLIED not in live["metadata"].get("annotations", {}):
        raise KubedrillError(f"{ref} is missing or was not made by kubectl apply, so it has no manifest to patch")
    manifest: KubeObject = json.loads(live["metadata"]["annotations"][LAST_APPLIED])
    return manifest
