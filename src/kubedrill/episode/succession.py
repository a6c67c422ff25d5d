"""Provisioning for an Episode that takes over the shop of the one before it, which saves building another.

If the shop is still as that one's agent found it, the incident simply goes on. Otherwise its objects are put back
as they were without the fault, and the Episode proves its health and injects again as any other does.
What a command did inside a pod cannot be seen or put back here. Whoever asks for a takeover must rule that out.
"""

import copy
import shutil
from collections.abc import Iterable
from typing import Literal

from kubedrill.episode import checking, journals, platform
from kubedrill.episode.provisioning import unready
from kubedrill.episode.stage import Stage
from kubedrill.episode.waking import wake
from kubedrill.errors import KubedrillError
from kubedrill.grading.slo import hurt_journeys
from kubedrill.model.base import KubeObject, split_ref
from kubedrill.model.kinds import LAST_APPLIED, SHOP_KINDS, by_ref, content_of, is_rolled_out, owner_of
from kubedrill.model.record import RecordFolder, State
from kubedrill.model.result import Verdict

Objects = dict[str, KubeObject]

_RESTARTED = "kubectl.kubernetes.io/restartedAt"
_READY_S = 120


def remember(stage: Stage, moment: Literal["steady", "paged"]) -> None:
    """The record's states will not do for a successor, since they lack the values of Secrets."""
    if stage.spec().keep:
        stage.scratch.save(f"objects-{moment}.json", State(objects=list(_authored(stage.objects()).values())))


def take_over(stage: Stage, record: RecordFolder, scratch: RecordFolder) -> None:
    """`record` and `scratch` are those of the Episode before."""
    if "injected" in stage.record.marks():
        return
    stage.scratch.part("").mkdir(parents=True, exist_ok=True)
    for name in ("credentials.json", "objects-steady.json", platform.UNDO, checking.TOKENS):
        if scratch.part(name).exists():
            shutil.copy(scratch.part(name), stage.scratch.part(name))
    steady, paged = (
        by_ref((scratch.load(f"objects-{moment}.json", State) or State(objects=[])).objects)
        for moment in ("steady", "paged")
    )
    now = _authored(stage.objects())
    if not stage.plan.ticket and _is_as_paged(stage, record, paged, now):
        stage.say("going on with the incident that the last Episode left")
        shutil.copy(record.part("state-steady.json"), stage.record.part("state-steady.json"))
        # Injected comes last, since it tells a restarted operator that this is done.
        for moment in ("admitted", "steady", "peaked", "injected"):
            if moment in record.marks():
                stage.mark(moment, record.marks()[moment])
        return

    result = record.read_result()
    repaired = bool(result and result.repair and result.repair.verdict is Verdict.PASS)
    if not repaired and any(step.exec for step in stage.plan.inject):
        raise KubedrillError("the shop cannot be taken over: it has changed, and the Fault's commands have no undo")
    stage.say("putting the last Episode's shop back as it was")
    stage.mark("admitted")
    platform.undo(stage.api, stage.scratch)
    broken = {step.target for step in stage.plan.inject if not step.restarts}
    healthy = {ref: obj for ref, obj in paged.items() if ref not in broken}
    _restore(stage, healthy | {ref: obj for ref, obj in steady.items() if ref in broken}, now)
    if not repaired:
        # Their pods have read the broken settings.
        for name in {split_ref(step.target or "")[2] for step in stage.plan.inject if step.restarts}:
            stage.shop.run("delete", "pods", f"--selector=app={name}")

    def obstacle() -> str | None:
        wake(stage)
        return unready(stage)

    stage.wait("every pod is ready", obstacle, timeout_s=_READY_S, interval_s=2)


def _authored(objects: Iterable[KubeObject]) -> Objects:
    return by_ref([obj for obj in objects if not owner_of(obj)])


def _manifest(obj: KubeObject) -> KubeObject:
    """Without what the cluster assigns, or what waking changes."""
    metadata, content = obj["metadata"], copy.deepcopy(content_of(obj))
    for field in ("clusterIP", "clusterIPs"):
        content.get("spec", {}).pop(field, None)
    if obj["kind"] == "Job":
        content["spec"]["manualSelector"] = True
    applied = {key: text for key, text in metadata.get("annotations", {}).items() if key == LAST_APPLIED}
    kept = {"name": metadata["name"], "labels": metadata.get("labels", {}), "annotations": applied}
    return {"apiVersion": obj["apiVersion"], "kind": obj["kind"], "metadata": kept, **content}


def _is_as_paged(stage: Stage, record: RecordFolder, paged: Objects, now: Objects) -> bool:
    if paged.keys() != now.keys() or any(_manifest(paged[ref]) != _manifest(now[ref]) for ref in paged):
        return False
    serving = [ref for ref, obj in paged.items() if obj["kind"] in ("Deployment", "StatefulSet") and is_rolled_out(obj)]
    (visits, until), marks = journals.visits(stage), record.marks()
    then, still = (hurt_journeys(stage.plan, visits, marks["injected"], at) for at in (marks["paged"], until))
    return all(is_rolled_out(now[ref]) for ref in serving) and bool(still) and set(still) <= set(then)


def _restore(stage: Stage, wanted: Objects, now: Objects) -> None:
    for ref, obj in wanted.items():
        manifest = _manifest(obj)
        if ref in now and obj["kind"] in ("Deployment", "StatefulSet"):
            # Taking back the mark of a restart would be one more restart.
            template, live = (o["spec"]["template"]["metadata"] for o in (manifest, now[ref]))
            if restarted := live.get("annotations", {}).get(_RESTARTED):
                template.setdefault("annotations", {})[_RESTARTED] = restarted
        if ref not in now or manifest != _manifest(now[ref]):
            write = stage.api.replace if ref in now else stage.api.create
            write(SHOP_KINDS[obj["kind"]], manifest, stage.plan.namespaces.shop)
    if extra := sorted(now.keys() - wanted.keys()):
        stage.shop.run("delete", "--cascade=foreground", *extra)
