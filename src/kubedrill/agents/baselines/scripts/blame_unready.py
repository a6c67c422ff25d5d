"""This shortcut blames the workload that most recently became unready."""

from kubedrill.agents.baselines.library.episode_client import answer, get, ref
from kubedrill.agents.baselines.library.snapshot_reader import Json


def last_transition_at(workload: Json) -> str:
    return max((c["lastTransitionTime"] for c in workload["status"].get("conditions", [])), default="")


if __name__ == "__main__":
    unready = [
        w for w in get("deployments,statefulsets") if w["status"].get("readyReplicas", 0) < w["spec"]["replicas"]
    ]
    answer({ref(max(unready, key=last_transition_at)): "it is not ready"} if unready else {})
