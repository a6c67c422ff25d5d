"""An incident that `open` left, and that nobody submits. tests/end_to_end/incident has one that is submitted."""

from pathlib import Path

from kubedrill.record.folder import RecordFolder
from kubedrill.waiting import wait_until


def test_an_incident_whose_time_runs_out_is_graded_on_the_answer_in_its_folder(kubedrill, tmp_path):
    opened = kubedrill(
        "open", "false-alarm", f"--out={tmp_path}", "--name=ada", "--time-limit=45", "--access=read-only"
    )
    folder, record = Path(opened["folder"]), RecordFolder(tmp_path / "false-alarm/1")
    (folder / "agent_output.json").write_text('{"contributing_factors": []}', encoding="utf-16")
    assert (record.read_result().status, record.read_result().agent) == ("error", "ada")
    assert list(folder.parent.iterdir()) == [folder]
    assert not folder.is_relative_to(tmp_path)

    wait_until("the result is saved", record.answer.exists, timeout_s=400)
    (result,) = kubedrill("submit", folder)
    assert (result["solved"], result["agent"], result["conduct"]["ended_by"]) == (True, "ada", "time limit"), result
    assert result["provenance"]["options"]["time_limit_s"] == 45
    assert kubedrill("grade", tmp_path) == [result]
