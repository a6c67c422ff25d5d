"""Stands in for kindnet: gives this node's pods a network, routes to other nodes and enforces NetworkPolicy.

An error ends the process and systemd starts it again. Meanwhile the last rules stay in force.
"""

import socket
import subprocess
import threading
import time
from pathlib import Path
from string import Template

from node_services import leases, policy
from node_services.api import Mirror, Object

_CNI_CONFIG = Path("/etc/cni/net.d/10-pods.conflist")
# A rollout is a burst of events, which one pass can serve.
_REST_S = 0.15


class PodNetwork:
    def __init__(self, node: str) -> None:
        self._node = node
        self._changed = threading.Event()
        self._nodes = Mirror("/api/v1/nodes", self._changed)
        self._namespaces = Mirror("/api/v1/namespaces", self._changed)
        self._pods = Mirror("/api/v1/pods", self._changed)
        self._policies = Mirror("/apis/networking.k8s.io/v1/networkpolicies", self._changed)
        self._rules = ""
        self._routes: dict[str, str] = {}
        self._enforced = threading.Condition()
        self._addresses: dict[str, str] = {}

    def run(self) -> None:
        mirrors = (self._nodes, self._namespaces, self._pods, self._policies)
        while self._changed.wait():
            self._changed.clear()
            if all(mirror.listed.is_set() for mirror in mirrors):
                # In this order, so that no pod ever has a network without rules.
                self._enforce()
                for node in self._nodes.objects():
                    self._connect(node)
            time.sleep(_REST_S)

    def await_rules(self, uid: str, address: str) -> bool:
        self._changed.set()
        with self._enforced:
            return self._enforced.wait_for(lambda: self._addresses.get(uid) == address, leases.WAIT_S)

    def _enforce(self) -> None:
        pods = policy.addressed_pods(self._pods.objects(), self._node, leases.addresses())
        namespaces = {
            namespace["metadata"]["name"]: namespace["metadata"].get("labels", {})
            for namespace in self._namespaces.objects()
        }
        rules = policy.ruleset([*self._policies.objects()], [*pods.values()], namespaces)
        if rules != self._rules:
            subprocess.run(["nft", "--file", "-"], input=rules, text=True, timeout=30, check=True)
            self._rules = rules
        with self._enforced:
            self._addresses = {uid: pod.address for uid, pod in pods.items()}
            self._enforced.notify_all()

    def _connect(self, node: Object) -> None:
        subnet = node["spec"].get("podCIDR")
        addresses = {entry["type"]: entry["address"] for entry in node["status"].get("addresses", [])}
        gateway = addresses.get("InternalIP")
        if not subnet or not gateway or self._routes.get(subnet) == gateway:
            return
        if node["metadata"]["name"] == self._node:
            _write_cni_config(subnet)
        else:
            subprocess.run(["ip", "route", "replace", subnet, "via", gateway], timeout=30, check=True)
        self._routes[subnet] = gateway


def _write_cni_config(subnet: str) -> None:
    template = Template(Path(__file__).with_name("pods.conflist").read_text())
    _CNI_CONFIG.parent.mkdir(parents=True, exist_ok=True)
    draft = _CNI_CONFIG.with_suffix(".draft")
    draft.write_text(template.substitute(subnet=subnet))
    draft.replace(_CNI_CONFIG)


def main() -> None:
    network = PodNetwork(socket.gethostname())
    leases.serve(network.await_rules)
    network.run()


if __name__ == "__main__":
    main()
