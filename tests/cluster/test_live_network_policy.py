"""NetworkPolicy, by real connections between three pods."""

import json
from dataclasses import dataclass

import pytest

from kubedrill.kube.kubectl import Kubectl
from kubedrill.waiting import wait_until

CURL_TIMED_OUT = 28
SERVE = ["bash", "-c", "python -m http.server 8080 & python -m http.server 8081"]


@dataclass
class Pod:
    kubectl: Kubectl
    name: str

    def start(self, image, command=SERVE, **container):
        container = {"name": "main", "image": image, "command": command, **container}
        metadata = {"name": self.name, "labels": {"app": self.name}}
        spec = {"containers": [container], "terminationGracePeriodSeconds": 0, "restartPolicy": "Never"}
        self.kubectl.apply([{"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}])
        return self

    def status(self):
        return json.loads(self.kubectl.run("get", "pod", self.name, "-o=json"))["status"]

    def restrict(self, direction, *rules):
        spec = {"podSelector": {"matchLabels": {"app": self.name}}, "policyTypes": [direction]}
        head = {
            "apiVersion": "networking.k8s.io/v1",
            "kind": "NetworkPolicy",
            "metadata": {"name": self.name},
        }
        self.kubectl.apply([{**head, "spec": {**spec, direction.lower(): list(rules)}}])

    def reaches(self, target, port=8080):
        self._expect(0, target, port)

    def times_out_on(self, target, port=8080):
        self._expect(CURL_TIMED_OUT, target, port)

    def _expect(self, exit_code, target, port):
        address = target if isinstance(target, str) else target.status()["podIP"]
        curl = ("exec", self.name, "--", "curl", "--connect-timeout", "1", f"http://{address}:{port}/")
        wait_until(
            f"curl from {self.name} to {address}:{port} exits with {exit_code}",
            lambda: self.kubectl.attempt(*curl).returncode == exit_code,
            timeout_s=20,
        )


@pytest.fixture(scope="module")
def started(cluster, new_namespace):
    here, there = new_namespace(), new_namespace()
    pods = [Pod(here, "server"), Pod(here, "client"), Pod(there, "client")]
    for pod in pods:
        pod.start(cluster.images.workbench, ports=[{"name": "web", "containerPort": 8080}])
    for pod in pods:
        pod.kubectl.run("wait", "--for=condition=Ready", "pod", pod.name, "--timeout=50s")
    return pods


@pytest.fixture
def pods(started):
    """A server, a client beside it, and a client in another namespace. Both can reach it."""
    server, client, foreigner = started
    server.kubectl.run("delete", "networkpolicies", "--all")
    client.reaches(server, 8081)
    foreigner.reaches(server)
    return started


def test_a_pod_selector_stays_within_its_namespace(pods):
    server, client, foreigner = pods
    selector = {"matchExpressions": [{"key": "app", "operator": "In", "values": ["client"]}]}
    server.restrict("Ingress", {"from": [{"podSelector": selector}]})
    foreigner.times_out_on(server)
    client.reaches(server)


def test_a_namespace_selector_follows_labels_as_they_change(pods):
    server, client, foreigner = pods
    server.restrict("Ingress", {"from": [{"namespaceSelector": {"matchLabels": {"test": "trusted"}}}]})
    foreigner.times_out_on(server)
    namespace = foreigner.kubectl.run("get", "pod/client", "-o=jsonpath={.metadata.namespace}")
    foreigner.kubectl.run("label", "namespace", namespace, "test=trusted")
    foreigner.reaches(server)
    client.times_out_on(server)


@pytest.mark.parametrize("direction", ["Ingress", "Egress"])
@pytest.mark.parametrize("port", [{"port": "web"}, {"port": 8000, "endPort": 8080}], ids=["name", "range"])
def test_ports(pods, direction, port):
    server, client, _ = pods
    subject = server if direction == "Ingress" else client
    subject.restrict(direction, {"ports": [port, {"port": 8081, "protocol": "UDP"}, {"protocol": "SCTP"}]})
    client.times_out_on(server, 8081)
    client.reaches(server, 8080)


def test_an_ip_block_with_an_exception(pods):
    server, client, foreigner = pods
    block = {"cidr": "0.0.0.0/0", "except": [f"{server.status()['podIP']}/32"]}
    client.restrict("Egress", {"to": [{"ipBlock": block}]})
    client.times_out_on(server)
    client.reaches(foreigner)


def test_probes_pass_a_policy_that_admits_nobody(cluster, pods):
    server, client, _ = pods
    probed = Pod(server.kubectl, "probed")
    probed.restrict("Ingress")
    probed.start(cluster.images.workbench, readinessProbe={"httpGet": {"port": 8080}, "periodSeconds": 1})
    probed.kubectl.run("wait", "--for=condition=Ready", "pod/probed", "--timeout=50s")
    client.times_out_on(probed)


def test_an_open_connection_survives_a_new_policy(cluster, pods):
    server, client, _ = pods
    script = f"""exec 3<>/dev/tcp/{server.status()["podIP"]}/8080; echo connected
        until [ -e /tmp/go ]; do sleep 0.1; done; printf 'GET / HTTP/1.0\\r\\n\\r\\n' >&3; head -n1 <&3"""
    holder = Pod(server.kubectl, "holder").start(cluster.images.workbench, ["bash", "-ec", script])
    logs = ("logs", "holder")
    wait_until("it connects", lambda: b"connected" in holder.kubectl.attempt(*logs).stdout, timeout_s=60)
    server.restrict("Ingress")
    client.times_out_on(server)
    # The pod may end before exec has returned.
    holder.kubectl.attempt("exec", "holder", "--", "touch", "/tmp/go")
    wait_until("it is answered", lambda: "200 OK" in holder.kubectl.run(*logs), timeout_s=20)


def test_a_new_pods_first_packet_is_not_lost(cluster, pods):
    server, _, _ = pods
    # One query and no retry.
    env = [{"name": "RES_OPTIONS", "value": "attempts:1"}]
    command = ["getent", "ahostsv4", "kubernetes.default.svc.cluster.local."]
    newcomer = Pod(server.kubectl, "newcomer").start(cluster.images.workbench, command, env=env)
    wait_until("it ends", lambda: newcomer.status()["phase"] in ("Succeeded", "Failed"), timeout_s=60)
    assert newcomer.status()["phase"] == "Succeeded"
