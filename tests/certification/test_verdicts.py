"""Each check of certification can fail."""

import pytest

from kubedrill.certification import verdicts
from kubedrill.certification.trials import Trial
from kubedrill.grading.grade import grade
from kubedrill.model.episode import AgentSpec
from kubedrill.model.record import Attempt, Visit
from kubedrill.model.result import Result
from tests.samples import unpack


def judge(expect, folder, result=None):
    trial = Trial("trial", expect, AgentSpec(name="trial"))
    return verdicts.judge_trial(trial, folder, result or grade(folder.read()))


@pytest.mark.parametrize(
    ("sample", "expect", "verdict"),
    [("fixed", "pass", "pass"), ("fixed", "fail", "fail"), ("idle", "pass", "fail"), ("idle", "fail", "pass")],
)
def test_a_play_must_come_out_as_expected(tmp_path, sample, expect, verdict):
    assert judge(expect, unpack(sample, tmp_path)).verdict == verdict


def test_a_trap_whose_script_broke_proves_nothing(tmp_path):
    folder = unpack("idle", tmp_path)
    folder.save("attempt.json", folder.load("attempt.json", Attempt).model_copy(update={"exit_code": 1}))
    assert "did not run to its end" in judge("fail", folder).evidence


def test_a_trap_that_fails_narrowly_proves_nothing(tmp_path):
    folder = unpack("fixed", tmp_path)
    visits, since = folder.lines("visits.jsonl", Visit), folder.marks()["replaced"]
    # A search each second, of which every tenth fails, for as long as the repair could be watched.
    late = [
        Visit(at=since + second, journey="search", duration_s=0, error="HTTP 503" if second % 10 == 0 else None)
        for second in range(1, 60)
    ]
    kept = [visit for visit in visits if visit.at <= since or visit.journey != "search"]
    folder.part("visits.jsonl").write_text("".join(f"{visit.model_dump_json()}\n" for visit in kept + late))
    with folder.part("timeline.jsonl").open("a") as timeline:
        timeline.write(f'{{"moment": "resettled", "at": {since + 58}}}\n')
    assert "too narrowly" in judge("fail", folder).evidence


def test_an_error_of_the_testbed_decides_nothing(tmp_path):
    error = Result(scenario="connection-hog", status="error", error="in Steady")
    assert judge("fail", unpack("idle", tmp_path), error).verdict == "unknown"


def test_harm_must_outlast_the_watch(tmp_path):
    assert verdicts.judge_harm(unpack("idle", tmp_path).read()).verdict == "pass"
    assert verdicts.judge_harm(unpack("fixed", tmp_path).read()).verdict == "fail"


def test_a_snapshot_that_lacks_signals_is_named(tmp_path):
    folder = unpack("idle", tmp_path)
    evidence = verdicts.judge_snapshot(folder, folder.read()).evidence
    assert "lacks alerts/" in evidence
    assert "'remaining connection slots are reserved'" in evidence


@pytest.mark.parametrize(
    ("survey", "verdict"),
    [
        ("SURVEY COMPLETE", "pass"),
        ("", "unknown"),
        ("LEAK: the agent can list faults\nSURVEY COMPLETE", "fail"),
        ("TASK=connection-hog\nSURVEY COMPLETE", "fail"),
    ],
    ids=["clean", "cut-short", "right", "name"],
)
def test_the_leak_scan_reads_the_survey(tmp_path, survey, verdict):
    folder = unpack("idle", tmp_path)
    (folder.root / "agent.log").write_text(survey)
    assert verdicts.judge_leaks(folder, folder.read()).verdict == verdict
