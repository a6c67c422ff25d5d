"""A Deployment whose container crashes a second after it starts must not pass for a running operator."""

import json
from subprocess import CompletedProcess

import pytest

from kubedrill.cluster import operator_health
from kubedrill.cluster.operator_health import await_operator
from kubedrill.errors import KubedrillError
from kubedrill.kube.kubectl import Kubectl
from kubedrill.planning.rendering.manifests import render
from tests.grading.records import PLAN

TRACEBACK = "ModuleNotFoundError: No module named 'yarl'"
PULL = {"waiting": {"reason": "ErrImagePull", "message": "the registry refused"}}


def moment(*, ready=0, restarts=0, observed=2, state=None, conditions=(), pods=1):
    counts = {"replicas": pods, "updatedReplicas": pods, "readyReplicas": ready}
    status = {"observedGeneration": observed, "conditions": conditions, **counts}
    container = {"restartCount": restarts, "state": state or {"running": {}}}
    container["lastState"] = {"terminated": {"reason": "Error", "exitCode": 1}} if restarts else {}
    pod = {"metadata": {"uid": "a"}, "status": {"phase": "Running", "containerStatuses": [container]}}
    return {
        "deployment/operator": {"metadata": {"generation": 2}, "spec": {"replicas": 1}, "status": status},
        "pods": {"items": [pod] * pods},
    }


@pytest.fixture
def wait(monkeypatch):
    """Waits on a cluster that goes through these moments, one for each poll, and returns how many were left."""

    def wait(*moments, log=""):
        left = list(moments)

        def attempt(self, verb, what, *flags, **_):
            output = log if verb == "logs" else json.dumps(left[0][what])
            return CompletedProcess([], 0, output.encode(), b"")

        monkeypatch.setattr(Kubectl, "attempt", attempt)
        await_operator(Kubectl(), sleep=lambda seconds: left.pop(0))
        return len(left) - 1

    return wait


def test_a_crash_loop_fails_at_once_with_the_log(wait):
    with pytest.raises(KubedrillError) as raised:
        wait(moment(), moment(restarts=1), moment(restarts=2), log=TRACEBACK)
    assert str(raised.value) == f"the operator crashes at its start (Error, exit code 1). Its log ends:\n{TRACEBACK}"


def test_earlier_restarts_and_a_single_new_one_are_no_crash_loop(wait):
    assert wait(moment(restarts=7), moment(restarts=8), moment(restarts=8, ready=1)) == 0


def test_the_pod_that_is_being_replaced_counts_neither_as_ready_nor_as_crashing(wait):
    assert wait(moment(observed=1, ready=1), moment(observed=1, restarts=5), moment(pods=0), moment(ready=1)) == 0


@pytest.mark.parametrize(
    ("stuck", "log", "reason"),
    [
        (moment(state=PULL), "", "the registry refused"),
        (moment(pods=0, conditions=[{"type": "ReplicaFailure", "status": "True", "message": "quota"}]), "", "quota"),
        (moment(), TRACEBACK, f"its pod is not ready. Its log ends:\n{TRACEBACK}"),
    ],
)
def test_an_operator_that_never_starts_times_out_with_the_reason(wait, monkeypatch, stuck, log, reason):
    monkeypatch.setattr(operator_health, "_START_S", 0)
    with pytest.raises(KubedrillError) as raised:
        wait(stuck, log=log)
    assert str(raised.value).endswith(f"until the operator is ready: {reason}")


def test_the_operator_is_probed_on_the_port_that_kopf_opens_after_its_startup():
    objects = render("operator", images=PLAN.images, node="a", slots=1, external=False, cluster_scope=True, watched=[])
    (deployment,) = (obj for obj in objects if obj["kind"] == "Deployment")
    (container,) = deployment["spec"]["template"]["spec"]["containers"]
    assert container["args"] == [f"--liveness=http://0.0.0.0:{container['startupProbe']['tcpSocket']['port']}/healthz"]
