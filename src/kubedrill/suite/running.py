"""Plays many Episodes, each into its folder, and leaves alone those that are already there."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from kubedrill.errors import InputError
from kubedrill.model.base import digest
from kubedrill.model.episode import AgentSpec, EpisodeSpec
from kubedrill.model.plan import Plan
from kubedrill.model.record import Attempt, RecordFolder
from kubedrill.model.result import Result
from kubedrill.suite.catalogue import Task
from kubedrill.suite.episodes import LiveEpisode, Testbed
from kubedrill.waiting import Progress


@dataclass(frozen=True)
class Play:
    label: str
    task: Task
    agent: AgentSpec
    folder: Path
    time_limit_s: int = 1800
    keep: bool = False

    def saved(self) -> Result | None:
        """Its result from an earlier run. An error of the testbed is no result, and is played again."""
        record = RecordFolder(self.folder)
        result = record.read_result()
        if result is None and self.folder.exists() and (self.folder.is_file() or any(self.folder.iterdir())):
            raise InputError(f"{self.folder} holds something other than a result; choose another --out")
        if result is None or result.status == "error":
            return None
        plan, attempt = record.load("plan.json", Plan), record.load("attempt.json", Attempt)
        if not attempt or attempt.agent_digest != digest(self.agent):
            raise InputError(f"{self.folder} holds a result of another agent or script; choose another --out")
        if not plan or plan.task_digest != digest(self.task.scenario.spec, *(f.spec for f in self.task.faults)):
            raise InputError(f"{self.folder} holds a result for another version of the task; choose another --out")
        return result


def play_all(plays: Sequence[Play], progress: Progress, *, parallel: int = 1) -> list[Result]:
    """Starts the cluster only if there is something left to play."""
    results = [play.saved() for play in plays]
    left = [number for number, result in enumerate(results) if result is None]
    if len(left) < len(plays):
        progress(f"Keeping {len(plays) - len(left)} of {len(plays)} results from an earlier run")
    for number in left:
        make_folder(plays[number].folder.parent)
    if left:
        testbed = Testbed.up(progress, [fault for number in left for fault in plays[number].task.faults])

        def play_one(play: Play) -> Result:
            result, episode = play_live(testbed, play, progress, stop)
            episode.delete()
            return result

        with players(parallel) as (threads, stop):
            futures = {threads.submit(play_one, plays[number]): number for number in left}
            for future in as_completed(futures):
                results[futures[future]] = future.result()
    return [result for result in results if result]


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None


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
        status = episode.follow(lambda step: progress(f"{play.label}  {step}"), open_s=play.time_limit_s, stop=stop)
    except BaseException:
        episode.delete()
        raise
    # If this fails, the Episode stays, and its record with it.
    result = episode.collect(play.folder)
    progress(f"{play.label}  {status.phase}: {result.error or ('solved' if result.solved else 'not solved')}")
    return result, episode
