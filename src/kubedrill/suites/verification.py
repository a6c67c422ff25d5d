"""Plays generated tasks with their reference fixes, to find those that are unsound."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from kubedrill.agents.baselines.reference import REFERENCE
from kubedrill.catalogue.lookup import Task
from kubedrill.errors import InfrastructureError
from kubedrill.files.json_files import DamagedError
from kubedrill.model.episode import AgentSpec
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Result, Verdict
from kubedrill.record.stored_plan import read_stored_plan
from kubedrill.record.suite_manifest import manifest_in
from kubedrill.runner.capture import UnusableCaptureError, require_evidence
from kubedrill.runner.live.session import LiveJob, play_all
from kubedrill.waiting import Progress


def verify_suite(tasks: Sequence[Task], out: Path, progress: Progress, *, parallel: int) -> dict[str, str]:
    """Returns the reason for each unsound task, skipping the tasks that `out` already holds as verified."""
    known = []
    with suppress(DamagedError):
        manifest = manifest_in(out)
        known = manifest.tasks if manifest and manifest.verified else []
    unverified = [task for task in tasks if task.name not in known or not (out / f"{task.name}.yaml").exists()]
    return unsound_tasks(unverified, work_folder(out), progress, parallel=parallel) if unverified else {}


def remove_records(tasks: Sequence[Task], out: Path) -> None:
    """Removes the records of the verification, and leaves any other files in their folder."""
    for folder in (work_folder(out) / task.name for task in tasks):
        if folder.exists():
            shutil.rmtree(folder)
    with suppress(OSError):
        work_folder(out).rmdir()


def work_folder(out: Path) -> Path:
    """Returns the folder for the verification's records.

    Records hold the answer keys, so they are kept outside the suite, and only until it is written.
    """
    return Path(f"{out.resolve()}.verifying")


def unsound_tasks(tasks: Sequence[Task], records: Path, progress: Progress, *, parallel: int) -> dict[str, str]:
    """Plays each task with the reference agent, and returns the reason for each that is unsound."""
    jobs = [LiveJob(task.name, task, AgentSpec(name=REFERENCE), records / task.name / "1") for task in tasks]
    results = play_all(jobs, progress, parallel=parallel)
    flaws = {job.label: flaw_of(RecordFolder(job.folder), r) for job, r in zip(jobs, results, strict=True)}
    return {name: flaw for name, flaw in flaws.items() if flaw}


def flaw_of(record: RecordFolder, result: Result) -> str | None:
    """Returns why the reference agent's episode shows its task to be unsound, or None.

    An episode that reached the page has already proven that the shop was healthy and then hurt.
    """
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
        require_evidence(record, read_stored_plan(record.part("plan.json")))
    except UnusableCaptureError as error:
        return str(error)
    return None
