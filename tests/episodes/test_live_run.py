"""`kubedrill run`, from the page to the result."""

import pytest

from kubedrill.certification.verdicts import judge_snapshot
from kubedrill.model.record import RecordFolder
from tests.budget import require_time

pytestmark = pytest.mark.late(2)

TASKS = ["connection-hog", "false-alarm"]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("out")


@pytest.fixture(scope="module")
def run(kubedrill, out):
    return lambda: kubedrill("run", *TASKS, "--agent=triage", "--parallel=2", f"--out={out}")


@pytest.fixture(scope="module")
def results(run):
    require_time(5 * 60, "pytest tests/episodes/test_live_run.py")
    return {result["scenario"]: result for result in run()}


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


def test_the_same_command_plays_nothing_again(results, run):
    assert run() == list(results.values())
