"""Plays tasks up to the page, and saves each one's snapshot as an offline task."""

import shutil
import tempfile
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from kubedrill.catalogue.lookup import Task
from kubedrill.errors import InputError, KubedrillError
from kubedrill.files.atomic import atomic_dir, is_free, write_whole
from kubedrill.files.json_files import read_model
from kubedrill.grading.business.harmed import harmed_key
from kubedrill.grading.key import cause_names, key_of
from kubedrill.model.episode import EpisodeSpec, Pace, Phase
from kubedrill.model.plan import Plan
from kubedrill.planning.rendering.task_text import offline_task, paging_alerts
from kubedrill.record.folder import RecordFolder
from kubedrill.record.key import KEY_FILE
from kubedrill.record.offline_task import TASK_INFO_FILE, HarmedKey, TaskInfo
from kubedrill.record.stored_plan import read_stored_plan
from kubedrill.record.types import State
from kubedrill.runner.live.client import Testbed
from kubedrill.runner.pool import finish_all
from kubedrill.snapshot import layout
from kubedrill.waiting import Progress, sleep_unless


@dataclass(frozen=True)
class CaptureResult:
    name: str
    folder: Path
    error: str | None = None


@dataclass(frozen=True)
class _Capture:
    task: Task
    folder: Path
    pace: Pace

    def saved(self) -> CaptureResult | None:
        if is_free(self.folder):
            return None
        if not (self.folder / TASK_INFO_FILE).is_file():
            raise InputError(f"{self.folder} holds something other than a captured task; choose another --out")
        about = read_model(self.folder / TASK_INFO_FILE, TaskInfo)
        if (about.task_digest, about.pace) != (self.task.digest, self.pace):
            raise InputError(f"{self.folder} holds another version or pace of the task; choose another --out")
        return CaptureResult(self.task.name, self.folder)


def capture_all(
    tasks: Sequence[Task], out: Path, pace: Pace, progress: Progress, *, parallel: int
) -> list[CaptureResult]:
    def prepare(left: Sequence[_Capture]) -> Callable[[_Capture, threading.Event], CaptureResult]:
        testbed = Testbed.up_for([capture.task for capture in left], progress)
        return lambda capture, stop: _capture(testbed, capture, progress, stop)

    for task in tasks:
        task.require_a_diagnosis("captured")
    return finish_all([_Capture(task, out / task.name, pace) for task in tasks], prepare, progress, parallel=parallel)


def _capture(testbed: Testbed, capture: _Capture, progress: Progress, stop: threading.Event) -> CaptureResult:
    name, error = capture.task.name, None
    episode = testbed.start(
        capture.task, EpisodeSpec(scenario=name, capture=True, pace=capture.pace), sleep=sleep_unless(stop)
    )
    try:
        status = episode.follow(lambda step: progress(f"{name}  {step}"), stop=stop)
        if status.phase is Phase.ERROR:
            raise UnusableCaptureError(status.message)
        with tempfile.TemporaryDirectory(prefix=".", dir=capture.folder.parent) as scratch:
            episode.download(Path(scratch))
            write_offline_task(RecordFolder(Path(scratch)), capture.folder, capture.pace)
    except UnusableCaptureError as unfit:
        error = str(unfit)
    finally:
        episode.delete()
    progress(f"{name}  {f'Error: {error}' if error else 'Captured'}")
    return CaptureResult(name, capture.folder, error)


class UnusableCaptureError(KubedrillError):
    """Raised when one capture would not make a fair offline task. The other captures go on."""


def require_evidence(record: RecordFolder, plan: Plan) -> None:
    if lacking := layout.missing_texts(record.snapshot, plan.evidence):
        raise UnusableCaptureError(f"the snapshot lacks the evidence {', '.join(map(repr, sorted(lacking)))}")


def write_offline_task(record: RecordFolder, folder: Path, pace: Pace = "fast") -> None:
    plan = read_stored_plan(record.part("plan.json"))
    require_evidence(record, plan)
    if plan.has_business and not (record.snapshot / "business").is_dir():
        raise UnusableCaptureError("the snapshot lacks the business, which only `capture` saves")
    clues = {name: plan.faults[name].evidence for name in plan.masked}
    unseen = [name for name, texts in clues.items() if not texts or layout.missing_texts(record.snapshot, texts)]
    about = TaskInfo(
        name=plan.name,
        type=plan.scenario.type,
        app=plan.app.name,
        task_digest=plan.task_digest,
        difficulty=plan.scenario.difficulty,
        level=plan.scenario.level,
        pace=pace,
        faults=sorted(plan.faults),
        families=sorted({fault.family for name, fault in plan.faults.items() if name not in unseen}),
        causes=cause_names(plan, unseen),
        harmed=_harmed(record, plan) if plan.has_business else None,
    )
    with atomic_dir(folder) as whole:
        shutil.copytree(record.snapshot, whole / "snapshot")
        alerts = paging_alerts(plan, layout.firing_alerts(record.snapshot))
        write_whole(whole / "task.md", offline_task(plan, alerts))
        write_whole(whole / KEY_FILE, key_of(plan, unseen).as_yaml())
        write_whole(whole / TASK_INFO_FILE, about.model_dump_json(indent=2) + "\n")


def _harmed(record: RecordFolder, plan: Plan) -> HarmedKey:
    books, state = record.books(), record.load("state-paged.json", State)
    if not (books and state and state.database):
        raise UnusableCaptureError("the books or the database could not be read at the page")
    return harmed_key(plan, books, state.database)
