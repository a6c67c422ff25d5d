import json

import pytest
from click.testing import CliRunner

from kubedrill.cli import main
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
    assert "Solved 1 of 2 incidents." in grade().stdout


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
