"""This shortcut blames the object that a person changed last."""

from kubedrill.agents.baselines.library.episode_client import answer, get, ref
from kubedrill.agents.baselines.library.snapshot_reader import Json

KINDS = "deployments,statefulsets,jobs,cronjobs,services,configmaps,secrets,networkpolicies,resourcequotas,limitranges"


def last_edited_at(obj: Json) -> str:
    """Returns the time of an object's last write.

    Controllers write status all the time, so those writes do not count.
    """
    writes = obj["metadata"].get("managedFields", [])
    return max((write["time"] for write in writes if write.get("subresource") != "status"), default="")


if __name__ == "__main__":
    answer({ref(max(get(KINDS), key=last_edited_at)): "it changed last"})
