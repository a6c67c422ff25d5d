"""Reads the placeholders that any component offers from its manifests, so that a fix can name the healthy value."""

from kubedrill.apps.resolved import Values
from kubedrill.model.base import KubeObject


def manifest_fields(workload: KubeObject, service: KubeObject | None) -> Values:
    template = workload["spec"]["template"]
    pod = template["spec"]
    container = pod["containers"][0]
    fields: Values = {
        "image": container["image"],
        "repository": container["image"].rpartition(":")[0],
        "command": container.get("command", []),
        "initContainers": pod.get("initContainers", []),
        "podLabels": template["metadata"]["labels"],
        "podSpec": pod,
    }
    if probe := container.get("readinessProbe", {}).get("httpGet"):
        fields |= {"probe": probe, "probePath": probe.get("path", "/")}
    return fields | ({"serviceSpec": service["spec"]} if service else {})
