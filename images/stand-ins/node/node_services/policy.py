"""Compiles NetworkPolicies into one node's nftables rules. Pure, and for IPv4 only.

A node judges what its own pods send and receive. Every pod hangs on a veth of its own, so all of that
passes the forward hook or the input hook, after kube-proxy has put a pod's address in place of a Service's.
What the node itself sends, such as probes, passes neither.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network
from pathlib import Path
from string import Template
from typing import Any

Object = Mapping[str, Any]

_TABLE = Template(Path(__file__).with_name("policy.nft").read_text())


@dataclass(frozen=True)
class Pod:
    namespace: str
    address: str
    labels: Mapping[str, str]
    ports: tuple[Object, ...] = ()
    local: bool = True


@dataclass(frozen=True)
class _Peers:
    """The other end of a rule: nftables conditions on an address, and the pods that meet them."""

    conditions: tuple[str, ...]
    pods: list[Pod]


def addressed_pods(objects: Iterable[Object], node: str, leases: Mapping[str, str]) -> dict[str, Pod]:
    """The pods that hold an address of their own now, by uid."""
    pods = {}
    for pod in objects:
        metadata, spec, status = pod["metadata"], pod["spec"], pod.get("status", {})
        local = spec.get("nodeName") == node
        if local:
            address = leases.get(metadata["uid"])
        elif spec.get("hostNetwork") or status.get("phase") in ("Succeeded", "Failed"):
            # A finished pod goes on showing an address that may be another's by now.
            address = None
        else:
            address = status.get("podIP")
        if address:
            containers = [*spec["containers"], *spec.get("initContainers", [])]
            ports = tuple(port for container in containers for port in container.get("ports", []))
            labels = metadata.get("labels", {})
            pods[metadata["uid"]] = Pod(metadata["namespace"], address, labels, ports, local)
    return pods


def selects(selector: Object, labels: Mapping[str, str]) -> bool:
    return selector.get("matchLabels", {}).items() <= labels.items() and all(
        _holds(expression, labels) for expression in selector.get("matchExpressions", [])
    )


def _holds(expression: Object, labels: Mapping[str, str]) -> bool:
    present = expression["key"] in labels
    listed = present and labels[expression["key"]] in expression.get("values", [])
    outcomes = {"In": listed, "NotIn": not listed, "Exists": present, "DoesNotExist": not present}
    return outcomes[expression["operator"]]


def ruleset(policies: list[Object], pods: list[Pod], namespaces: Mapping[str, Mapping[str, str]]) -> str:
    """A script for `nft --file`, which replaces the previous rules in one transaction."""
    loops = [f"{pod.address} . {pod.address}" for pod in pods if pod.local]
    return _TABLE.substitute(
        hairpin=f"ip saddr . ip daddr {_set(loops)} accept" if loops else "",
        egress="\n    ".join(allowances("Egress", policies, pods, namespaces)),
        ingress="\n    ".join(allowances("Ingress", policies, pods, namespaces)),
    )


def allowances(
    direction: str, policies: list[Object], pods: list[Pod], namespaces: Mapping[str, Mapping[str, str]]
) -> list[str]:
    """The rules that let a new connection pass. What meets none is dropped, as is any unknown pod's."""
    ingress = direction == "Ingress"
    near, far = ("ip daddr", "ip saddr") if ingress else ("ip saddr", "ip daddr")
    local = [pod for pod in pods if pod.local]
    unrestricted = {pod.address for pod in local}
    rules = set()
    for policy in policies:
        spec, namespace = policy["spec"], policy["metadata"]["namespace"]
        selector = spec.get("podSelector", {})
        subjects = [pod for pod in local if pod.namespace == namespace and selects(selector, pod.labels)]
        if not subjects or direction not in spec["policyTypes"]:
            continue
        addresses = {pod.address for pod in subjects}
        unrestricted -= addresses
        for rule in spec.get(direction.lower(), []):
            for peers in _peers(rule.get("from" if ingress else "to"), namespace, pods, namespaces):
                ends = [f"{near} {_set(addresses)}", *(f"{far} {test}" for test in peers.conditions)]
                for port in _ports(rule.get("ports"), subjects if ingress else peers.pods):
                    rules.add(" ".join([*ends, *port, "return"]))
    return ([f"{near} {_set(unrestricted)} return"] if unrestricted else []) + sorted(rules)


def _peers(
    peers: list[Object] | None, home: str, pods: list[Pod], namespaces: Mapping[str, Mapping[str, str]]
) -> Iterator[_Peers]:
    if not peers:
        yield _Peers((), pods)
        return
    for peer in peers:
        if "ipBlock" in peer:
            if ":" not in peer["ipBlock"]["cidr"]:
                yield _block(peer["ipBlock"], pods)
            continue
        within = {home}
        if "namespaceSelector" in peer:
            within = {name for name in namespaces if selects(peer["namespaceSelector"], namespaces[name])}
        selector = peer.get("podSelector", {})
        if chosen := [pod for pod in pods if pod.namespace in within and selects(selector, pod.labels)]:
            yield _Peers((_set(pod.address for pod in chosen),), chosen)


def _block(block: Object, pods: list[Pod]) -> _Peers:
    network = _network(block["cidr"])
    holes = [_network(hole) for hole in block.get("except", [])]
    inside = [
        pod
        for pod in pods
        if IPv4Address(pod.address) in network and not any(IPv4Address(pod.address) in hole for hole in holes)
    ]
    return _Peers((str(network), *(f"!= {hole}" for hole in holes)), inside)


def _network(cidr: str) -> IPv4Network:
    # The API server lets host bits and leading zeros through, and Python would refuse both.
    address, _, length = cidr.partition("/")
    return IPv4Network((bytes(map(int, address.split("."))), int(length)), strict=False)


def _ports(ports: list[Object] | None, receivers: list[Pod]) -> Iterator[tuple[str, ...]]:
    if not ports:
        yield ()
        return
    for port in ports:
        protocol, number = port.get("protocol", "TCP"), port.get("port")
        match = f"meta l4proto {protocol.lower()}"
        if number is None:
            yield (match,)
        elif isinstance(number, int):
            last = port.get("endPort", number)
            yield (match, f"th dport {number}" if last == number else f"th dport {number}-{last}")
        elif named := [
            f"{pod.address} . {declared['containerPort']}"
            for pod in receivers
            for declared in pod.ports
            if declared.get("name") == number and declared.get("protocol", "TCP") == protocol
        ]:
            yield (match, f"ip daddr . th dport {_set(named)}")


def _set(elements: Iterable[str]) -> str:
    return "{ " + ", ".join(sorted(set(elements))) + " }"
