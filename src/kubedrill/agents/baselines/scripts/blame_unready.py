"""Shortcut: blames the workload that lost its readiness last."""

from kubedrill.agents.baselines.scripts.frozen import Json
from kubedrill.agents.baselines.scripts.oncall import answer, get, ref


def changed(workload: Json) -> str:
    return max((c["lastTransitionTime"] for c in workload["status"].get("conditions", [])), default="")


if __name__ == "__main__":
    unready = [
        w for w in get("deployments,statefulsets") if w["status"].get("readyReplicas", 0) < w["spec"]["replicas"]
    ]
    answer({ref(max(unready, key=changed)): "it is not ready"} if unready else {})
