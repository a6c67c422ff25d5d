"""Works out which connections a set of NetworkPolicies allows, as a network plug-in would."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from kubedrill.model.base import KubeObject

Direction = Literal["ingress", "egress"]
Port = tuple[str, int]


@dataclass(frozen=True)
class Peer:
    """A pod, or the pods of a workload."""

    name: str
    namespace: str
    labels: Mapping[str, str] = field(default_factory=dict)
    ports: Mapping[Port, str | None] = field(default_factory=dict)
    """The protocols and ports that the pod listens on, each with its name if it has one."""
    namespace_labels: Mapping[str, str] = field(default_factory=dict)


def selects(selector: KubeObject, labels: Mapping[str, str]) -> bool:
    def holds(expression: KubeObject) -> bool:
        value = labels.get(expression["key"])
        met = value is not None if "Exist" in expression["operator"] else value in expression["values"]
        return met is (expression["operator"] in ("In", "Exists"))

    return all(labels.get(key) == value for key, value in selector.get("matchLabels", {}).items()) and all(
        map(holds, selector.get("matchExpressions", []))
    )


def allows(policies: Sequence[KubeObject], direction: Direction, source: Peer, target: Peer, port: Port) -> bool:
    """Returns whether the policies allow one side of a connection: the target's ingress, or the source's egress."""
    subject, other, side = (target, source, "from") if direction == "ingress" else (source, target, "to")
    specs = [
        policy["spec"]
        for policy in policies
        if policy["metadata"]["namespace"] == subject.namespace
        and direction.capitalize() in policy["spec"]["policyTypes"]
        and selects(policy["spec"].get("podSelector", {}), subject.labels)
    ]
    return not specs or any(
        (not rule.get(side) or any(_admits(peer, other, subject.namespace) for peer in rule[side]))
        and (not rule.get("ports") or any(_covers(entry, target, port) for entry in rule["ports"]))
        for spec in specs
        for rule in spec.get(direction, [])
    )


def _admits(peer: KubeObject, pod: Peer, namespace: str) -> bool:
    # Pod addresses are reused, so an ipBlock may sooner or later admit any pod.
    if "ipBlock" in peer:
        return True
    if "namespaceSelector" in peer:
        labels = {**pod.namespace_labels, "kubernetes.io/metadata.name": pod.namespace}
        in_namespace = selects(peer["namespaceSelector"], labels)
    else:
        in_namespace = pod.namespace == namespace
    return in_namespace and selects(peer.get("podSelector", {}), pod.labels)


def _covers(entry: KubeObject, target: Peer, port: Port) -> bool:
    protocol, number = port
    if entry.get("protocol", "TCP") != protocol:
        return False
    if isinstance(entry.get("port"), str):
        return bool(entry["port"] == target.ports.get(port))
    return "port" not in entry or bool(entry["port"] <= number <= (entry.get("endPort") or entry["port"]))
