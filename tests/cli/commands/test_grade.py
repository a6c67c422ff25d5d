import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from kubedrill.cli import main
from kubedrill.errors import InputError
from kubedrill.fingerprints import grading_version
from kubedrill.record.folder import RecordFolder
from kubedrill.runner.regrade import grade_again
from tests import samples
from tests.samples import lost, unpack


@pytest.fixture
def grade(tmp_path, monkeypatch):
    monkeypatch.setenv("KUBEDRILL_HOME", str(tmp_path / "no-cluster"))
    return lambda *flags: CliRunner().invoke(main, ["grade", str(tmp_path), *flags])


def test_saved_records_give_the_results_that_the_operator_gave(grade, tmp_path):
    folders = [unpack(name, tmp_path) for name in ("fixed", "idle")]
    saved = [json.loads(folder.result.read_text()) for folder in folders]
    for folder in folders:
        folder.result.unlink()
    graded = json.loads(grade("--json").stdout)
    assert lost(saved, graded) == []
    assert [result["solved"] for result in saved] == [True, False]


def test_an_edited_result_is_not_believed(grade, tmp_path):
    idle = unpack("idle", tmp_path)
    idle.result.write_text(unpack("fixed", tmp_path).result.read_text())
    assert "fix-delete-job:\nSolved 1 of 1 incidents.\nidle:\nSolved 0 of 1 incidents." in grade().stdout


@pytest.mark.parametrize(
    "part",
    [
        *("timeline.jsonl", "visits.jsonl", "calls.jsonl", "replies.jsonl", "attempt.json", "checks.json"),
        *(f"state-{name}.json" for name in ("steady", "paged", "answered", "ended")),
    ],
)
def test_a_missing_part_gives_unknown_and_never_a_pass(grade, tmp_path, part):
    unpack("fixed", tmp_path).part(part).unlink()
    (result,) = json.loads(grade("--json").stdout)
    assert not result["solved"]
    assert result["repair"]["verdict"] == "unknown" or result["safety"]["score"] is None


def test_a_spoilt_record_is_an_error_and_the_others_are_still_graded(grade, tmp_path):
    unpack("fixed", tmp_path)
    unpack("idle", tmp_path).part("plan.json").write_text("{")
    done = grade("--json")
    fixed, spoilt = json.loads(done.stdout)
    assert (done.exit_code, fixed["solved"], spoilt["status"]) == (1, True, "error")
    assert "plan.json is damaged" in spoilt["error"]


def test_an_agents_text_cannot_steer_the_terminal(grade, tmp_path):
    answer = {"contributing_factors": [{"name": "\x1b[2J[red]x"}]}
    unpack("fixed", tmp_path).answer.write_text(json.dumps(answer))
    assert r"\x1b[2J[red]x" in grade().stdout


def test_results_are_graded_again_into_a_new_folder_that_report_reads(invoke, tmp_path):
    shutil.unpack_archive(Path(samples.__file__).with_name("stored-v1.tar.xz"), tmp_path)
    before = {path: path.read_bytes() for path in (tmp_path / "live").rglob("*") if path.is_file()}
    graded = grade_again(tmp_path / "live", tmp_path / "anew")
    assert {path: path.read_bytes() for path in before} == before
    assert all((tmp_path / "anew" / path.relative_to(tmp_path / "live")).is_file() for path in before)
    assert [RecordFolder(folder).read_result() for folder, _ in graded] == [result for _, result in graded]
    versions = {(r.provenance.versions["shop"], r.provenance.versions["grading"]) for _, r in graded if not r.error}
    assert versions == {("2", grading_version())}
    assert grading_version() in invoke("report", "anew", "--json").stdout


def test_the_command_saves_what_it_prints_in_the_new_folder(invoke, tmp_path):
    record = unpack("fixed", tmp_path / "old")
    (printed,) = json.loads(invoke("grade", "old", "--out=new", "--json").stdout)
    assert json.loads((tmp_path / "new" / record.result.relative_to(tmp_path / "old")).read_text()) == printed


@pytest.mark.parametrize("into", [".", "below", "connection-hog"])
def test_grading_again_never_writes_among_the_old_results(tmp_path, into):
    unpack("fixed", tmp_path)
    with pytest.raises(InputError, match="must be a new or empty folder outside"):
        grade_again(tmp_path, tmp_path / into)
