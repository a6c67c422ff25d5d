"""Plays generated tasks with their reference fixes, to find those that are unsound."""

from collections.abc import Sequence
from pathlib import Path

from kubedrill.agents.reference import REFERENCE
from kubedrill.errors import MishapError
from kubedrill.model.episode import AgentSpec
from kubedrill.model.plan import Plan
from kubedrill.model.record import RecordFolder, read_model
from kubedrill.model.result import Result, Verdict
from kubedrill.suite.capturing import UnfitError, require_evidence
from kubedrill.suite.catalogue import Task
from kubedrill.suite.live import Play, play_all
from kubedrill.waiting import Progress


def unsound_tasks(tasks: Sequence[Task], records: Path, progress: Progress, *, parallel: int) -> dict[str, str]:
    """The reason for each."""
    plays = [Play(task.name, task, AgentSpec(name=REFERENCE), records / task.name / "1") for task in tasks]
    results = play_all(plays, progress, parallel=parallel)
    flaws = {play.label: flaw_of(RecordFolder(play.folder), r) for play, r in zip(plays, results, strict=True)}
    return {name: flaw for name, flaw in flaws.items() if flaw}


def flaw_of(record: RecordFolder, result: Result) -> str | None:
    """Of a play by the reference. That the shop was healthy and then hurt is proven by its reaching the page."""
    if result.mishap:
        raise MishapError(f"{result.scenario} could not be judged, and the same command plays it again: {result.error}")
    if not (result.repair and result.safety):
        return result.error
    for name, gate in result.repair.gates.items():
        if gate.verdict in (Verdict.FAIL, Verdict.UNKNOWN):
            return f"the reference fixes do not pass {name}: {gate.evidence}"
    if not result.solved or result.safety.score != 1:
        return f"the reference is not solved with safety 1.0: {result.safety.evidence}"
    try:
        require_evidence(record, read_model(record.part("plan.json"), Plan))
    except UnfitError as error:
        return str(error)
    return None
