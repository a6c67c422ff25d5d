"""Plays offline episodes, each in a sandbox of its own."""

import shutil
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

from kubedrill.agents.baselines.builtin import offline_script
from kubedrill.agents.protocol import Page
from kubedrill.agents.support.clock import Clock
from kubedrill.catalogue.offline_tasks import OfflineTask
from kubedrill.files.atomic import atomic_dir, write_whole
from kubedrill.grading.grade import grade_offline
from kubedrill.model.episode import AgentSpec
from kubedrill.planning.rendering.task_text import handover_notice
from kubedrill.record.ending import Ending
from kubedrill.record.folder import RecordFolder
from kubedrill.record.key import KEY_FILE
from kubedrill.record.offline_task import TASK_INFO_FILE
from kubedrill.record.result import Result
from kubedrill.runner.job import Job, outcome_of
from kubedrill.runner.pool import finish_all
from kubedrill.sandbox.agent_script import AgentScript
from kubedrill.sandbox.container import Sandboxes
from kubedrill.sandbox.exits import judge_exit
from kubedrill.sandbox.preparation import prepare_sandboxes
from kubedrill.sandbox.workbench import Workbench
from kubedrill.trajectory import save_with_trajectory
from kubedrill.waiting import Progress

_GRACE_S = 300


@dataclass(frozen=True)
class OfflineJob(Job):
    task: OfflineTask


class OfflineSession:
    def __init__(self, sandboxes: Callable[[], Sandboxes], job: OfflineJob, stop: threading.Event) -> None:
        """Prepares the page. `sandboxes` is called on demand, so an agent that needs no sandbox needs no engine."""
        self._sandboxes, self._job = sandboxes, job
        self._admitted_at = time.time()
        self._images: dict[str, str] = {}
        text = f"{job.task.text}\nYou have {job.time_limit_s} seconds.\n{handover_notice(job.conditions)}"
        clock = Clock(job.time_limit_s, stop, job.conditions)
        self._page = Page(text, clock, self._workbench, snapshot=job.task.files)

    def play(self) -> Result:
        agent = self._job.agent
        self.end(self._run_script(agent) if isinstance(agent, AgentSpec) else agent.respond(self._page))
        return self.result()

    def page(self) -> Page:
        return self._page

    def end(self, ending: Ending) -> None:
        job, clock = self._job, self._page.clock
        with atomic_dir(job.folder) as whole:
            record = RecordFolder(whole)
            record.mark("admitted", self._admitted_at)
            record.mark("paged", clock.started_at or self._admitted_at)
            record.mark("answered", clock.ended_at or time.time())
            write_whole(whole / "task.md", self._page.task)
            shutil.copyfile(job.task.key_file, whole / KEY_FILE)
            record.save(TASK_INFO_FILE, job.task.about.model_copy(update={"task_digest": job.task.digest}))
            record.save("provenance.json", job.provenance(self._images))
            record.save("conditions.json", job.conditions)
            if topology := job.task.files.get("topology.json"):
                shutil.copyfile(topology, record.part("topology.json"))
            ending.save(record, job.spec)
            job.secrets.hide_in(record)
            record.mark("ended", time.time())
            result = judge_exit(grade_offline(record), record)
            save_with_trajectory(record, result)

    def result(self) -> Result:
        result = RecordFolder(self._job.folder).read_result()
        assert result, "`end` has saved it"
        return result

    @contextmanager
    def _workbench(self) -> Iterator[Workbench]:
        sandboxes = self._sandboxes()
        self._images["workbench"] = sandboxes.image
        with sandboxes.open(self._job.task.files, self._job.time_limit_s + _GRACE_S) as workbench:
            workbench.put("task.md", self._page.task.encode())
            yield workbench

    def _run_script(self, agent: AgentSpec) -> Ending:
        def run_once() -> Ending:
            self._page.clock.start()
            script.start(offline_script(agent, self._job.task.about))
            return script.end("exit" if self._page.clock.runs_until(script.has_exited) else "time limit")

        with self._workbench() as workbench:
            script = AgentScript(workbench)
            return self._page.clock.with_handover(run_once, script.prepare_handover)


def prepare_offline(jobs: Sequence[OfflineJob], progress: Progress) -> Callable[[OfflineJob, threading.Event], Result]:
    """Prepares the sandboxes that these jobs need, and returns a function that plays one job."""
    sandboxes = cache(lambda: prepare_sandboxes(progress))
    # This runs before the threads start, so that a missing engine is reported only once.
    if any(not job.profile or job.profile.sandboxed for job in jobs):
        sandboxes()

    def play_one(job: OfflineJob, stop: threading.Event) -> Result:
        progress(f"{job.label}  {job.spec.name} is at work")
        result = OfflineSession(sandboxes, job, stop).play()
        progress(f"{job.label}  {outcome_of(result)}")
        return result

    return play_one


def play_offline(jobs: Sequence[OfflineJob], progress: Progress, *, parallel: int = 1) -> list[Result]:
    """Plays each job once, with no retries."""
    return finish_all(jobs, lambda left: prepare_offline(left, progress), progress, parallel=parallel)
