"""Shortcut: blames the object that a person changed last."""

from kubedrill.agents.baselines.scripts.frozen import Json
from kubedrill.agents.baselines.scripts.oncall import answer, get, ref

KINDS = "deployments,statefulsets,jobs,cronjobs,services,configmaps,secrets,networkpolicies,resourcequotas,limitranges"


def edited(obj: Json) -> str:
    """Controllers write status all the time, so only the other writes count."""
    writes = obj["metadata"].get("managedFields", [])
    return max((write["time"] for write in writes if write.get("subresource") != "status"), default="")


if __name__ == "__main__":
    answer({ref(max(get(KINDS), key=edited)): "it changed last"})
