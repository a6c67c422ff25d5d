"""Plays many Episodes, each into its folder, and leaves alone those that are already there."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar

from kubedrill.errors import InputError
from kubedrill.model.base import digest
from kubedrill.model.episode import AgentSpec, EpisodeSpec
from kubedrill.model.offline import ABOUT_FILE, About
from kubedrill.model.plan import Plan
from kubedrill.model.record import Attempt, RecordFolder
from kubedrill.model.result import Result
from kubedrill.suite.catalogue import Task
from kubedrill.suite.episodes import LiveEpisode, Testbed
from kubedrill.suite.folders import is_free, make_folder
from kubedrill.waiting import Progress


class _Job(Protocol):
    @property
    def folder(self) -> Path: ...

    def saved(self) -> Any:
        """Its outcome from an earlier run, or None."""


J = TypeVar("J", bound=_Job)
R = TypeVar("R")


@dataclass(frozen=True)
class Play:
    label: str
    task: Task
    agent: AgentSpec
    folder: Path
    time_limit_s: int = 1800
    keep: bool = False

    def saved(self) -> Result | None:
        return saved_result(self.folder, self.agent, self.task.digest)


def saved_result(folder: Path, agent: AgentSpec, task_digest: str) -> Result | None:
    """From an earlier run. An error of the testbed is no result, and is played again."""
    record = RecordFolder(folder)
    result = record.read_result()
    if result is None and not is_free(folder):
        raise InputError(f"{folder} holds something other than a result; choose another --out")
    if result is None or result.status == "error":
        return None
    task = record.load("plan.json", Plan) or record.load(ABOUT_FILE, About)
    attempt = record.load("attempt.json", Attempt)
    if not attempt or attempt.agent_digest != digest(agent):
        raise InputError(f"{folder} holds a result of another agent or script; choose another --out")
    if not task or task.task_digest != task_digest:
        raise InputError(f"{folder} holds a result for another version of the task; choose another --out")
    return result


def finish_all(
    jobs: Sequence[J],
    prepare: Callable[[Sequence[J]], Callable[[J, threading.Event], R]],
    progress: Progress,
    *,
    parallel: int,
) -> list[R]:
    """`prepare` gets the jobs that are left, if any are, and returns what does one."""
    outcomes: list[R | None] = [job.saved() for job in jobs]
    left = [number for number, outcome in enumerate(outcomes) if outcome is None]
    if len(left) < len(jobs):
        progress(f"Keeping {len(jobs) - len(left)} of {len(jobs)} from an earlier run")
    for number in left:
        make_folder(jobs[number].folder.parent)
    if left:
        do = prepare([jobs[number] for number in left])
        with players(parallel) as (threads, stop):
            futures = {threads.submit(do, jobs[number], stop): number for number in left}
            for future in as_completed(futures):
                outcomes[futures[future]] = future.result()
    return [outcome for outcome in outcomes if outcome]


def play_all(plays: Sequence[Play], progress: Progress, *, parallel: int = 1) -> list[Result]:
    def prepare(left: Sequence[Play]) -> Callable[[Play, threading.Event], Result]:
        testbed = Testbed.up(progress, [fault for play in left for fault in play.task.faults])

        def play_one(play: Play, stop: threading.Event) -> Result:
            result, episode = play_live(testbed, play, progress, stop)
            episode.delete()
            return result

        return play_one

    return finish_all(plays, prepare, progress, parallel=parallel)


def outcome_of(result: Result) -> str:
    return f"Error: {result.error}" if result.error else f"Graded: {'solved' if result.solved else 'not solved'}"


@contextmanager
def players(count: int) -> Iterator[tuple[ThreadPoolExecutor, threading.Event]]:
    """Threads, and the event that tells them to give up when the block is left early."""
    threads, stop = ThreadPoolExecutor(count), threading.Event()
    try:
        yield threads, stop
    finally:
        stop.set()
        threads.shutdown(cancel_futures=True)


def play_live(
    testbed: Testbed, play: Play, progress: Progress, stop: threading.Event, after: LiveEpisode | None = None
) -> tuple[Result, LiveEpisode]:
    """The caller deletes the Episode."""
    spec = EpisodeSpec(
        scenario=play.task.name,
        agent=play.agent,
        time_limit_s=play.time_limit_s,
        keep=play.keep,
        after=after.name if after else None,
    )
    episode = testbed.start(play.task, spec)
    try:
        episode.follow(lambda step: progress(f"{play.label}  {step}"), open_s=play.time_limit_s, stop=stop)
    except BaseException:
        episode.delete()
        raise
    # If this fails, the Episode stays, and its record with it.
    result = episode.collect(play.folder)
    progress(f"{play.label}  {outcome_of(result)}")
    return result, episode
