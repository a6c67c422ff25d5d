"""Faults as `kubectl apply` brings them, with no CLI to check them first."""

import json

import pytest

from kubedrill.catalogue.listing import shipped_faults
from kubedrill.catalogue.resource_files import read_resources
from kubedrill.kube.api import EPISODE, FAULT
from kubedrill.kube.kubectl import KubectlError
from kubedrill.runner.live import client
from kubedrill.waiting import wait_until


@pytest.fixture(scope="module")
def testbed(cluster):
    yield client.Testbed.up(print)
    cluster.kubectl.run("delete", "fault/contributed", "scenario/contributed", "--ignore-not-found")


def fault(**spec):
    document = shipped_faults()["missing-image"][0].as_json()
    return document | {"metadata": {"name": "contributed"}, "spec": document["spec"] | spec}


def status_of(testbed, document):
    testbed.cluster.kubectl.apply([document])

    def reported():
        found = testbed.api.get(FAULT, "contributed")
        return found.get("status", {}).get("observedGeneration") == found["metadata"]["generation"] and found["status"]

    return wait_until("the operator has examined the Fault", reported, timeout_s=90)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"family": "weather"}, "spec.family: Unsupported value"),
        ({"inject": [{"pacth": {}}]}, 'unknown field "spec.inject\\[0\\].pacth"'),
        ({"inject": [{"restart": "Deployment/a", "wait": {"seconds": 1}}]}, "one and only one"),
        ({"fixes": {}}, "give at least one fix"),
    ],
)
def test_the_api_server_refuses_a_malformed_fault(testbed, spec, message):
    with pytest.raises(KubectlError, match=message):
        testbed.cluster.kubectl.run(
            "create", "--dry-run=server", "--filename=-", stdin=json.dumps(fault(**spec)).encode()
        )


def test_the_api_server_takes_every_shipped_fault(testbed):
    documents = [one.as_json() for one, _ in shipped_faults().values()]
    listing = json.dumps({"apiVersion": "v1", "kind": "List", "items": documents}).encode()
    said = testbed.cluster.kubectl.run("apply", "--dry-run=server", "--filename=-", stdin=listing)
    assert len(said.splitlines()) == len(documents)


def test_a_fault_that_cannot_work_says_why_until_it_is_mended(testbed, tmp_path):
    broken = status_of(testbed, fault(victim="Deployment/carts"))
    assert (broken["ready"], broken["problems"]) == (
        False,
        ["spec.victim: the shop has no Deployment/carts; did you mean 'Deployment/cart'?"],
    )
    assert (broken["conditions"][0]["reason"], broken["conditions"][0]["status"]) == ("Invalid", "False")
    assert "did you mean" in testbed.cluster.kubectl.run("get", "fault/contributed")
    mended = status_of(testbed, fault())
    testbed.cluster.kubectl.run("wait", "fault/contributed", "--for=condition=Ready", "--timeout=10s")
    assert (mended["ready"], mended["problems"]) == (True, [])
    (tmp_path / "got.yaml").write_text(testbed.cluster.kubectl.run("get", "fault/contributed", "--output=yaml"))
    assert read_resources(tmp_path / "got.yaml")[0][0].spec == shipped_faults()["missing-image"][0].spec


def test_kubectl_explain_describes_the_fields(testbed):
    said = testbed.cluster.kubectl.run("explain", "fault.spec")
    assert "The steps that break the shop" in said
    assert "<no description>" not in said


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"scope": "cluster"}, "set spec.allowClusterScope"),
        ({"inject": [{"patch": {"object": "Node/a", "set": {"/a": 1}}}]}, "only with scope: cluster"),
        ({"releases": {"new": [{"file": "CHANGES", "append": "never built"}]}}, "run `kubedrill up` with its file"),
    ],
)
def test_an_episode_is_refused_before_anything_is_made(testbed, spec, message):
    head = {"apiVersion": EPISODE.api_version, "metadata": {"name": "contributed"}}
    scenario = head | {"kind": "Scenario", "spec": {"faults": [{"name": "contributed"}]}}
    testbed.cluster.kubectl.apply(
        [fault(**spec), scenario, head | {"kind": "Episode", "spec": {"scenario": "contributed"}}]
    )
    try:
        status = client.LiveEpisode(testbed, "contributed").follow(print)
    finally:
        testbed.cluster.kubectl.run("delete", "episode/contributed")
    assert (status.phase, status.namespaces) == ("Error", None)
    assert message in status.message
