"""The objects outside the shop's namespace: reading those that an agent can, and undoing a Fault's changes to them."""

from collections.abc import Iterator

from kubedrill.chaos import activities
from kubedrill.episode.context import EpisodeContext
from kubedrill.kube.api import NAMESPACE, Api
from kubedrill.model.base import Data, KubeObject, split_ref
from kubedrill.model.faults.steps import Patch, Step, Wait
from kubedrill.model.objects import CLUSTER_DNS, CLUSTER_KINDS, SHOP_KINDS, Kind, content_of
from kubedrill.record.folder import RecordFolder

TEAM = "platform-team"
"""The user that changes them."""
UNDO = "undo.json"


class _Undo(Data):
    originals: dict[str, KubeObject | None] = {}
    """In the order of their first change. None for one that the Fault made."""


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
    """Harmless to run again, and with nothing to undo."""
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
