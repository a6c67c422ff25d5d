from types import SimpleNamespace

import pytest

from kubedrill.model.episode import Namespaces
from kubedrill_operator.sweeping import collect, has_expired


def episode(phase, *written, **spec):
    return {
        "metadata": {"creationTimestamp": "1970-01-01T00:00:00Z", "managedFields": [{"time": at} for at in written]},
        "spec": {"scenario": "one", "expiresAfterS": 60, **spec},
        "status": {"phase": phase},
    }


CASES = {
    "never collected": (episode("Graded"), True),
    "in error": (episode("Error"), True),
    "held by a command that has died": (episode("Provisioning", hold=True), True),
    "held by one that lives": (episode("Provisioning", "1970-01-01T00:00:50Z", hold=True), False),
    "ended a moment ago": (episode("Graded", "1970-01-01T00:00:01Z", "1970-01-01T00:01:30Z"), False),
    "an agent is at work": (episode("Open"), False),
    "in the queue": (episode("Pending"), False),
}


@pytest.mark.parametrize("case", CASES)
def test_only_an_episode_that_waits_for_a_silent_client_expires(case):
    found, expired = CASES[case]
    assert has_expired(found, now=100) is expired


@pytest.mark.parametrize(
    ("name", "labelled", "ours"),
    [("shop-0123abcd", True, True), ("shop-0123abcd", False, False), ("shop-production", True, False)],
)
def test_a_strangers_namespace_is_never_swept(name, labelled, ours):
    labels = {"platform.internal/zone": "application"} if labelled else {}
    assert Namespaces.has_made({"metadata": {"name": name, "labels": labels}}) is ours


def test_an_orphan_that_cannot_be_removed_holds_up_no_other(tmp_path, caplog):
    tried = []

    def discard(uid):
        tried.append(uid)
        raise OSError("the folder is busy")

    for uid in ("a-1", "b-2"):
        (tmp_path / uid).mkdir()
    collect(SimpleNamespace(api=SimpleNamespace(list=lambda _: []), records=tmp_path, discard=discard))
    assert sorted(tried) == ["a-1", "b-2"]
    assert caplog.messages == ["A step of the sweep failed"] * 2
