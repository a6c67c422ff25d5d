"""The cluster and its images, as the layers above them rely on finding them."""

import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from kubedrill import cluster as clusters
from kubedrill.cli import main
from kubedrill.cluster import install
from kubedrill.cluster.doctor import DoctorPods
from kubedrill.engine import selection
from kubedrill.engine.home import Home
from kubedrill.errors import KubedrillError
from kubedrill.images.registry import Registry
from kubedrill.waiting import wait_until
from tests.cluster.test_live_network_policy import Pod


@pytest.fixture(scope="module")
def kubectl(new_namespace):
    return new_namespace()


def run_in(kubectl, name, image, script):
    kubectl.run("run", name, f"--image={image}", "--restart=Never", "--command", "--", "bash", "-ec", script)
    phase = wait_until(
        f"the pod {name} ends",
        lambda: {kubectl.run("get", "pod", name, "-o=jsonpath={.status.phase}")} & {"Succeeded", "Failed"},
        timeout_s=120,
    )
    output = kubectl.run("logs", name)
    assert phase == {"Succeeded"}, output
    return output


def test_doctor_passes(cluster):
    result = CliRunner().invoke(main, ["doctor", "--json"])
    verdicts = {check["name"]: check["passed"] for check in json.loads(result.stdout)["checks"]}
    assert verdicts == dict.fromkeys(["DNS", "NetworkPolicy", "memory limits", "volumes"], True), result.stdout
    assert result.exit_code == 0


def test_a_cluster_whose_policies_stop_nothing_plays_no_episode(cluster, tmp_path, monkeypatch):
    create = DoctorPods.create

    def create_and_open(pods, *flags):
        create(pods, *flags)
        head = {"apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicy", "metadata": {"name": "all"}}
        pods.kubectl.apply([{**head, "spec": {"podSelector": {}, "ingress": [{}]}}])

    monkeypatch.setattr(DoctorPods, "create", create_and_open)
    (tmp_path / "policies-proven").write_text("of another cluster")
    with pytest.raises(KubedrillError, match=r"(?s)an ingress policy stops a pod.*no episode is played"):
        install.install(replace(cluster, home=tmp_path), print)


def test_a_pod_under_no_policy_stays_inside_the_cluster(cluster, kubectl):
    docker = selection.find(Home.current()).docker
    names = (Registry(docker, Home.current()).container, cluster.node)
    registry, node = docker.run("inspect", "--format={{.NetworkSettings.Networks.kind.IPAddress}}", *names).split()
    pod = Pod(kubectl, "free").start(cluster.images.workbench)
    kubectl.run("wait", "--for=condition=Ready", "pod/free", "--timeout=50s")
    pod.reaches(node, 10250)
    # The registry stands for the world outside, and kube-proxy's health port for the rest of the node.
    for address, port in ((registry, 5000), (node, 10256)):
        docker.run("exec", cluster.node, "timeout", "10", "bash", "-c", f": > /dev/tcp/{address}/{port}")
        pod.times_out_on(address, port)


def test_another_up_keeps_the_cluster(cluster):
    identity = ("get", "namespace/kube-system", "-o=jsonpath={.metadata.uid}")
    before = cluster.kubectl.run(*identity)
    again = clusters.up(print)
    assert again.kubectl.run(*identity) == before
    assert clusters.running() == again


def test_nodes_list_no_images(cluster):
    assert cluster.kubectl.run("get", "nodes", "-o=jsonpath={.items[*].status.images}") == ""


def test_a_missing_tag_reads_not_found(kubectl):
    kubectl.run("run", "missing", "--image=registry.internal/shop/app:0000000")
    events = ("get", "events", "--field-selector=involvedObject.name=missing,reason=Failed")
    messages = wait_until(
        "the pull fails", lambda: kubectl.run(*events, "-o=jsonpath={.items[*].message}"), timeout_s=60
    )
    assert "registry.internal/shop/app:0000000: not found" in messages


def test_the_datastores_run_as_app(cluster, kubectl):
    script = """id -un; initdb -A trust -N ~/data >/dev/null; postgres --version; pgbouncer --version
        valkey-server --version; prometheus --version; prometheus-alertmanager --version"""
    output = run_in(kubectl, "datastores", cluster.images.datastores, script)
    assert output.startswith("app\npostgres (PostgreSQL) 17.")


def test_the_shop_image_does_not_name_the_testbed(cluster, kubectl):
    script = """python -c 'import shop, asyncpg'; env | grep -i kubedrill || true
        grep -rli kubedrill /app /etc /home /opt /usr/local /var/lib /var/log 2>/dev/null || true"""
    assert run_in(kubectl, "shop", cluster.images.shop, script) == ""


def test_the_testbed_image_has_the_code_and_no_faults(cluster, kubectl):
    script = "python -c 'import kopf, kubedrill, kubedrill_operator'; ls /opt/testbed; type -p kubectl"
    output = run_in(kubectl, "testbed", cluster.images.testbed, script)
    assert output.split() == ["apps", "manifests", "operator", "src", "/usr/local/bin/kubectl"]


def test_jaeger_takes_its_settings_from_the_environment(cluster, kubectl):
    kubectl.run("run", "jaeger", f"--image={cluster.images.jaeger}", "--env=QUERY_HTTP_SERVER_HOST_PORT=:8686")
    kubectl.run("wait", "--for=condition=Ready", "pod/jaeger", "--timeout=50s")
    address = kubectl.run("get", "pod/jaeger", "-o=jsonpath={.status.podIP}")
    script = f"curl --silent --fail --retry 5 --retry-connrefused http://{address}:8686/"
    assert "Jaeger UI" in run_in(kubectl, "browser", cluster.images.workbench, script)


def test_a_volume_goes_with_its_claim(cluster, new_namespace):
    pods = DoctorPods(new_namespace(), cluster.images.workbench)
    pods.create()
    pods.kubectl.run("wait", "--for=jsonpath={.status.phase}=Bound", "pvc/data", "--timeout=50s")
    volume = pods.kubectl.run("get", "pvc/data", "-o=jsonpath={.spec.volumeName}")
    pods.kubectl.run("delete", "pod/volume-writer", "pvc/data")
    cluster.kubectl.run("wait", "--for=delete", f"pv/{volume}", "--timeout=50s")
