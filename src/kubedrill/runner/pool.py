"""Does many jobs side by side, each into its folder, and leaves alone those that are already there."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol, TypeVar

from kubedrill.files.atomic import make_folder
from kubedrill.waiting import Progress


class _Job(Protocol):
    @property
    def folder(self) -> Path: ...

    def saved(self) -> Any:
        """Its outcome from an earlier run, or None."""


J = TypeVar("J", bound=_Job)
R = TypeVar("R")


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


@contextmanager
def players(count: int) -> Iterator[tuple[ThreadPoolExecutor, threading.Event]]:
    """Threads, and the event that tells them to give up when the block is left early."""
    threads, stop = ThreadPoolExecutor(count), threading.Event()
    try:
        yield threads, stop
    finally:
        stop.set()
        threads.shutdown(cancel_futures=True)
