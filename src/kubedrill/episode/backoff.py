"""Makes controllers that are backing off try again now.

A late fix then works as fast as an early one, and a cause cannot sit out its grading in a long back-off.
Nothing that runs is restarted, so nothing is repaired.
"""

import json
import time

from kubedrill.episode.context import EpisodeContext
from kubedrill.files.atomic import write_whole
from kubedrill.model.base import KubeObject
from kubedrill.model.objects import SHOP_KINDS

_KEPT_METADATA = ("name", "labels", "annotations", "ownerReferences")


def is_stalled(obj: KubeObject) -> bool:
    spec, status = obj["spec"], obj["status"]
    if "deletionTimestamp" in obj["metadata"]:
        return False
    if obj["kind"] == "Pod":
        return any("waiting" in container["state"] for container in status.get("containerStatuses", []))
    if obj["kind"] == "Job":
        stopped = spec.get("suspend") or any(c["status"] == "True" for c in status.get("conditions", []))
        return bool(status.get("failed") and spec["parallelism"] and not status.get("active") and not stopped)
    return bool(status.get("replicas", 0) < spec["replicas"])


def wake(context: EpisodeContext) -> list[KubeObject]:
    """Returns the objects that it looked at."""
    _finish_remaking(context)
    objects = context.objects("ReplicaSet", "StatefulSet", "Job", "Pod")
    for obj in filter(is_stalled, objects):
        if obj["kind"] == "Job":
            _remake(context, obj)
        else:
            # Any update to an object ends its back-off.
            touch = {"metadata": {"annotations": {"platform.internal/retried-at": str(time.time())}}}
            context.api.merge(SHOP_KINDS[obj["kind"]], obj["metadata"]["name"], touch, context.plan.namespaces.shop)
    return objects


def _remake(context: EpisodeContext, job: KubeObject) -> None:
    """A Job's back-off doubles with each pod that is deleted, up to ten minutes, and ends only with the Job."""
    metadata = {key: value for key, value in job["metadata"].items() if key in _KEPT_METADATA}
    again = job | {"metadata": metadata, "spec": job["spec"] | {"manualSelector": True}, "status": {}}
    # Saved first: a restart of the operator between the deletion and the creation would remove the cause.
    write_whole(context.scratch.part("job.json"), json.dumps(again))
    _finish_remaking(context)


def _finish_remaking(context: EpisodeContext) -> None:
    saved = context.scratch.part("job.json")
    if saved.exists():
        context.shop.run("replace", "--force", f"--filename={saved}")
        saved.unlink()
