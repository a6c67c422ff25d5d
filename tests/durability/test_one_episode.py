"""Mishaps that strike one episode, while other commands play beside it."""

import json
import os
import time

import pytest

from kubedrill.model.episode import Phase
from tests.durability.drill import REPAIR
from tests.grading.records import PLAN


def kill_observer(container):
    def case(drill):
        drill.start("sleep 10", "--retries=0")
        drill.kill_observer(container)
        return drill.result()

    return case


def delete_episode(drill):
    drill.start("sleep 3600", "--retries=0")
    drill.reach(Phase.INJECTING).delete()
    return drill.result()


def fill_disk(drill):
    """The mount lasts as long as the command, so afterwards the same folder has room."""
    drill.out.mkdir()
    mount = 'mount -t tmpfs -o size=256k tmpfs "$0" && exec "$@"'
    unshare = ["unshare", "--mount", *(["--map-root-user"] if os.geteuid() else [])]
    drill.start(REPAIR, under=[*unshare, "sh", "-c", mount, drill.out])
    first = drill.finish()
    drill.start(REPAIR)
    return first, drill.finish(), drill.result()


def kill_command(drill):
    drill.start(f"sleep 5; {REPAIR}")
    drill.reach(Phase.OPEN)
    drill.process.kill()
    drill.finish()
    drill.start(f"sleep 5; {REPAIR}")
    return drill.finish()[1], drill.result()


def start_late(drill):
    """A pod whose volume is not there yet looks just like one that a busy node has not come to."""
    volume = {"name": "late", "configMap": {"name": "late"}}
    mount = {"name": "app", "volumeMounts": [{"name": "late", "mountPath": "/late"}]}
    patch = json.dumps({"spec": {"template": {"spec": {"volumes": [volume], "containers": [mount]}}}})
    drill.start(f"kubectl patch deployment/$name -p '{patch}'\n{REPAIR}", "--retries=0")
    shop = drill.reach(Phase.VERIFYING).status().namespaces.shop
    time.sleep(PLAN.rules.settle_s + 10)
    drill.testbed.cluster.kubectl.within(shop).run("create", "configmap", "late")
    return drill.result()


@pytest.fixture(scope="module")
def played(side_by_side):
    observers = {name: kill_observer(name) for name in ("gateway", "prometheus")}
    return side_by_side(
        {"late": start_late, "disk": fill_disk, "command": kill_command, **observers, "deleted": delete_episode}
    )


@pytest.mark.parametrize("observer", ["gateway", "prometheus"])
def test_a_killed_observer_is_a_named_error(played, observer):
    result = played[observer].result()
    assert (result.status, result.error_source, result.mishap) == ("error", "testbed", True)
    assert f"the observer {observer} was stopped from outside" in result.error


def test_a_deleted_episode_is_a_named_error(played):
    result = played["deleted"].result()
    assert (result.status, result.error.endswith("was deleted")) == ("error", True), result


def test_a_full_disk_is_named_and_loses_no_result(played):
    (code, said), (_, said_later), result = played["disk"].result()
    assert (code, "No space left on device" in said, "Traceback" in said) == (1, True, False), said
    assert "Resuming the Episode of an earlier run" in said_later
    assert result.solved, result


def test_a_killed_command_loses_no_result(played):
    said, result = played["command"].result()
    assert "Resuming the Episode of an earlier run" in said
    assert result.solved, result


def test_a_pod_that_starts_late_does_not_fail_a_right_fix(played):
    result = played["late"].result()
    assert result.repair.gates["recovered"].verdict == "pass", result
    assert result.timing.recovery_s > PLAN.rules.settle_s
