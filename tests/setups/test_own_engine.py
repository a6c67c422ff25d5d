"""The set-up path of a user with Docker, on three nodes, with stand-ins under the public images' names.

The private engine plays the user's.
"""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple
from pathlib import Path

import psutil
import pytest

from kubedrill import cluster as clusters
from kubedrill.cluster import kind, state
from kubedrill.engine.home import Home
from kubedrill.images import bases
from kubedrill.images.builder import Builder
from tests.cluster.test_live_network_policy import Pod


@pytest.fixture(scope="module")
def cluster(lender, tmp_path_factory):
    home, lent = lender
    with ThreadPoolExecutor(16) as threads:
        builder, stand_ins = Builder(lent.docker, home, threads, print), bases.stand_ins()
        for recipe, name in zip(
            (stand_ins.debian, stand_ins.node, stand_ins.jaeger), astuple(bases.PUBLIC), strict=True
        ):
            lent.docker.run("tag", builder.build(recipe), name)
    create = kind.create

    def create_and_publish(docker, own_home, **options):
        """A user's engine publishes ports on the host's loopback. The lent one needs a relay for that."""
        create(docker, own_home, **options)
        lent.private.relay(kind.api_port(own_home))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kind, "create", create_and_publish)
        patch.setenv("KUBEDRILL_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("KUBECONFIG", str(Home.current().path / "the-users-own"))
        for name, value in lent.docker.env.items():
            patch.setenv(name, value)
        yield clusters.up(print, workers=2)
        clusters.down(print)


def test_it_builds_on_the_public_names_and_leaves_the_users_kubeconfig_alone(cluster):
    known = state.load(Home.current())
    assert (known.stand_ins, known.node_image, len(known.nodes)) == (False, "kindest/node:v1.34.3", 3)
    assert not (cluster.home / "the-users-own").exists()


def test_doctor_passes(kubedrill):
    assert kubedrill("doctor")["passed"]


def test_pods_reach_each_other_across_nodes_unless_a_policy_forbids_it(cluster):
    kubectl = cluster.kubectl.within("default")
    server, client = pods = Pod(kubectl, "server"), Pod(kubectl, "client")
    for pod, node in zip(pods, state.load(Home.current()).nodes[1:], strict=True):
        overrides = json.dumps({"spec": {"nodeName": node}})
        flags = (f"--image={cluster.images.workbench}", f"--labels=app={pod.name}", f"--overrides={overrides}")
        kubectl.run("run", pod.name, *flags, "--command", "--", "python", "-m", "http.server", "8080")
    kubectl.run("expose", "pod/server", "--port=8080")
    kubectl.run("wait", "--for=condition=Ready", "pods", "--all", "--timeout=55s")
    client.reaches("server")
    server.restrict("Ingress")
    client.times_out_on(server)


def test_an_episode_is_graded(kubedrill, tmp_path):
    (result,) = kubedrill("run", "memory-quota", "--agent=idle", f"--out={tmp_path}")
    assert (result["status"], result["solved"], result["repair"]["verdict"]) == ("graded", False, "fail"), result


def test_stopped_containers_are_started_again_and_the_cluster_is_the_same(cluster, lender):
    identity = ("get", "namespace/kube-system", "--output=jsonpath={.metadata.uid}")
    before, docker, worker = cluster.kubectl.run(*identity), lender[1].docker, state.load(Home.current()).nodes[1]
    docker.run("stop", "--time=0", worker)
    assert clusters.up(print).kubectl.run(*identity) == before
    assert worker in docker.containers()


def test_down_leaves_no_container_process_mount_or_cgroup(cluster, lender, monkeypatch):
    home, lent = lender
    clusters.down(print)
    assert lent.docker.containers(stopped_too=True) == set()

    supervisor = psutil.Process(int((home.path / "engine/pid").read_text()))
    processes = [supervisor, *supervisor.children(recursive=True)]
    groups = [Path(line) for line in (home.path / "engine/cgroups").read_text().splitlines()]
    monkeypatch.setenv("KUBEDRILL_HOME", str(home.path))
    clusters.down(print)
    assert [process for process in processes if process.is_running() and process.status() != "zombie"] == []
    assert groups
    assert [group for group in groups if group.exists()] == []
    assert str(home.path) not in Path("/proc/self/mountinfo").read_text()
