"""Plays generated tasks with their reference fixes, to find those that are unsound."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from kubedrill.agents.baselines.reference import REFERENCE
from kubedrill.catalogue.lookup import Task
from kubedrill.errors import InfrastructureError
from kubedrill.files.json_files import DamagedError, read_model
from kubedrill.model.episode import AgentSpec
from kubedrill.model.plan import Plan
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Result, Verdict
from kubedrill.record.suite_manifest import manifest_in
from kubedrill.runner.capture import UnfitError, require_evidence
from kubedrill.runner.live.session import LiveJob, play_all
from kubedrill.waiting import Progress


def verify_suite(tasks: Sequence[Task], out: Path, progress: Progress, *, parallel: int) -> dict[str, str]:
    """Finds the unsound tasks among those that `out` does not yet hold as verified, with records in `work_folder`."""
    known = []
    with suppress(DamagedError):
        manifest = manifest_in(out)
        known = manifest.tasks if manifest and manifest.verified else []
    untried = [task for task in tasks if task.name not in known or not (out / f"{task.name}.yaml").exists()]
    return unsound_tasks(untried, work_folder(out), progress, parallel=parallel) if untried else {}


def remove_records(tasks: Sequence[Task], out: Path) -> None:
    """Leaves whatever else the user has put in that folder."""
    for folder in (work_folder(out) / task.name for task in tasks):
        if folder.exists():
            shutil.rmtree(folder)
    with suppress(OSError):
        work_folder(out).rmdir()


def work_folder(out: Path) -> Path:
    """Records hold the answer keys, so they lie beside the suite, and only until it is written."""
    return Path(f"{out.resolve()}.verifying")


def unsound_tasks(tasks: Sequence[Task], records: Path, progress: Progress, *, parallel: int) -> dict[str, str]:
    """The reason for each."""
    plays = [LiveJob(task.name, task, AgentSpec(name=REFERENCE), records / task.name / "1") for task in tasks]
    results = play_all(plays, progress, parallel=parallel)
    flaws = {play.label: flaw_of(RecordFolder(play.folder), r) for play, r in zip(plays, results, strict=True)}
    return {name: flaw for name, flaw in flaws.items() if flaw}


def flaw_of(record: RecordFolder, result: Result) -> str | None:
    """Of a play by the reference. That the shop was healthy and then hurt is proven by its reaching the page."""
    if result.mishap:
        raise InfrastructureError(
            f"{result.scenario} could not be judged, and the same command plays it again: {result.error}"
        )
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
