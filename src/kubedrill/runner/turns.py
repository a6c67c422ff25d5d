"""Limits how many agents work at once. The shops of the next episodes are built meanwhile, and wait for a turn.

A waiting shop has no customers yet, so that its task does not depend on how long the agent before it took.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from kubedrill.errors import InterruptedRunError


class Turns:
    """A semaphore for working agents.

    A job takes a turn only once its shop is built. Otherwise waiting shops could fill the slots that it needs.
    """

    def __init__(self, count: int) -> None:
        self._free = threading.Semaphore(count)

    @contextmanager
    def taken(self, stop: threading.Event) -> Iterator[None]:
        # The deadlines of those who have a turn bound this wait.
        while not self._free.acquire(timeout=0.5):
            if stop.is_set():
                raise InterruptedRunError
        try:
            if stop.is_set():
                raise InterruptedRunError
            yield
        finally:
            self._free.release()
