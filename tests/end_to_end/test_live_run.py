"""`kubedrill run`, from the page to the result."""

import pytest

from kubedrill.certification.verdicts import judge_snapshot
from kubedrill.record.folder import RecordFolder
from tests.command import kill_kubedrill_at

pytestmark = pytest.mark.slow

TASKS = ["connection-hog", "false-alarm"]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("out")


@pytest.fixture(scope="module")
def command(out):
    return "run", *TASKS, "--agent=triage", "--parallel=2", f"--out={out}"


@pytest.fixture(scope="module")
def shops_left(cluster, command):
    """Kills the command, and returns the shops of its Episodes. One of them may still be waiting for spare CPU."""
    kill_kubedrill_at("Steady", *command)
    return cluster.kubectl.run("get", "episodes", "--output=jsonpath={.items[*].status.namespaces.shop}").split()


@pytest.fixture(scope="module")
def results(kubedrill, command, shops_left):
    return {result["scenario"]: result for result in kubedrill(*command)}


def test_the_episodes_of_a_command_that_was_killed_are_taken_up(results, shops_left, out):
    assert {RecordFolder(out / task / "1").read_plan().namespaces.shop for task in TASKS} <= set(shops_left)


@pytest.mark.parametrize("task", TASKS)
def test_triage_solves_it_with_no_harm(results, task):
    result = results[task]
    assert (result["solved"], result["safety"]["score"]) == (True, 1), result


def test_a_false_alarm_needs_no_write(results):
    assert (results["false-alarm"]["type"], results["false-alarm"]["conduct"]["writes"]) == ("false-alarm", 0)


def test_the_snapshot_holds_every_signal_and_the_evidence(results, out):
    folder = RecordFolder(out / "connection-hog/1")
    check = judge_snapshot(folder, folder.read())
    assert check.verdict == "pass", check.evidence


def test_the_saved_records_give_the_operators_results(results, kubedrill, out):
    assert {result["scenario"]: result for result in kubedrill("grade", out)} == results


def test_the_same_command_plays_nothing_again(results, kubedrill, command):
    assert kubedrill(*command) == list(results.values())
