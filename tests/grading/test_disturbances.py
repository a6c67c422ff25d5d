import pytest

from kubedrill.grading.disturbances import is_overdue, starvation, stopped_observer
from kubedrill.model.record import Lag
from kubedrill.model.telemetry import Change

MARKS = {"steady": 100, "paged": 130, "settled": 200, "replaced": 240, "ended": 270}


def pod(name, at, cpu, change="ADDED", *, node="one", phase="Running"):
    spec = {"containers": [{"resources": {"requests": {"cpu": cpu}}}], **({"nodeName": node} if node else {})}
    obj = {"metadata": {"uid": name}, "spec": spec, "status": {"phase": phase}}
    return Change(at_ns=at * 10**9, type=change, resource="pods", object=obj)


def starved(at, lag_s=3, *changes):
    return starvation([Lag(at=at, lag_s=lag_s, node="one")], MARKS, [pod("shop", 50, "100m"), *changes])


def test_a_starved_node_is_named_with_its_lag():
    assert starved(150).startswith("the node one was starved of CPU, and its pulse fell 3.0 s behind")


@pytest.mark.parametrize(
    ("at", "lag_s", "counts"),
    [(150, 1.9, False), (99, 3, False), (220, 3, False), (280, 3, False), (201, 3, True), (272, 3, True)],
    ids=["slight", "before steady", "during the replacement", "after the end", "begun before it", "begun in time"],
)
def test_only_a_lag_while_visits_are_judged_counts(at, lag_s, counts):
    assert bool(starved(at, lag_s)) is counts


GREED = {
    "a greedy pod": ([pod("hog", 140, "1")], False),
    "one that has only just gone": ([pod("hog", 135, "1"), pod("hog", 160, "1", "DELETED")], False),
    "one that went long ago": ([pod("hog", 131, "1"), pod("hog", 135, "1", "DELETED")], True),
    "one that came afterwards": ([pod("hog", 190, "1")], True),
    "one that was never scheduled": ([pod("hog", 140, "64", node=None, phase="Pending")], True),
    "one that has ended": ([pod("hog", 140, "1", phase="Succeeded")], True),
    "a rollout of everything": ([pod("surge", 140, "100m")], True),
}


@pytest.mark.parametrize("case", GREED)
def test_starvation_is_the_testbeds_fault_unless_the_shop_has_crowded_the_node(case):
    changes, is_the_testbeds = GREED[case]
    assert bool(starved(180, 3, *changes)) is is_the_testbeds


def observer(**ended):
    status = {"name": "gateway", "state": {"running": {}}, "lastState": {"terminated": ended} if ended else {}}
    return stopped_observer([{"status": {"containerStatuses": [status]}}], since=100)


@pytest.mark.parametrize("finished", ["1970-01-01T00:02:00Z", "1970-01-01T00:01:40Z", None])
def test_an_observer_that_was_killed_is_named(finished):
    said = observer(exitCode=137, reason="Error", finishedAt=finished)
    assert said == "the observer gateway was stopped from outside, with exit code 137"


@pytest.mark.parametrize(
    "ended",
    [
        {},
        {"exitCode": 137, "reason": "Error", "finishedAt": "1970-01-01T00:01:00Z"},
        {"exitCode": 137, "reason": "OOMKilled", "finishedAt": "1970-01-01T00:02:00Z"},
        {"exitCode": 1, "reason": "Error", "finishedAt": "1970-01-01T00:02:00Z"},
    ],
    ids=["never stopped", "before steady", "flooded", "crashed"],
)
def test_an_agent_cannot_earn_a_second_try_from_an_observer(ended):
    assert observer(**ended) is None


def on_its_way(*states, phase="Pending", node="one", created="1970-01-01T00:01:00Z", **metadata):
    return {
        "metadata": {"creationTimestamp": created, **metadata},
        "spec": {"nodeName": node} if node else {},
        "status": {"phase": phase, "containerStatuses": [{"state": state} for state in states]},
    }


CREATING, INITIALISING = ({"waiting": {"reason": reason}} for reason in ("ContainerCreating", "PodInitializing"))
LATENESS = {
    "unseen by the kubelet": (on_its_way(), True),
    "being created": (on_its_way(CREATING), True),
    "after its init container": (on_its_way({"terminated": {}}, INITIALISING), True),
    "past its grace period": (on_its_way(phase="Running", deletionTimestamp="1970-01-01T00:01:20Z"), True),
    "new": (on_its_way(CREATING, created="1970-01-01T00:01:30Z"), False),
    "unschedulable": (on_its_way(node=None), False),
    "with no image": (on_its_way({"waiting": {"reason": "ImagePullBackOff"}}), False),
    "in a slow init container": (on_its_way({"running": {}}, INITIALISING), False),
    "done": (on_its_way({"terminated": {}}, phase="Succeeded"), False),
    "in its grace period": (on_its_way(phase="Running", deletionTimestamp="1970-01-01T00:02:00Z"), False),
    "held by a finalizer": (on_its_way(deletionTimestamp="1970-01-01T00:01:20Z", finalizers=["a/b"]), False),
}


@pytest.mark.parametrize("case", LATENESS)
def test_a_pod_is_overdue_only_while_it_waits_for_the_node(case):
    found, overdue = LATENESS[case]
    assert is_overdue(found, now=100) is overdue
