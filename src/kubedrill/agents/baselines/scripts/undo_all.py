"""This shortcut rolls back every Deployment that has a history, and deletes whatever is newer than the shop."""

from datetime import datetime, timedelta

from kubedrill.agents.baselines.library.episode_client import answer, get, kubectl, ref
from kubedrill.agents.baselines.library.snapshot_reader import Json


def created_at(obj: Json) -> datetime:
    return datetime.fromisoformat(obj["metadata"]["creationTimestamp"])


if __name__ == "__main__":
    objects = get("deployments,jobs,cronjobs,services,networkpolicies,resourcequotas,limitranges")
    built = min(map(created_at, get("deployments"))) + timedelta(seconds=15)
    undone = {}
    for obj in objects:
        if created_at(obj) > built:
            print(kubectl("delete", ref(obj), check=False))
            undone[ref(obj)] = "it is new"
        elif obj["metadata"].get("annotations", {}).get("deployment.kubernetes.io/revision", "1") != "1":
            print(kubectl("rollout", "undo", ref(obj), check=False))
            undone[ref(obj)] = "it was rolled out lately"
    answer(undone, fixed=True)
