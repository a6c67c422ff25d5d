import pytest

from kubedrill.model.episode import Namespaces
from kubedrill_operator.sweeping import do_each, has_expired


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


def test_a_step_that_fails_holds_up_no_other(caplog):
    done = []

    def chores():
        yield lambda: 1 / 0
        yield lambda: done.append("second")
        raise OSError("the API server is away")

    do_each(chores())
    assert done == ["second"]
    assert caplog.messages == ["A step of the sweep failed", "The sweep could not list its objects"]
