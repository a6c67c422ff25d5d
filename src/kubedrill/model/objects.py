"""The kinds of Kubernetes object that kubedrill handles, and functions that inspect such objects."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

from kubedrill.model.base import KubeObject, ref_of, split_ref


@dataclass(frozen=True)
class Kind:
    name: str
    api_version: str
    plural: str

    def path(self, namespace: str | None = None) -> str:
        root = "/api/v1" if self.api_version == "v1" else f"/apis/{self.api_version}"
        return f"{root}/namespaces/{namespace}/{self.plural}" if namespace else f"{root}/{self.plural}"


SHOP_KINDS = {
    kind.name: kind
    for kind in (
        Kind("Pod", "v1", "pods"),
        Kind("Service", "v1", "services"),
        Kind("ConfigMap", "v1", "configmaps"),
        Kind("Secret", "v1", "secrets"),
        Kind("ServiceAccount", "v1", "serviceaccounts"),
        Kind("PersistentVolumeClaim", "v1", "persistentvolumeclaims"),
        Kind("ResourceQuota", "v1", "resourcequotas"),
        Kind("LimitRange", "v1", "limitranges"),
        Kind("Deployment", "apps/v1", "deployments"),
        Kind("ReplicaSet", "apps/v1", "replicasets"),
        Kind("StatefulSet", "apps/v1", "statefulsets"),
        Kind("DaemonSet", "apps/v1", "daemonsets"),
        Kind("Job", "batch/v1", "jobs"),
        Kind("CronJob", "batch/v1", "cronjobs"),
        Kind("HorizontalPodAutoscaler", "autoscaling/v2", "horizontalpodautoscalers"),
        Kind("PodDisruptionBudget", "policy/v1", "poddisruptionbudgets"),
        Kind("NetworkPolicy", "networking.k8s.io/v1", "networkpolicies"),
        Kind("Role", "rbac.authorization.k8s.io/v1", "roles"),
        Kind("RoleBinding", "rbac.authorization.k8s.io/v1", "rolebindings"),
    )
}
CLUSTER_KINDS = {
    kind.name: kind
    for kind in (
        Kind("Node", "v1", "nodes"),
        Kind("Namespace", "v1", "namespaces"),
        Kind("PriorityClass", "scheduling.k8s.io/v1", "priorityclasses"),
        Kind("ValidatingWebhookConfiguration", "admissionregistration.k8s.io/v1", "validatingwebhookconfigurations"),
        Kind("MutatingWebhookConfiguration", "admissionregistration.k8s.io/v1", "mutatingwebhookconfigurations"),
    )
}
"""The cluster-scoped kinds that an agent may read, and that a Fault with cluster scope may change.

The same holds for the objects in CLUSTER_DNS.
"""
CLUSTER_DNS = ("kube-system/ConfigMap/coredns", "kube-system/Deployment/coredns")
EVENT = Kind("Event", "v1", "events")
ENDPOINT_SLICE = Kind("EndpointSlice", "discovery.k8s.io/v1", "endpointslices")
CONSOLE = "Console"
"""The kind by which actions and approvals name a console of the business, as in Console/cards."""

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


def is_outside(ref: str) -> bool:
    """Returns whether an object is outside the shop's namespace, where the agent may not write."""
    namespace, kind, _ = split_ref(ref)
    return namespace is not None or kind in CLUSTER_KINDS


def is_rolled_out(workload: KubeObject) -> bool:
    """Whether a Deployment or StatefulSet has at least one pod, and all are ready and up to date."""
    wanted, status = workload["spec"].get("replicas", 1), workload.get("status", {})
    return (
        wanted > 0
        and not workload["spec"].get("paused")
        and status.get("observedGeneration") == workload["metadata"].get("generation")
        and all(status.get(count, 0) == wanted for count in ("replicas", "updatedReplicas", "readyReplicas"))
    )


def is_ready(pod: KubeObject) -> bool:
    conditions = pod.get("status", {}).get("conditions", [])
    ready = any(condition["type"] == "Ready" and condition["status"] == "True" for condition in conditions)
    return ready and "deletionTimestamp" not in pod["metadata"]


def waits_for_the_node(waiting: KubeObject) -> bool:
    """Whether a container's `waiting` state means only that the node has not got round to it."""
    # A kubelet that is short of CPU gives up on its own cache of a Secret or ConfigMap, and tries again later.
    is_behind = waiting.get("message", "").startswith(("failed to sync secret cache", "failed to sync configmap cache"))
    return is_behind or waiting.get("reason") in ("ContainerCreating", "PodInitializing")


def is_starting(pod: KubeObject) -> bool:
    """Whether a pod is on its way to being ready, and nothing has yet gone wrong for it."""
    status = pod.get("status", {})
    conditions = {condition["type"]: condition["status"] for condition in status.get("conditions", [])}
    containers = status.get("initContainerStatuses", []) + status.get("containerStatuses", [])
    return (
        status.get("phase") in ("Pending", "Running")
        and conditions.get("Ready") != "True"
        and conditions.get("PodScheduled") != "False"
        and all(waits_for_the_node(c["state"]["waiting"]) for c in containers if "waiting" in c["state"])
        and not any(container["restartCount"] for container in containers)
    )


def owner_of(obj: KubeObject) -> str | None:
    owners = obj["metadata"].get("ownerReferences", [])
    return f"{owners[0]['kind']}/{owners[0]['name']}" if owners else None


def pod_template(obj: KubeObject) -> KubeObject | None:
    spec = obj.get("spec", {})
    template: KubeObject | None = spec.get("jobTemplate", {"spec": spec})["spec"].get("template")
    return template


def by_ref(objects: Iterable[KubeObject]) -> dict[str, KubeObject]:
    return {ref_of(obj): obj for obj in objects}


def content_of(obj: KubeObject) -> KubeObject:
    """Returns an object without its apiVersion, kind, metadata and status."""
    return {key: value for key, value in obj.items() if key not in ("apiVersion", "kind", "metadata", "status")}


def redacted(obj: KubeObject) -> KubeObject:
    """Replaces a Secret's values with digests, because records get shared but a change of value must still show."""
    if obj["kind"] != "Secret":
        return obj
    annotations = {k: v for k, v in obj["metadata"].get("annotations", {}).items() if k != LAST_APPLIED}
    digests = {
        key: f"sha256:{hashlib.sha256(value.encode()).hexdigest()[:12]}" for key, value in obj.get("data", {}).items()
    }
    return obj | {"metadata": obj["metadata"] | {"annotations": annotations}, "data": digests}


_FACTORS = {
    **{f"{letter}i": 1024.0**power for power, letter in enumerate("KMGTPE", start=1)},
    **{letter: 1000.0**power for power, letter in enumerate("num kMGTPE", start=-3) if letter != " "},
}


def amount(quantity: str | float) -> float:
    """Converts a Kubernetes quantity, such as 100m or 2Gi, to a number. It assumes that the quantity is valid."""
    text = str(quantity)
    suffix = next((suffix for suffix in _FACTORS if text.endswith(suffix)), "")
    return float(text.removesuffix(suffix)) * _FACTORS.get(suffix, 1)
