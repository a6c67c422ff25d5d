"""Runs jobs in parallel, and skips those whose folders already hold an outcome."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol, TypeVar

from kubedrill.files.atomic import make_folder
from kubedrill.waiting import Progress


class _Resumable(Protocol):
    @property
    def folder(self) -> Path: ...

    def saved(self) -> Any:
        """Returns the outcome that an earlier run saved, or None."""


J = TypeVar("J", bound=_Resumable)
R = TypeVar("R")


def finish_all(
    jobs: Sequence[J],
    prepare: Callable[[Sequence[J]], Callable[[J, threading.Event], R]],
    progress: Progress,
    *,
    parallel: int,
) -> list[R]:
    """Returns the outcome of every job, and runs only those that have none saved.

    If any are left, `prepare` is called once with them, and returns the function that runs one.
    """
    outcomes: list[R | None] = [job.saved() for job in jobs]
    left = [number for number, outcome in enumerate(outcomes) if outcome is None]
    if len(left) < len(jobs):
        progress(f"Keeping {len(jobs) - len(left)} of {len(jobs)} from an earlier run")
    for number in left:
        make_folder(jobs[number].folder.parent)
    if left:
        do = prepare([jobs[number] for number in left])
        with worker_pool(parallel) as (threads, stop):
            futures = {threads.submit(do, jobs[number], stop): number for number in left}
            for future in as_completed(futures):
                outcomes[futures[future]] = future.result()
    return [outcome for outcome in outcomes if outcome]


@contextmanager
def worker_pool(count: int) -> Iterator[tuple[ThreadPoolExecutor, threading.Event]]:
    """Yields a thread pool, and an event that tells its workers to stop when the block is left."""
    threads, stop = ThreadPoolExecutor(count), threading.Event()
    try:
        yield threads, stop
    finally:
        stop.set()
        threads.shutdown(cancel_futures=True)
