"""Runs a list of steps through chaoslib, each once, however often the operator restarts.

In the shop, a patch edits the object's manifest and applies it again. A plain patch would leave the right value behind
in the last-applied annotation, and a field manager of its own to point at it.
"""

import json
import time
import zlib
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import takewhile

from kubedrill.chaos import activities
from kubedrill.episode import cloud_account, cluster_objects, observers_client
from kubedrill.episode.context import EpisodeContext
from kubedrill.episode.evidence import state
from kubedrill.errors import KubedrillError
from kubedrill.grading.disturbances import is_overdue
from kubedrill.model.base import Data, KubeObject, split_ref
from kubedrill.model.business import Handiwork
from kubedrill.model.faults.steps import Step
from kubedrill.model.objects import LAST_APPLIED, SHOP_KINDS, is_outside
from kubedrill.planning.folding import edits_manifest

# Only a realistic pace has this many steps. Their progress is reported, because the CLI takes an Episode whose message
# has not changed for long to be stuck.
_MANY_STEPS = 100
_MORE_WAITS = 2


class _Checkpoint(Data):
    done: int = 0
    manifests: list[KubeObject] = []
    """The manifests that the next steps apply, one for each step."""


def make_changes(context: EpisodeContext, name: str, steps: Sequence[Step]) -> None:
    file = f"{name}.json"
    checkpoint = context.scratch.load(file, _Checkpoint) or _Checkpoint()
    namespace = context.plan.namespaces.shop
    while checkpoint.done < len(steps):
        context.sleep(0)
        if len(steps) > _MANY_STEPS:
            context.say(f"making the changes, {10 * (10 * checkpoint.done // len(steps))}% done")
        checkpoint = _Checkpoint(
            done=checkpoint.done, manifests=checkpoint.manifests or _manifests(context, steps[checkpoint.done :])
        )
        # This is saved before applying, because after a restart the live objects may already hold the changes.
        context.scratch.save(file, checkpoint)
        step = steps[checkpoint.done]
        ref = step.subject
        if checkpoint.manifests:
            activities.perform(activities.apply_all(checkpoint.manifests, namespace=namespace, user=context.team))
        elif step.aws:
            cloud_account.take(context, f"{name}-{checkpoint.done}", step.aws)
        elif ref and is_outside(ref):
            cluster_objects.save_undo(context, ref)
            activities.perform(activities.action(step, user=cluster_objects.TEAM))
        else:
            take(context, step)
        checkpoint = _Checkpoint(done=checkpoint.done + (len(checkpoint.manifests) or 1))
        context.scratch.save(file, checkpoint)


def take_steps(context: EpisodeContext, name: str, steps: Sequence[Step]) -> None:
    """Takes steps after the agent. They patch live objects, since applying a manifest again would undo its work."""
    file = f"{name}.json"
    for done in range((context.scratch.load(file, _Checkpoint) or _Checkpoint()).done, len(steps)):
        context.sleep(0)
        take(context, steps[done])
        context.scratch.save(file, _Checkpoint(done=done + 1))


def take(context: EpisodeContext, step: Step) -> None:
    if step.sql:
        _query_as_owner(context, step.sql)
    elif step.provider:
        observers_client.tell_providers(context, "change", step.provider.model_dump_json().encode())
    elif work := step.console:
        orders = _query_as_owner(context, f"SELECT coalesce(jsonb_agg(r), '[]') FROM ({work.orders}) r")
        handiwork = Handiwork.model_validate({"orders": json.loads(orders), "at_most": work.at_most})
        observers_client.tell_providers(context, "handiwork", handiwork.model_dump_json().encode())
    elif step.wait and step.wait.rolled_out:
        _await_rollout(context, step)
    else:
        activities.perform(activities.action(step, namespace=context.plan.namespaces.shop, user=context.team))


def _query_as_owner(context: EpisodeContext, sql: str) -> str:
    paged = datetime.fromtimestamp(context.record.marks().get("paged", time.time()), UTC)
    return state.query(
        context, f"SET ROLE {context.plan.app.postgres.owner_role}; SET incident.paged = '{paged}'; {sql}"
    )


def _await_rollout(context: EpisodeContext, step: Step) -> None:
    """Makes a step that waits for a rollout, and makes it again if its time ran out because the node is late."""
    activity = activities.action(step, namespace=context.plan.namespaces.shop, user=context.team)
    for _ in range(_MORE_WAITS):
        try:
            return activities.perform(activity)
        except KubedrillError:
            if not any(is_overdue(pod, time.time()) for pod in context.objects("Pod")):
                raise
    return activities.perform(activity)


def _manifests(context: EpisodeContext, steps: Sequence[Step]) -> list[KubeObject]:
    """Returns the manifests of as many leading steps as one `kubectl apply` can make.

    They are batched because starting kubectl takes longer than a write does.
    """
    manifests: dict[str | None, KubeObject] = {}
    for step in takewhile(lambda step: edits_manifest(step) and step.target not in manifests, steps):
        patch = step.patch
        manifest = patch.applied_to(_last_applied(context, patch.object)) if patch else step.apply or {}
        manifests[step.target] = _with_change_cause(manifest) if manifest["kind"] == "Deployment" else manifest
    return list(manifests.values())


def _with_change_cause(deployment: KubeObject) -> KubeObject:
    """Adds what a pipeline would. It has one form for a Fault and for the noise, whoever wrote their steps."""
    metadata, run = deployment["metadata"], zlib.crc32(json.dumps(deployment["spec"]).encode())
    cause = {"kubernetes.io/change-cause": f"deploy pipeline, run {run:08x}"}
    return deployment | {"metadata": metadata | {"annotations": metadata.get("annotations", {}) | cause}}


def _last_applied(context: EpisodeContext, ref: str) -> KubeObject:
    _, kind, name = split_ref(ref)
    live = context.api.get(SHOP_KINDS[kind], name, context.plan.namespaces.shop)
    if live is None or LAST_APPLIED not in live["metadata"].get("annotations", {}):
        raise KubedrillError(f"{ref} is missing or was not made by kubectl apply, so it has no manifest to patch")
    manifest: KubeObject = json.loads(live["metadata"]["annotations"][LAST_APPLIED])
    return manifest
