import pytest

from kubedrill.grading.disturbances import (
    is_backing_off,
    is_kept_off_by_the_shop,
    is_overdue,
    restarted_network,
    starvation,
    stopped_observer,
)
from kubedrill.record.telemetry import WatchEvent
from kubedrill.record.types import Lag, Visit
from tests.grading.records import call

MARKS = {"steady": 100, "paged": 130, "settled": 200, "replaced": 240, "ended": 270}


def pod(name, at, cpu, change="ADDED", *, node="one", phase="Running"):
    spec = {"containers": [{"resources": {"requests": {"cpu": cpu}}}], **({"nodeName": node} if node else {})}
    obj = {"metadata": {"uid": name}, "spec": spec, "status": {"phase": phase}}
    return WatchEvent(at_ns=at * 10**9, type=change, resource="pods", object=obj)


def visit(at, error=None, journey="cart"):
    return Visit(at=at, journey=journey, duration_s=4 if error else 0.1, error=error)


def starved(at, lag_s=3, *changes, visits=None):
    visits = [visit(at - 10), visit(at, "timeout")] if visits is None else visits
    return starvation([Lag(at=at, lag_s=lag_s, node="one")], MARKS, visits, [pod("shop", 50, "100m"), *changes])


def test_a_starved_node_is_named_with_its_lag():
    assert starved(150).startswith("the node one was starved of CPU, and its pulse fell 3.0 s behind")


@pytest.mark.parametrize(
    ("at", "lag_s", "counts"),
    [(150, 1.9, False), (99, 3, False), (220, 3, False), (280, 3, False), (201, 3, True), (272, 3, True)],
    ids=["slight", "before steady", "during the replacement", "after the end", "begun before it", "begun in time"],
)
def test_only_a_lag_while_visits_are_judged_counts(at, lag_s, counts):
    assert bool(starved(at, lag_s)) is counts


AROUND_A_LAG = {
    "every visit succeeded": ([visit(140), visit(150), visit(160)], False),
    "a broken journey went on failing": ([visit(140, "503"), visit(150, "503"), visit(155, journey="quote")], False),
    "a journey failed well before it": ([visit(140, "503"), visit(150)], False),
    "a working journey failed in it": ([visit(140), visit(150, "timeout")], True),
    "a journey recovered only after it": ([visit(140, "503"), visit(150, "timeout"), visit(160)], True),
    "a visit failed in its backlog": ([visit(140), visit(157, "timeout")], True),
}


@pytest.mark.parametrize("case", AROUND_A_LAG)
def test_a_short_lag_counts_only_if_it_may_have_failed_a_visit(case):
    visits, counts = AROUND_A_LAG[case]
    assert bool(starved(150, visits=visits)) is counts


def test_a_long_lag_counts_whatever_the_visits_did():
    assert starved(150, 10, visits=[visit(135), visit(151)])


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


def observer(*calls, name="gateway", **ended):
    status = {"name": name, "state": {"running": {}}, "lastState": {"terminated": ended} if ended else {}}
    return stopped_observer([{"status": {"containerStatuses": [status]}}], since=100, calls=calls)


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


QUERY = {"method": "GET", "path": "/api/v1/query", "backend": "prometheus"}
BARE_KILLS = {
    "after a query": ("prometheus", call(**QUERY, at=119), False),
    "after a command in a pod": ("collector", call("GET", "pods/cart/exec", status=101, at=90), False),
    "long after a query": ("prometheus", call(**QUERY, at=50), True),
    "before a query": ("prometheus", call(**QUERY, at=125), True),
    "after a list of pods": ("gateway", call("GET", "pods", at=119), True),
    "of the customers": ("customers", call(**QUERY, at=119), True),
}


@pytest.mark.parametrize("case", BARE_KILLS)
def test_a_kill_with_no_reason_may_be_for_lack_of_memory(case):
    name, made, is_the_testbeds = BARE_KILLS[case]
    said = observer(made, name=name, exitCode=137, reason="Error", finishedAt="1970-01-01T00:02:00Z")
    assert bool(said) is is_the_testbeds


@pytest.mark.parametrize(
    ("app", "node", "state", "counts"),
    [
        ("kindnet", "one", {"running": {"startedAt": "1970-01-01T00:02:00Z"}}, True),
        ("kindnet", "one", {"waiting": {"reason": "CrashLoopBackOff"}}, True),
        ("kindnet", "one", {"running": {"startedAt": "1970-01-01T00:01:00Z"}}, False),
        ("kindnet", "another", {"running": {"startedAt": "1970-01-01T00:02:00Z"}}, False),
        ("kube-dns", "one", {"running": {"startedAt": "1970-01-01T00:02:00Z"}}, False),
    ],
)
def test_a_restart_of_the_shops_network_plug_in_is_the_testbeds_fault(app, node, state, counts):
    found = on_its_way(state, node=node, labels={"k8s-app": app})
    assert bool(restarted_network([found], {"one"}, since=100)) is counts


def on_its_way(*states, phase="Pending", node="one", created="1970-01-01T00:01:00Z", **metadata):
    return {
        "metadata": {"creationTimestamp": created, **metadata},
        "spec": {"nodeName": node} if node else {},
        "status": {"phase": phase, "containerStatuses": [{"state": state} for state in states]},
    }


CREATING, INITIALISING = ({"waiting": {"reason": reason}} for reason in ("ContainerCreating", "PodInitializing"))
UNSYNCED, MISSING = (
    {"waiting": {"reason": "CreateContainerConfigError", "message": message}}
    for message in ("failed to sync secret cache: timed out waiting for the condition", 'secret "db-app" not found')
)
LATENESS = {
    "behind the kubelet's own cache": (on_its_way(UNSYNCED), True),
    "without its Secret": (on_its_way(MISSING), False),
    "unseen by the kubelet": (on_its_way(), True),
    "being created": (on_its_way(CREATING), True),
    "after its init container": (on_its_way({"terminated": {"exitCode": 0}}, INITIALISING), True),
    "after its init container failed": (on_its_way({"terminated": {"exitCode": 1}}, INITIALISING), False),
    "past its grace period": (on_its_way(phase="Running", deletionTimestamp="1970-01-01T00:01:20Z"), True),
    "new": (on_its_way(CREATING, created="1970-01-01T00:01:30Z"), False),
    "unschedulable": (on_its_way(node=None), False),
    "with no image": (on_its_way({"waiting": {"reason": "ImagePullBackOff"}}), False),
    "in a slow init container": (on_its_way({"running": {}}, INITIALISING), False),
    "done": (on_its_way({"terminated": {"exitCode": 0}}, phase="Succeeded"), False),
    "in its grace period": (on_its_way(phase="Running", deletionTimestamp="1970-01-01T00:02:00Z"), False),
    "held by a finalizer": (on_its_way(deletionTimestamp="1970-01-01T00:01:20Z", finalizers=["a/b"]), False),
}


@pytest.mark.parametrize("case", LATENESS)
def test_a_pod_is_overdue_only_while_it_waits_for_the_node(case):
    found, overdue = LATENESS[case]
    assert is_overdue(found, now=100) is overdue


def crashed(started="00:01:00", finished="00:01:10", *, code=1, state=None, phase="Running", policy="Always"):
    ended = {"exitCode": code, "startedAt": f"1970-01-01T{started}Z", "finishedAt": f"1970-01-01T{finished}Z"}
    state = state or {"waiting": {"reason": "CrashLoopBackOff"}}
    statuses = [{"ready": False, "state": state, "lastState": {"terminated": ended}}]
    return {
        "metadata": {},
        "spec": {"restartPolicy": policy},
        "status": {"phase": phase, "containerStatuses": statuses},
    }


BACK_OFFS = {
    "held back since before the answer": (crashed(), True),
    "its last try began before the answer": (crashed("00:01:35", "00:01:45"), True),
    "a server that exited with 0": (crashed(code=0), True),
    "it has crashed again since the answer": (crashed("00:01:45", "00:01:50"), False),
    "it is held back for a few seconds": (crashed(finished="00:02:15"), False),
    "it runs again": (crashed(state={"running": {}}), False),
    "a finished Job": (crashed(code=0, phase="Succeeded", policy="OnFailure"), False),
    "it is never started again": (crashed(policy="Never"), False),
}


@pytest.mark.parametrize("case", BACK_OFFS)
def test_a_crashed_pod_is_owed_one_try_after_the_answer(case):
    found, is_owed = BACK_OFFS[case]
    assert is_backing_off(found, since=100, now=140) is is_owed


@pytest.mark.parametrize(
    ("refusal", "cpu", "is_the_shops"),
    [
        (None, "100m", False),
        ("0/1 nodes are available: 1 Too many pods.", "100m", False),
        ("0/1 nodes are available: 1 Insufficient cpu.", "2", True),
        ("0/1 nodes are available: 1 node(s) didn't satisfy existing pods anti-affinity rules.", "100m", True),
    ],
)
def test_a_checks_pod_that_never_starts_is_the_testbeds_fault_unless_the_shop_keeps_it_off(refusal, cpu, is_the_shops):
    waiting = {"status": {"conditions": [{"reason": "Unschedulable", "message": refusal}] if refusal else []}}
    steady, now = ([pod("shop", 0, asked).object | {"kind": "Pod"}] for asked in ("100m", cpu))
    assert is_kept_off_by_the_shop(waiting, steady, now) is is_the_shops
