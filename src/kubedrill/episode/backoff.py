"""Makes controllers that are backing off retry now.

A late fix then works as fast as an early one, and a cause cannot stay hidden in a long back-off while it is graded.
Nothing that is running is restarted, so this repairs nothing.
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
    """Makes every stalled workload and pod retry, and returns all the objects that it examined."""
    _finish_recreating_job(context)
    objects = context.objects("ReplicaSet", "StatefulSet", "Job", "Pod")
    for obj in filter(is_stalled, objects):
        if obj["kind"] == "Job":
            _recreate_job(context, obj)
        else:
            # Any update to an object ends its back-off.
            touch = {"metadata": {"annotations": {"platform.internal/retried-at": str(time.time())}}}
            context.api.merge(SHOP_KINDS[obj["kind"]], obj["metadata"]["name"], touch, context.plan.namespaces.shop)
    return objects


def _recreate_job(context: EpisodeContext, job: KubeObject) -> None:
    """Deletes a Job and creates it again, which is the only way to end its back-off.

    That back-off doubles with each pod that is deleted, up to ten minutes.
    """
    metadata = {key: value for key, value in job["metadata"].items() if key in _KEPT_METADATA}
    replacement = job | {"metadata": metadata, "spec": job["spec"] | {"manualSelector": True}, "status": {}}
    # The Job is saved first, because an operator restart between its deletion and creation would remove the cause.
    write_whole(context.scratch.part("job.json"), json.dumps(replacement))
    _finish_recreating_job(context)


def _finish_recreating_job(context: EpisodeContext) -> None:
    saved = context.scratch.part("job.json")
    if saved.exists():
        context.shop.run("replace", "--force", f"--filename={saved}")
        saved.unlink()
