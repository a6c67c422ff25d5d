"""Provisions an Episode by reusing the shop of the previous one, which saves building another.

If the shop is still as the previous agent found it, the incident simply continues. Otherwise its objects are restored
to what they were without the Fault, and the Episode proves its health and injects again like any other. The effects of
a command inside a pod cannot be seen or undone here, so whoever asks for reuse must rule them out.
"""

import copy
import shutil
from collections.abc import Iterable
from typing import Literal

from kubedrill.episode import cluster_objects, observers_client
from kubedrill.episode.backoff import wake
from kubedrill.episode.context import APP_SECRETS, HIDDEN_VALUES, EpisodeContext
from kubedrill.episode.evidence import checks
from kubedrill.episode.readiness import unready
from kubedrill.errors import KubedrillError
from kubedrill.grading.slo import hurt_journeys
from kubedrill.model.base import KubeObject
from kubedrill.model.objects import LAST_APPLIED, SHOP_KINDS, by_ref, content_of, is_rolled_out, owner_of
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Verdict
from kubedrill.record.types import State

_ObjectsByRef = dict[str, KubeObject]

_RESTARTED = "kubectl.kubernetes.io/restartedAt"
_READY_S = 120


def remember(context: EpisodeContext, moment: Literal["steady", "paged"]) -> None:
    """Saves the shop's objects for the next Episode. The record's states cannot serve, as they redact Secrets."""
    if context.spec().keep:
        context.scratch.save(f"objects-{moment}.json", State(objects=list(_unowned(context.objects()).values())))


def take_over(context: EpisodeContext, record: RecordFolder, scratch: RecordFolder) -> None:
    """Prepares the previous Episode's shop for this one. `record` and `scratch` are the previous Episode's."""
    if "injected" in context.record.marks():
        return
    context.scratch.part("").mkdir(parents=True, exist_ok=True)
    for name in (
        "credentials.json",
        APP_SECRETS,
        HIDDEN_VALUES,
        "objects-steady.json",
        cluster_objects.UNDO,
        checks.TOKENS,
    ):
        if scratch.part(name).exists():
            shutil.copy(scratch.part(name), context.scratch.part(name))
    steady, paged = (
        by_ref((scratch.load(f"objects-{moment}.json", State) or State(objects=[])).objects)
        for moment in ("steady", "paged")
    )
    now = _unowned(context.objects())
    if not context.plan.ticket and _is_as_paged(context, record, paged, now):
        context.say("going on with the incident that the last Episode left")
        shutil.copy(record.part("state-steady.json"), context.record.part("state-steady.json"))
        # The mark "injected" comes last, because it tells a restarted operator that this work is done.
        for moment in ("admitted", "steady", "peaked", "injected"):
            if moment in record.marks():
                context.mark(moment, record.marks()[moment])
        return

    result = record.read_result()
    repaired = bool(result and result.repair and result.repair.verdict is Verdict.PASS)
    if not repaired and any(step.exec for step in context.plan.inject):
        raise KubedrillError(
            f"the {context.noun} cannot be taken over: it has changed, and the Fault's commands have no undo"
        )
    context.say(f"putting the last Episode's {context.noun} back as it was")
    context.mark("admitted")
    cluster_objects.undo(context.api, context.scratch)
    broken = {step.target for step in context.plan.inject if not step.restarts}
    healthy = {ref: obj for ref, obj in paged.items() if ref not in broken}
    _restore(context, healthy | {ref: obj for ref, obj in steady.items() if ref in broken}, now)
    if not repaired:
        # These workloads' pods have read the broken settings, and must be replaced to read the restored ones.
        for ref in {step.target or "" for step in context.plan.inject if step.restarts}:
            context.shop.run("delete", "pods", f"--selector={context.plan.app.selector_of(ref)}")

    def obstacle() -> str | None:
        wake(context)
        return unready(context)

    context.wait_for_pods("every pod is ready", obstacle, timeout_s=_READY_S, interval_s=2)


def _unowned(objects: Iterable[KubeObject]) -> _ObjectsByRef:
    return by_ref([obj for obj in objects if not owner_of(obj)])


def _manifest(obj: KubeObject) -> KubeObject:
    """Returns an object without the fields that the cluster assigns or that `backoff.wake` changes."""
    metadata, content = obj["metadata"], copy.deepcopy(content_of(obj))
    for field in ("clusterIP", "clusterIPs"):
        content.get("spec", {}).pop(field, None)
    if obj["kind"] == "Job":
        content["spec"]["manualSelector"] = True
    applied = {key: text for key, text in metadata.get("annotations", {}).items() if key == LAST_APPLIED}
    kept = {"name": metadata["name"], "labels": metadata.get("labels", {}), "annotations": applied}
    return {"apiVersion": obj["apiVersion"], "kind": obj["kind"], "metadata": kept, **content}


def _is_as_paged(context: EpisodeContext, record: RecordFolder, paged: _ObjectsByRef, now: _ObjectsByRef) -> bool:
    if paged.keys() != now.keys() or any(_manifest(paged[ref]) != _manifest(now[ref]) for ref in paged):
        return False
    serving = [ref for ref, obj in paged.items() if obj["kind"] in ("Deployment", "StatefulSet") and is_rolled_out(obj)]
    (visits, until), marks = observers_client.visits(context), record.marks()
    then, still = (hurt_journeys(context.plan, visits, marks["injected"], at) for at in (marks["paged"], until))
    return all(is_rolled_out(now[ref]) for ref in serving) and bool(still) and set(still) <= set(then)


def _restore(context: EpisodeContext, wanted: _ObjectsByRef, now: _ObjectsByRef) -> None:
    for ref, obj in wanted.items():
        manifest = _manifest(obj)
        if ref in now and obj["kind"] in ("Deployment", "StatefulSet"):
            # The annotation of a restart is kept, because removing it would cause another restart.
            template, live = (o["spec"]["template"]["metadata"] for o in (manifest, now[ref]))
            if restarted := live.get("annotations", {}).get(_RESTARTED):
                template.setdefault("annotations", {})[_RESTARTED] = restarted
        if ref not in now or manifest != _manifest(now[ref]):
            write = context.api.replace if ref in now else context.api.create
            write(SHOP_KINDS[obj["kind"]], manifest, context.plan.namespaces.shop)
    if extra := sorted(now.keys() - wanted.keys()):
        context.shop.run("delete", "--cascade=foreground", *extra)
