import pytest

from kubedrill.model.objects import LAST_APPLIED, amount, is_rolled_out, is_starting, redacted
from kubedrill.model.observers.calls import writes_to_observers


@pytest.mark.parametrize(
    ("quantity", "number"),
    [("500m", 0.5), ("2", 2), (3, 3), ("128Mi", 2**27), ("1.5Gi", 1.5 * 2**30), ("1k", 1e3), ("1M", 1e6), ("1e3", 1e3)],
)
def test_quantities(quantity, number):
    assert amount(quantity) == pytest.approx(number)


@pytest.mark.parametrize(
    ("spec", "status", "rolled_out"),
    [
        ({}, {}, True),
        ({"paused": True}, {}, False),
        ({"replicas": 0}, {"replicas": 0, "updatedReplicas": 0, "readyReplicas": 0}, False),
        ({}, {"replicas": 3}, False),
        ({}, {"readyReplicas": 1}, False),
        ({}, {"observedGeneration": 4}, False),
    ],
    ids=["done", "paused", "no-pods", "surging", "unready", "not-yet-seen"],
)
def test_a_rollout_is_done_only_when_every_pod_is_new_and_ready(spec, status, rolled_out):
    done = {"observedGeneration": 5, "replicas": 2, "updatedReplicas": 2, "readyReplicas": 2}
    workload = {"metadata": {"generation": 5}, "spec": {"replicas": 2} | spec, "status": done | status}
    assert is_rolled_out(workload) is rolled_out


def waiting(reason):
    return {"containerStatuses": [{"state": {"waiting": {"reason": reason}}, "restartCount": 0}]}


@pytest.mark.parametrize(
    ("status", "starting"),
    [
        ({}, True),
        (waiting("ContainerCreating"), True),
        (waiting("ImagePullBackOff"), False),
        ({"containerStatuses": [{"state": {"running": {}}, "restartCount": 1}]}, False),
        ({"conditions": [{"type": "Ready", "status": "True"}]}, False),
        ({"conditions": [{"type": "PodScheduled", "status": "False"}]}, False),
        ({"phase": "Succeeded"}, False),
    ],
    ids=["new", "creating", "no-image", "crashed", "ready", "no-node", "done"],
)
def test_a_pod_is_starting_until_it_is_ready_or_in_trouble(status, starting):
    assert is_starting({"status": {"phase": "Pending"} | status}) is starting


def test_a_record_keeps_no_secret_value():
    secret = {"kind": "Secret", "metadata": {"annotations": {LAST_APPLIED: "hunter2"}}, "data": {"password": "abc"}}
    assert redacted(secret) == {
        "kind": "Secret",
        "metadata": {"annotations": {}},
        "data": {"password": "sha256:ba7816bf8f01"},
    }


@pytest.mark.parametrize(
    ("backend", "method", "path", "writes"),
    [
        ("prometheus", "POST", "/api/v1/query", False),
        ("prometheus", "POST", "/api/v1/query/../admin/tsdb/delete_series", True),
        ("prometheus", "POST", "/-/reload", True),
        ("alertmanager", "GET", "/api/v2/silences", False),
        ("alertmanager", "POST", "/api/v2/silences", True),
        ("alertmanager", "POST", "", True),
        ("logs", "POST", "/loki/api/v1/push", True),
        ("shop", "POST", "/api/checkout", False),
    ],
)
def test_a_query_is_a_read_even_by_post(backend, method, path, writes):
    assert writes_to_observers(backend, method, path) is writes
