"""Plays a run: one agent on many tasks, several times each, into a folder whose run.json describes it."""

import re
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from kubedrill.agents.adapters.service.agent import ServiceAgent
from kubedrill.agents.baselines.builtin import offline_script
from kubedrill.catalogue.apps import find_app
from kubedrill.catalogue.lookup import Task, find_tasks, names_a_suite
from kubedrill.catalogue.offline_tasks import OfflineTask, find_offline_tasks
from kubedrill.errors import InputError
from kubedrill.files.atomic import make_folder, remove_unfinished, write_whole
from kubedrill.model.base import digest
from kubedrill.model.conditions.spec import Conditions
from kubedrill.model.episode import AgentSpec
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Mode, Result
from kubedrill.record.run import RUN_FILE, Run
from kubedrill.runner.job import AnyAgent, Job, spec_of
from kubedrill.runner.live.approvals import Approver
from kubedrill.runner.live.session import LiveJob, prepare_live
from kubedrill.runner.live.telemetry_export import Telemetry
from kubedrill.runner.offline import OfflineJob, prepare_offline
from kubedrill.runner.pool import finish_all
from kubedrill.runner.resuming import continued
from kubedrill.runner.retries import Retries
from kubedrill.runner.spending import Spending
from kubedrill.runner.turns import Turns
from kubedrill.waiting import Progress

# ITBench-AA also plays each task three times.
_SUITE_REPEATS = 3


@dataclass(frozen=True)
class Shard:
    number: int = 1
    count: int = 1

    @classmethod
    def parse(cls, text: str) -> "Shard":
        found = re.fullmatch(r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*", text)
        if not found or not 1 <= int(found[1]) <= int(found[2]):
            raise InputError(f"--shard takes I/N with I from 1 to N, such as 1/4, not {text!r}")
        return cls(int(found[1]), int(found[2]))


@dataclass(frozen=True)
class RunSettings:
    """The settings that apply to every episode of a run."""

    time_limit_s: int
    conditions: Conditions
    telemetry: Telemetry | None = None
    approver: Approver | None = None


@dataclass(frozen=True)
class Schedule:
    """The tasks of a run and how often each is played, whatever the agent."""

    mode: Mode
    tasks: Sequence[Task | OfflineTask]
    repeats: int
    shard: Shard

    @classmethod
    def find(
        cls,
        arguments: Sequence[str],
        repeats: int | None,
        shard: Shard,
        *,
        allow_cluster_scope: bool,
        app: str | None = None,
    ) -> "Schedule":
        if frozen := find_offline_tasks(arguments):
            return cls("offline", frozen, repeats or _SUITE_REPEATS, shard)
        tasks = find_tasks(arguments, app=find_app(app), allow_cluster_scope=allow_cluster_scope)
        return cls("live", tasks, repeats or (_SUITE_REPEATS if names_a_suite(arguments) else 1), shard)

    @property
    def episodes(self) -> list[tuple[Task | OfflineTask, str]]:
        """Lists this shard's episodes as tasks and labels, with every task's first repeat before any second.

        The order of the command's arguments does not affect which shard an episode is in.
        """
        rank = {name: number for number, name in enumerate(sorted(task.name for task in self.tasks))}
        return [
            (task, f"{task.name}/{repeat + 1}")
            for repeat in range(self.repeats)
            for task in self.tasks
            if (repeat * len(rank) + rank[task.name]) % self.shard.count == self.shard.number - 1
        ]

    def jobs(self, agent: AnyAgent, out: Path, settings: RunSettings) -> list[Job]:
        if settings.conditions.named.keys() - {"handover_s"} and self.mode == "offline":
            raise InputError("offline tasks have no gateway; leave out --flaky, --access, --approval and --answer")
        if settings.conditions.handover_s and isinstance(agent, ServiceAgent):
            raise InputError("a service cannot be started afresh from here; leave out --handover")
        if settings.telemetry and self.mode == "offline":
            raise InputError("offline tasks have no telemetry to stream; leave out --otlp-endpoint and --remote-write")
        jobs: list[Job] = []
        shared: dict[str, Any] = {"time_limit_s": settings.time_limit_s, "conditions": settings.conditions}
        for task, label in self.episodes:
            if isinstance(task, Task):
                task.require_playable(settings.conditions)
                jobs.append(
                    LiveJob(
                        label,
                        task,
                        agent,
                        out / label,
                        telemetry=settings.telemetry,
                        approver=settings.approver,
                        **shared,
                    )
                )
                continue
            if isinstance(agent, AgentSpec):
                # An agent that cannot work offline is refused before anything is built.
                offline_script(agent, task.about)
            jobs.append(OfflineJob(label, task, agent, out / label, **shared))
        return jobs

    def describe(self, agent: AnyAgent, settings: RunSettings) -> Run:
        spec, tasks = spec_of(agent), {task.name: task.digest for task in self.tasks}
        return Run(
            agent=spec.name,
            agent_digest=digest(spec),
            mode=settings.conditions.mode if self.mode == "live" else self.mode,
            conditions=settings.conditions.named,
            time_limit_s=settings.time_limit_s,
            repeats=self.repeats,
            tasks=tasks,
        )


def saved_results(run: Run, jobs: Sequence[Job], out: Path) -> dict[str, Result]:
    """Returns the saved results by label, and raises if the run cannot resume in this folder."""
    if blocker := next((path for path in out.absolute().parents if path.is_file()), None):
        raise InputError(f"cannot write to {out}: {blocker} is a file")
    continued(out, run)
    return {job.label: result for job in jobs if (result := job.saved())}


@dataclass(frozen=True)
class RunSummary:
    results: list[tuple[Path, Result]]
    failed_tries: int
    given_up: str | None
    """The reason why the remaining episodes were not played, if the run stopped early."""


def play_run(
    run: Run,
    jobs: Sequence[Job],
    out: Path,
    progress: Progress,
    finished: Callable[[str, Result], None],
    *,
    parallel: int,
    retries: int,
    max_cost_usd: float | None = None,
) -> RunSummary:
    """Plays the jobs that have no result yet. `finished` gets each job's label and result, the saved ones first."""
    saved = saved_results(run, jobs, out)
    retrying = Retries(run.mode, out, retries, Spending(max_cost_usd, out, saved.values()), progress, finished)

    def prepare(left: Sequence[Any]) -> Callable[[Job, threading.Event], Result | None]:
        play_one: Callable[[Any, threading.Event], Result]
        turns = Turns(parallel) if len(left) > parallel else None
        play_one = prepare_offline(left, progress) if run.mode == "offline" else prepare_live(left, progress, turns)
        return lambda job, stop: retrying.play(play_one, job, stop)

    with _locked(out):
        write_whole(out / RUN_FILE, continued(out, run).model_dump_json(indent=2) + "\n")
        for name in run.tasks:
            remove_unfinished(out / name)
        for label, result in saved.items():
            finished(label, result)
        # A live run has twice the threads, so that the next shop is built while an agent works.
        finish_all(jobs, prepare, progress, parallel=parallel if run.mode == "offline" else 2 * parallel)
    found = [(job.folder, RecordFolder(job.folder).read_result()) for job in jobs]
    return RunSummary([(folder, result) for folder, result in found if result], retrying.failed, retrying.given_up)


@contextmanager
def _locked(out: Path) -> Iterator[None]:
    make_folder(out)
    lock = FileLock(out / ".lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(f"another command is running into {out}; wait for it, or choose another --out") from None
    except OSError as error:
        raise InputError(f"cannot write to {out}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()
