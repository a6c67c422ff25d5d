"""A run: one agent on many tasks, several times each, into a folder that says what it is."""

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
from kubedrill.catalogue.lookup import Task, find_tasks, names_a_suite
from kubedrill.catalogue.offline_tasks import OfflineTask, find_offline_tasks
from kubedrill.errors import InputError
from kubedrill.files.atomic import make_folder, remove_unfinished, write_whole
from kubedrill.model.base import digest
from kubedrill.model.conditions import Conditions
from kubedrill.model.episode import AgentSpec
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Mode, Result
from kubedrill.record.run import RUN_FILE, Run
from kubedrill.runner.job import Job, Responder, spec_of
from kubedrill.runner.live.approvals import Approver
from kubedrill.runner.live.session import LiveJob, live_player
from kubedrill.runner.live.telemetry_export import Telemetry
from kubedrill.runner.offline import OfflineJob, offline_player
from kubedrill.runner.pool import finish_all
from kubedrill.runner.resuming import continued
from kubedrill.runner.retries import Retries
from kubedrill.runner.turns import Turns
from kubedrill.waiting import Progress

# As in ITBench-AA.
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
    """What holds for every episode of a run."""

    time_limit_s: int
    conditions: Conditions
    telemetry: Telemetry | None = None
    approver: Approver | None = None


@dataclass(frozen=True)
class Schedule:
    """Which task is played how often, whoever plays."""

    mode: Mode
    tasks: Sequence[Task | OfflineTask]
    repeats: int
    shard: Shard

    @classmethod
    def find(
        cls, arguments: Sequence[str], repeats: int | None, shard: Shard, *, allow_cluster_scope: bool
    ) -> "Schedule":
        if frozen := find_offline_tasks(arguments):
            return cls("offline", frozen, repeats or _SUITE_REPEATS, shard)
        tasks = find_tasks(arguments, allow_cluster_scope=allow_cluster_scope)
        return cls("live", tasks, repeats or (_SUITE_REPEATS if names_a_suite(arguments) else 1), shard)

    @property
    def episodes(self) -> list[tuple[Task | OfflineTask, str]]:
        """With their labels, a whole round before the next. The shards do not depend on the arguments' order."""
        rank = {name: number for number, name in enumerate(sorted(task.name for task in self.tasks))}
        return [
            (task, f"{task.name}/{repeat + 1}")
            for repeat in range(self.repeats)
            for task in self.tasks
            if (repeat * len(rank) + rank[task.name]) % self.shard.count == self.shard.number - 1
        ]

    def plays(self, agent: Responder, out: Path, terms: RunSettings) -> list[Job]:
        if terms.conditions.named.keys() - {"handover_s"} and self.mode == "offline":
            raise InputError("offline tasks have no gateway; leave out --flaky, --access and --approval")
        if terms.conditions.handover_s and isinstance(agent, ServiceAgent):
            raise InputError("a service cannot be started afresh from here; leave out --handover")
        if terms.telemetry and self.mode == "offline":
            raise InputError("offline tasks have no telemetry to stream; leave out --otlp-endpoint and --remote-write")
        plays: list[Job] = []
        both: dict[str, Any] = {"time_limit_s": terms.time_limit_s, "conditions": terms.conditions}
        for task, label in self.episodes:
            if isinstance(task, Task):
                if terms.conditions.read_only:
                    task.require_a_diagnosis("played with read-only access")
                plays.append(
                    LiveJob(label, task, agent, out / label, telemetry=terms.telemetry, approver=terms.approver, **both)
                )
                continue
            if isinstance(agent, AgentSpec):
                # An agent that cannot work offline is refused before anything is built.
                offline_script(agent, task.about.causes)
            plays.append(OfflineJob(label, task, agent, out / label, **both))
        return plays

    def describe(self, agent: Responder, terms: RunSettings) -> Run:
        spec, tasks = spec_of(agent), {task.name: task.digest for task in self.tasks}
        return Run(
            agent=spec.name,
            agent_digest=digest(spec),
            mode=terms.conditions.mode if self.mode == "live" else self.mode,
            conditions=terms.conditions.named,
            time_limit_s=terms.time_limit_s,
            repeats=self.repeats,
            tasks=tasks,
        )


def saved_results(run: Run, plays: Sequence[Job], out: Path) -> dict[str, Result]:
    """By label. Refuses a folder that the run could not go on in."""
    if blocker := next((path for path in out.absolute().parents if path.is_file()), None):
        raise InputError(f"cannot write to {out}: {blocker} is a file")
    continued(out, run)
    return {play.label: result for play in plays if (result := play.saved())}


@dataclass(frozen=True)
class RunSummary:
    results: list[tuple[Path, Result]]
    failed_tries: int
    given_up: str | None
    """Why the rest was not played."""


def play_run(
    run: Run,
    plays: Sequence[Job],
    out: Path,
    progress: Progress,
    finished: Callable[[str, Result], None],
    *,
    parallel: int,
    retries: int,
) -> RunSummary:
    """`finished` is told each play's label and result, those of an earlier run first."""
    tries = Retries(run.mode, out, retries, progress, finished)

    def prepare(left: Sequence[Any]) -> Callable[[Job, threading.Event], Result | None]:
        player: Callable[[Any, threading.Event], Result]
        turns = Turns(parallel) if len(left) > parallel else None
        player = offline_player(left, progress) if run.mode == "offline" else live_player(left, progress, turns)
        return lambda play, stop: tries.play(player, play, stop)

    saved = saved_results(run, plays, out)
    with _alone_in(out):
        write_whole(out / RUN_FILE, continued(out, run).model_dump_json(indent=2) + "\n")
        for name in run.tasks:
            remove_unfinished(out / name)
        for label, result in saved.items():
            finished(label, result)
        # Live, each agent's next shop is built while it works.
        finish_all(plays, prepare, progress, parallel=parallel if run.mode == "offline" else 2 * parallel)
    found = [(play.folder, RecordFolder(play.folder).read_result()) for play in plays]
    return RunSummary([(folder, result) for folder, result in found if result], tries.failed, tries.given_up)


@contextmanager
def _alone_in(out: Path) -> Iterator[None]:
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
