"""Makes controllers that are backing off try again now.

A late fix then works as fast as an early one, and a cause cannot sit out its grading in a long back-off.
Nothing that runs is restarted, so nothing is repaired.
"""

import json
import time

from kubedrill.episode.stage import Stage
from kubedrill.model.base import KubeObject
from kubedrill.model.kinds import SHOP_KINDS
from kubedrill.model.record import write_whole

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


def wake(stage: Stage) -> list[KubeObject]:
    """Returns the objects that it looked at."""
    _finish_remaking(stage)
    objects = stage.objects("ReplicaSet", "StatefulSet", "Job", "Pod")
    for obj in filter(is_stalled, objects):
        if obj["kind"] == "Job":
            _remake(stage, obj)
        else:
            # Any update to an object ends its back-off.
            touch = {"metadata": {"annotations": {"platform.internal/retried-at": str(time.time())}}}
            stage.api.merge(SHOP_KINDS[obj["kind"]], obj["metadata"]["name"], touch, stage.plan.namespaces.shop)
    return objects


def _remake(stage: Stage, job: KubeObject) -> None:
    """A Job's back-off doubles with each pod that is deleted, up to ten minutes, and ends only with the Job."""
    metadata = {key: value for key, value in job["metadata"].items() if key in _KEPT_METADATA}
    again = job | {"metadata": metadata, "spec": job["spec"] | {"manualSelector": True}, "status": {}}
    # Saved first: a restart of the operator between the deletion and the creation would remove the cause.
    write_whole(stage.scratch.part("job.json"), json.dumps(again))
    _finish_remaking(stage)


def _finish_remaking(stage: Stage) -> None:
    saved = stage.scratch.part("job.json")
    if saved.exists():
        stage.shop.run("replace", "--force", f"--filename={saved}")
        saved.unlink()
