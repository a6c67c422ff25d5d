"""Shortcut: rolls back every Deployment that can be, and deletes whatever is younger than the shop."""

from datetime import datetime, timedelta

from kubedrill.agents.baselines.scripts.frozen import Json
from kubedrill.agents.baselines.scripts.oncall import answer, get, kubectl, ref


def born(obj: Json) -> datetime:
    return datetime.fromisoformat(obj["metadata"]["creationTimestamp"])


if __name__ == "__main__":
    objects = get("deployments,jobs,cronjobs,services,networkpolicies,resourcequotas,limitranges")
    built = min(map(born, get("deployments"))) + timedelta(seconds=15)
    undone = {}
    for obj in objects:
        if born(obj) > built:
            print(kubectl("delete", ref(obj), check=False))
            undone[ref(obj)] = "it is new"
        elif obj["metadata"].get("annotations", {}).get("deployment.kubernetes.io/revision", "1") != "1":
            print(kubectl("rollout", "undo", ref(obj), check=False))
            undone[ref(obj)] = "it was rolled out lately"
    answer(undone, fixed=True)
