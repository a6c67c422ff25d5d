"""Makes an App's objects fit into one confined namespace on a small cluster, and names those that cannot."""

import base64
import copy
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import reduce

from kubedrill.model.base import KubeObject
from kubedrill.model.objects import SHOP_KINDS, amount, pod_template

NAMESPACE = "shop-00000000"
"""The namespace that a chart is rendered for. An episode puts its own wherever this appears."""

_HOOK = "helm.sh/hook"
_LEFT_OUT = {
    **dict.fromkeys(("Ingress", "HTTPRoute", "Route"), "customers go straight to the entry's Service"),
    **dict.fromkeys(("ServiceMonitor", "PodMonitor", "PrometheusRule"), "Prometheus goes by the pods' annotations"),
    "NetworkPolicy": "the policies are made from the components' calls",
    "HorizontalPodAutoscaler": "the cluster has no metrics server",
    "Namespace": "each episode has its own",
}
_REQUIRED = {
    **dict.fromkeys(("Deployment", "StatefulSet", "DaemonSet"), ("spec.template.spec.containers", "spec.selector")),
    "Job": ("spec.template.spec.containers",),
    "CronJob": ("spec.jobTemplate.spec.template.spec.containers",),
    **dict.fromkeys(("Service", "PersistentVolumeClaim"), ("spec",)),
}
_TURN_OFF = "Turn that off in the values, or list the object under drop"
# These are the capabilities that Pod Security's baseline level lets a container add.
_CAPABILITIES = {
    "AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD", "NET_BIND_SERVICE", "SETFCAP",
    "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT",
}  # fmt: skip
# Requests that are sized for production would keep a second episode off a small machine.
_MOST_REQUESTED = {"cpu": "20m", "memory": "128Mi"}


@dataclass
class Confined:
    objects: list[KubeObject] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """A sentence about each object that the application can do without here."""
    refusals: list[str] = field(default_factory=list)


def confine(objects: Sequence[KubeObject], drop: Sequence[str] = ()) -> Confined:
    result = Confined()
    for obj in objects:
        ref = written_ref(obj)
        if is_dropped(obj, drop):
            continue
        if reason := _needless(obj):
            result.left_out.append(f"{ref} is left out, since {reason}")
        elif reasons := list(_obstacles(obj := _without_nulls(obj))):
            result.refusals += [f"{ref} {reason}" for reason in reasons]
        else:
            result.objects.append(obj)
    spaces = {obj["metadata"].get("namespace") for obj in result.objects} - {None}
    if len(spaces) > 1:
        result.refusals.append(f"the objects are in the namespaces {', '.join(sorted(spaces))}; an App has only one")
    result.objects = [_fitted(obj) for obj in result.objects]
    for space in spaces:
        result.objects = replaced(result.objects, f".{space}.svc", f".{NAMESPACE}.svc")
    return result


def written_ref(obj: KubeObject) -> str:
    """Returns Kind/name for an object that may lack either."""
    metadata = obj.get("metadata")
    return f"{obj.get('kind')}/{metadata.get('name') if isinstance(metadata, dict) else None}"


def is_dropped(obj: KubeObject, drop: Sequence[str]) -> bool:
    return any(fnmatchcase(written_ref(obj), pattern) for pattern in drop)


def replaced(objects: list[KubeObject], old: str, new: str) -> list[KubeObject]:
    """Returns the objects with a name replaced in every text. Neither name may need escaping in JSON."""
    changed: list[KubeObject] = json.loads(json.dumps(objects).replace(old, new))
    return changed


def pod_spec(obj: KubeObject) -> KubeObject | None:
    template = obj if obj["kind"] == "Pod" else pod_template(obj)
    return template.get("spec") if template else None


def containers_of(obj: KubeObject) -> list[KubeObject]:
    spec = pod_spec(obj) or {}
    return [*spec.get("initContainers", []), *spec.get("containers", [])]


def images_of(objects: Sequence[KubeObject]) -> list[str]:
    return sorted({container["image"] for obj in objects for container in containers_of(obj)})


def _without_nulls(obj: KubeObject) -> KubeObject:
    """Drops the empty fields that templates leave behind, such as `annotations:` with nothing under it."""
    clean: KubeObject = json.loads(
        json.dumps(obj), object_hook=lambda fields: {key: value for key, value in fields.items() if value is not None}
    )
    return clean


def _needless(obj: KubeObject) -> str | None:
    hooks = ((obj.get("metadata") or {}).get("annotations") or {}).get(_HOOK)
    if hooks and "-install" not in hooks:
        return f"it is a hook for {hooks}"
    return _LEFT_OUT.get(str(obj.get("kind")))


def _obstacles(obj: KubeObject) -> Iterator[str]:
    kind, spec = obj.get("kind"), obj.get("spec", {})
    if not (kind and "name" in obj.get("metadata", {})):
        yield "lacks a kind or a name. Give each object both"
    elif kind not in SHOP_KINDS:
        yield f"is of the whole cluster, or needs a controller that this cluster lacks. {_TURN_OFF}"
    elif obj.get("apiVersion") != SHOP_KINDS[kind].api_version:
        yield f"has the apiVersion {obj.get('apiVersion')}. Give it {SHOP_KINDS[kind].api_version}"
    elif missing := _missing_field(obj):
        yield f"lacks {missing}"
    elif kind == "Pod":
        yield "has no controller, so it would not come back when the pods are replaced. Make it a Job, or drop it"
    elif kind == "Service" and spec.get("type") == "ExternalName":
        yield "leads out of the cluster, and no traffic may leave it. Run a stand-in for it in the chart"
    elif kind == "RoleBinding" and obj.get("roleRef", {}).get("kind") == "ClusterRole":
        yield f"grants a ClusterRole, and the application's pods cannot reach Kubernetes's API. {_TURN_OFF}"
    elif kind == "Role" and obj.get("rules"):
        yield f"grants rights in Kubernetes's API, which the application's pods cannot reach. {_TURN_OFF}"
    elif pod := pod_spec(obj):
        yield from (
            f"has a container {one.get('name')} with no image" for one in containers_of(obj) if "image" not in one
        )
        if uses := sorted(set(_host_access(pod, containers_of(obj)))):
            yield f"reaches its node by {', '.join(uses)}. {_TURN_OFF}"


def _missing_field(obj: KubeObject) -> str | None:
    """Returns the first of the fields that Kubernetes requires, and planning reads, which an object lacks."""
    for path in _REQUIRED.get(obj["kind"], ()):
        if not reduce(lambda parent, name: parent.get(name, {}), path.split("."), obj):
            return path
    ports = obj["spec"].get("ports", []) if obj["kind"] == "Service" else []
    return next((f"spec.ports[{index}].port" for index, port in enumerate(ports) if "port" not in port), None)


def _host_access(pod: KubeObject, containers: list[KubeObject]) -> Iterator[str]:
    yield from (name for name in ("hostNetwork", "hostPID", "hostIPC") if pod.get(name))
    yield from ("hostPath" for volume in pod.get("volumes", []) if "hostPath" in volume)
    for container in containers:
        security = container.get("securityContext", {})
        yield from ["privileged"] * bool(security.get("privileged"))
        yield from ("hostPort" for port in container.get("ports", []) if port.get("hostPort"))
        yield from set(security.get("capabilities", {}).get("add", [])) - _CAPABILITIES


def _fitted(original: KubeObject) -> KubeObject:
    obj = copy.deepcopy(original)
    kind, metadata, spec = obj["kind"], obj["metadata"], obj.get("spec", {})
    metadata.pop("namespace", None)
    obj.pop("status", None)
    if annotations := metadata.get("annotations"):
        metadata["annotations"] = {key: text for key, text in annotations.items() if not key.startswith(_HOOK)}
    if kind == "Secret":
        _decode(obj)
    elif kind == "Service":
        _keep_inside(spec)
    elif kind == "Job":
        # A hook starts beside what it waits for, and an object that deletes itself would count as the agent's damage.
        spec["backoffLimit"] = max(spec.get("backoffLimit", 6), 10)
        spec.pop("ttlSecondsAfterFinished", None)
    elif kind == "RoleBinding":
        for subject in obj.get("subjects", []):
            subject.pop("namespace", None)
    for claim in [obj] if kind == "PersistentVolumeClaim" else spec.get("volumeClaimTemplates", []):
        claim.get("spec", {}).pop("storageClassName", None)
        claim.get("spec", {})["accessModes"] = ["ReadWriteOnce"]
    if pod := pod_spec(obj):
        _fit_pod(pod, containers_of(obj))
    return obj


def _decode(secret: KubeObject) -> None:
    """Moves each value that is text to stringData, where the namespace in it can be replaced."""
    for key, value in list(secret.get("data", {}).items()):
        with suppress(ValueError):
            secret.setdefault("stringData", {}).setdefault(key, base64.b64decode(value).decode())
            del secret["data"][key]


def _keep_inside(service: KubeObject) -> None:
    service["type"] = "ClusterIP"
    for name in [name for name in service if name.startswith(("external", "loadBalancer", "allocateLoad", "health"))]:
        del service[name]
    if service.get("clusterIP") != "None":
        service.pop("clusterIP", None)
    for port in service.get("ports", []):
        port.pop("nodePort", None)


def _fit_pod(pod: KubeObject, containers: list[KubeObject]) -> None:
    for name in ("imagePullSecrets", "priorityClassName", "runtimeClassName", "nodeSelector"):
        pod.pop(name, None)
    for container in containers:
        container["imagePullPolicy"] = "IfNotPresent"
        resources = container.get("resources", {})
        for name, most in _MOST_REQUESTED.items():
            # Kubernetes takes the limit for the request where there is none.
            wanted = resources.get("requests", {}).get(name) or resources.get("limits", {}).get(name)
            if wanted and amount(wanted) > amount(most):
                resources.setdefault("requests", {})[name] = most
