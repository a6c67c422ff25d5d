"""A cluster of three nodes that is reached as any other would be: by a kubeconfig, a context and a registry."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.inventory import Inventory
from kubedrill import cluster as clusters
from kubedrill.images.registry import Registry
from kubedrill.kube.api import EPISODE
from kubedrill.model.images import REGISTRY
from kubedrill.record.folder import RecordFolder
from kubedrill.waiting import wait_until

TASKS = ("memory-quota", "blocked-ingress")


@pytest.fixture(scope="module")
def theirs(lender):
    """It has no operator, and holds things of its owner's with names like ours."""
    home, lent = lender
    cluster = clusters.up(print, workers=2)
    hosts = "/etc/containerd/certs.d"
    for node in cluster.kubectl.run("get", "nodes", "--output=jsonpath={..metadata.name}").split():
        # The engine pushes to this address, and the nodes must find the same registry under it.
        lent.docker.run(
            "exec", node, "cp", "-r", f"{hosts}/{REGISTRY}", f"{hosts}/{Registry(lent.docker, home).address()}"
        )
    cluster.kubectl.run("create", "namespace", "shop-0123abcd")
    cluster.kubectl.run("create", "clusterrole", "platform-of-their-own", "--verb=get", "--resource=pods")
    wait_until("their namespace is filled", lambda: cluster.kubectl.run("get", "cm", "-n=shop-0123abcd"), timeout_s=60)
    return Inventory(cluster, lent.docker)


@pytest.fixture(scope="module")
def before(theirs):
    return theirs.objects()


@pytest.fixture(scope="module")
def external_home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def run_external(lender, theirs, before, external_home):
    """Runs the command with a home that knows nothing of that cluster."""

    def run(*arguments, home=external_home):
        own = {"KUBEDRILL_HOME": str(home), "KUBECONFIG": str(theirs.cluster.kubeconfig)}
        command = [Path(sys.executable).with_name("kubedrill"), *arguments]
        env = {**os.environ, **lender[1].docker.env, **own}
        return subprocess.run(command, env=env, capture_output=True, text=True, timeout=880, check=False)

    return run


@pytest.fixture(scope="module")
def install(lender, theirs, run_external):
    home, lent = lender
    context = theirs.cluster.kubectl.run("config", "current-context").strip()
    return lambda: run_external(
        "up", f"--context={context}", f"--registry={Registry(lent.docker, home).address()}/team", "--yes"
    )


def test_an_object_of_theirs_is_not_taken_over(theirs, before, install):
    name = "platform-namespace-owner"
    theirs.cluster.kubectl.run("create", "clusterrole", name, "--verb=get", "--resource=pods")
    done = install()
    theirs.cluster.kubectl.run("delete", "clusterrole", name)
    assert (done.returncode, f"ClusterRole/{name}" in done.stderr) == (2, True), done.stderr
    assert theirs.objects() == before


def test_it_installs_once_doctor_has_passed(install):
    done = install()
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.index("pass  NetworkPolicy") < done.stdout.index("The cluster is up")


def test_a_fault_of_the_whole_cluster_is_refused(run_external, tmp_path):
    done = run_external("run", "closed-node", "--agent=idle", f"--out={tmp_path}")
    assert (done.returncode, "give --allow-cluster-scope" in done.stderr) == (2, True), done.stderr


def test_episodes_spread_over_the_nodes_and_are_solved(run_external, tmp_path):
    done = run_external(
        "run", *TASKS, "--agent=reference", "--parallel=2", "--retries=0", f"--out={tmp_path}", "--json"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert [result["solved"] for result in json.loads(done.stdout)] == [True, True], done.stdout
    steady = [RecordFolder(tmp_path / task / "1").read().states["steady"].objects for task in TASKS]
    assert len({obj["spec"]["nodeName"] for objects in steady for obj in objects if obj["kind"] == "Pod"}) == 2


def test_a_second_home_neither_disturbs_nor_removes_the_episodes_of_the_first(
    run_external, external_home, theirs, tmp_path
):
    second = shutil.copytree(external_home, tmp_path / "home", symlinks=True, ignore=shutil.ignore_patterns("identity"))
    head = {"apiVersion": EPISODE.api_version, "kind": EPISODE.name, "metadata": {"name": "unfetched"}}
    theirs.cluster.kubectl.apply([{**head, "spec": {"scenario": "missing"}}])
    done = run_external("up", home=second)
    assert (done.returncode, "another machine or KUBEDRILL_HOME has Episodes" in done.stderr) == (2, True), done.stderr
    assert run_external("down", home=second).returncode == 0
    assert "unfetched" in theirs.cluster.kubectl.run("get", "episodes")


def test_down_removes_all_that_is_ours_and_nothing_else(run_external, theirs, before):
    assert any(name.startswith("kubedrill/") for name in theirs.objects())
    done = run_external("down")
    assert done.returncode == 0, done.stderr
    wait_until("the operator's volume is gone", lambda: theirs.objects() <= before, timeout_s=120, interval_s=5)
    assert theirs.objects() == before
