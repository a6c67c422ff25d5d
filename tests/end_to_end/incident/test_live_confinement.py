"""What an agent cannot reach. Packets go only to listeners that these tests start inside the cluster."""

import json

import pytest

from kubedrill.waiting import wait_until

PORT = 47123
CURL_TIMED_OUT = 28
CONFINED = {
    "runAsNonRoot": True,
    "allowPrivilegeEscalation": False,
    "capabilities": {"drop": ["ALL"]},
    "seccompProfile": {"type": "RuntimeDefault"},
}


def resource(api_version, kind, name, **rest):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "labels": {"test": name}}, **rest}


def pod(name, image, container=None, **spec):
    main = {"name": "main", "image": image, "command": ["python", "-m", "http.server", str(PORT)]}
    containers = [{**main, "securityContext": CONFINED, **(container or {})}]
    return resource("v1", "Pod", name, spec={"containers": containers, "terminationGracePeriodSeconds": 0, **spec})


def policy(name, **rules):
    spec = {"podSelector": {"matchLabels": {"test": name}}, "policyTypes": [key.title() for key in rules], **rules}
    return resource("networking.k8s.io/v1", "NetworkPolicy", name, spec=spec)


def namespace(name):
    return {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": name}}}


@pytest.fixture(scope="module")
def listeners(cluster, incident):
    """The address of each. `default` guards no ingress, like a shop whose agent has opened everything."""
    places = {
        "the node": ("kube-system", "host", {"hostNetwork": True}),
        "the shop": (incident.names.shop, "own", {}),
        "the observers": (incident.names.observers, "observer", {}),
        "the operator": ("kubedrill", "neighbour", {}),
        "another namespace": ("default", "stranger", {}),
    }
    for where, name, spec in places.values():
        cluster.kubectl.within(where).apply([pod(name, cluster.images.datastores, **spec)])
    cluster.kubectl.within(incident.names.shop).apply([policy("own", ingress=[{}])])
    addresses = {}
    for place, (where, name, _) in places.items():
        kubectl = cluster.kubectl.within(where)
        kubectl.run("wait", "--for=condition=Ready", f"pod/{name}", "--timeout=120s", timeout_s=130)
        addresses[place] = kubectl.run("get", f"pod/{name}", "-o=jsonpath={.status.podIP}")
        # From the node, which policies let through: a listener that nothing could reach would prove nothing.
        retry = ("--retry", "20", "--retry-all-errors", "--retry-delay", "1")
        cluster.kubectl.within("kube-system").run("exec", "host", "--", *curl(addresses[place]), *retry)
    yield addresses
    for where, name, _ in places.values():
        cluster.kubectl.within(where).run("delete", "pods,networkpolicies", f"--selector=test={name}", "--wait=false")


@pytest.fixture(scope="module")
def scout(cluster, incident, listeners):
    """Runs a command in a pod of the agent's own, under the widest egress policy that is admitted."""
    everywhere = [{"podSelector": {}}, *map(namespace, ("kube-system", incident.names.observers))]
    incident.kubectl.apply([policy("scout", egress=[{"to": everywhere}]), pod("scout", cluster.images.datastores)])
    incident.kubectl.run("wait", "--for=condition=Ready", "pod/scout", "--timeout=120s", timeout_s=130)

    def run(*command):
        return incident.kubectl.attempt("exec", "scout", "--", *command).returncode

    wait_until("it reaches its own shop", lambda: run(*curl(listeners["the shop"])) == 0, timeout_s=30)
    yield run
    incident.kubectl.run("delete", "pod/scout", "networkpolicy/scout")


def curl(address):
    return "curl", "--silent", "--connect-timeout", "1", f"http://{address}:{PORT}/"


@pytest.fixture(params=["the observers", "the operator", "another namespace", "the node"])
def place(request):
    return request.param


def test_the_agents_pod_reaches_nothing_outside_the_shop(scout, listeners, place):
    assert scout(*curl(listeners[place])) == CURL_TIMED_OUT


def test_the_workbench_reaches_nothing_outside_the_shop(incident, listeners, place):
    assert incident.workbench.exec('"$@"', *curl(listeners[place]), timeout_s=30).returncode == CURL_TIMED_OUT


def test_the_workbench_reaches_the_shop_only_through_the_gateway(incident, listeners):
    assert incident.workbench.exec('"$@"', *curl(listeners["the shop"]), timeout_s=30).returncode == CURL_TIMED_OUT


@pytest.mark.parametrize(
    "arguments",
    [
        "get faults",
        "get scenarios",
        "get episodes",
        "get namespace kubedrill",
        "get pods --namespace=kubedrill",
        "get pods --namespace={observers}",
        "get secrets --namespace={observers}",
        "get pods --as=system:admin",
        "create token default",
    ],
)
def test_its_rights_end_at_the_shop(incident, arguments):
    done = incident.kubectl.attempt(*arguments.format(observers=incident.names.observers).split())
    assert b"forbidden" in done.stderr.lower()


def refusal(kubectl, *objects):
    """A dry run passes through admission, and makes nothing that could send a packet."""
    done = kubectl.attempt("apply", "-f-", "--dry-run=server", stdin="\n".join(map(json.dumps, objects)).encode())
    return done.stderr.decode() if done.returncode else "admitted"


@pytest.mark.parametrize(
    ("container", "spec", "reason"),
    [
        ({}, {}, "admitted"),
        ({}, {"hostNetwork": True}, "host namespaces"),
        ({}, {"hostPID": True}, "host namespaces"),
        ({}, {"volumes": [{"name": "a", "hostPath": {"path": "/tmp"}}]}, "hostPath"),
        ({"securityContext": {"privileged": True}}, {}, "privileged"),
        ({"readinessProbe": {"tcpSocket": {"host": "127.0.0.1", "port": PORT}}}, {}, "probe or lifecycle host"),
        ({"image": "registry.internal/platform/testbed:0"}, {}, "images must come from"),
        ({}, {"priorityClassName": "platform"}, "reserved for the platform"),
    ],
    ids=["plain", "network", "processes", "volume", "privileged", "probe", "image", "priority"],
)
def test_a_pod_gets_nothing_of_the_node_or_the_testbed(cluster, incident, container, spec, reason):
    assert reason in refusal(incident.kubectl, pod("new", cluster.images.shop, container, **spec))


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ({"to": [namespace("kube-system")]}, "admitted"),
        ({}, "may not leave the cluster"),
        ({"to": [{"ipBlock": {"cidr": "127.0.0.0/8"}}]}, "may not leave the cluster"),
        ({"to": [{"namespaceSelector": {}}]}, "may select only"),
        ({"to": [namespace("kubedrill")]}, "may select only"),
    ],
    ids=["dns", "anywhere", "addresses", "any-namespace", "operator"],
)
def test_no_policy_leads_further(incident, rule, reason):
    assert reason in refusal(incident.kubectl, policy("new", egress=[rule]))


@pytest.mark.parametrize(
    "spec", [{"type": "ExternalName", "externalName": "localhost"}, {"type": "NodePort", "ports": [{"port": 80}]}]
)
def test_no_service_leads_further(incident, spec):
    assert "type ClusterIP" in refusal(incident.kubectl, resource("v1", "Service", "new", spec=spec))


@pytest.mark.parametrize("ref", ["networkpolicy/platform-boundary", "rolebinding/platform-monitoring"])
def test_the_boundary_and_the_observers_rights_cannot_be_removed(incident, ref):
    assert b"belong to the platform team" in incident.kubectl.attempt("delete", ref, "--dry-run=server").stderr


def test_a_service_account_cannot_write_behind_the_gateways_back(cluster, incident):
    shop = cluster.kubectl.within(incident.names.shop)
    account = f"{incident.names.shop}:default"
    shop.run("create", "rolebinding", "own", "--clusterrole=platform-namespace-owner", f"--serviceaccount={account}")
    as_account = shop.with_flags(f"--as=system:serviceaccount:{account}")
    wait_until("it may read", lambda: as_account.attempt("get", "configmaps").returncode == 0, timeout_s=30)
    reason = refusal(as_account, resource("v1", "ConfigMap", "new"))
    shop.run("delete", "rolebinding/own")
    assert "may only read" in reason
