"""Reads the objects outside the shop's namespace that an agent can see, and undoes a Fault's changes to them."""

from collections.abc import Iterator

from kubedrill.chaos import activities
from kubedrill.episode.context import EpisodeContext
from kubedrill.kube.api import NAMESPACE, Api
from kubedrill.model.base import Data, KubeObject, split_ref
from kubedrill.model.faults.steps import Patch, Step, Wait
from kubedrill.model.objects import CLUSTER_DNS, CLUSTER_KINDS, SHOP_KINDS, Kind, content_of
from kubedrill.record.folder import RecordFolder

TEAM = "platform-team"
"""The user that a Fault's changes outside the shop's namespace are made as."""
UNDO = "undo.json"


class _Undo(Data):
    originals: dict[str, KubeObject | None] = {}
    """Each object as it was before its first change, in order. It is None if the Fault created the object."""


def _address(ref: str) -> tuple[Kind, str, str | None]:
    namespace, kind, name = split_ref(ref)
    return (CLUSTER_KINDS | SHOP_KINDS)[kind], name, namespace


def readable(context: EpisodeContext) -> Iterator[tuple[Kind, KubeObject]]:
    for kind in CLUSTER_KINDS.values():
        if kind is not NAMESPACE:
            yield from ((kind, obj) for obj in context.api.list(kind))
    for ref in (f"Namespace/{context.plan.namespaces.shop}", *CLUSTER_DNS):
        if obj := context.api.get(*_address(ref)):
            yield _address(ref)[0], obj


def save_undo(context: EpisodeContext, ref: str) -> None:
    originals = (context.scratch.load(UNDO, _Undo) or _Undo()).originals
    if ref not in originals:
        context.scratch.save(UNDO, _Undo(originals=originals | {ref: context.api.get(*_address(ref))}))


def undo(api: Api, scratch: RecordFolder) -> None:
    """Restores the objects that `save_undo` saved. It is safe to call again, or when nothing was saved."""
    for ref, original in (scratch.load(UNDO, _Undo) or _Undo()).originals.items():
        if original is None:
            api.delete(*_address(ref))
        elif api.get(*_address(ref)):
            fields = {f"/{key}": value for key, value in content_of(original).items()}
            fields |= {f"/metadata/{key}": original["metadata"].get(key, {}) for key in ("labels", "annotations")}
            steps = [Step(patch=Patch(object=ref, set=fields))]
            steps += [Step(wait=Wait(rolled_out=ref))] if original["kind"] == "Deployment" else []
            for step in steps:
                activities.perform(activities.action(step, user=TEAM))
    scratch.part(UNDO).unlink(missing_ok=True)
