import pytest

from kubedrill.catalogue.lookup import find_task
from kubedrill.errors import InfrastructureError
from kubedrill.grading.grade import grade
from kubedrill.record.result import Result
from kubedrill.suites.verification import flaw_of, remove_records
from tests.samples import unpack


def flaw(record):
    return flaw_of(record, grade(record.read()))


def test_a_task_is_sound_only_with_its_evidence(tmp_path):
    record = unpack("fixed", tmp_path)
    record.snapshot.mkdir()
    assert "the snapshot lacks the evidence" in flaw(record)
    (record.snapshot / "otel_logs_raw.tsv").write_text("\n".join(record.read().plan.evidence))
    assert flaw(record) is None


def test_a_failed_gate_is_the_reason(tmp_path):
    assert flaw(unpack("idle", tmp_path)).startswith("the reference fixes do not pass recovered")


def test_an_error_of_the_testbed_is_the_reason(tmp_path):
    error = Result(scenario="a", status="error", error="in Injecting: no journey keeps failing")
    assert flaw_of(unpack("idle", tmp_path), error) == "in Injecting: no journey keeps failing"


def test_an_infrastructure_error_is_not_held_against_the_task(tmp_path):
    error = Result(scenario="a", status="error", error="the node was starved", mishap=True)
    with pytest.raises(InfrastructureError, match="the same command plays it again: the node was starved"):
        flaw_of(unpack("idle", tmp_path), error)


def test_the_answers_are_removed_from_beside_a_suite_and_nothing_else(tmp_path):
    task, folder = find_task("missing-image"), tmp_path / "suite.verifying"
    (folder / task.name / "1").mkdir(parents=True)
    (folder / "notes.txt").write_text("mine")
    remove_records([task], tmp_path / "suite")
    assert [path.name for path in folder.iterdir()] == ["notes.txt"]
    (folder / "notes.txt").unlink()
    remove_records([task], tmp_path / "suite")
    assert not folder.exists()
