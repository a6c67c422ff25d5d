"""Waits for a named condition with a deadline. The name becomes the error message."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from kubedrill.errors import InterruptedRunError, KubedrillError

T = TypeVar("T")

Progress = Callable[[str], None]
"""A callback that receives the name of each long step as it starts. A step lasts until the next one is named."""


class DeadlineError(KubedrillError):
    pass


def sleep_unless(stop: threading.Event) -> Callable[[float], None]:
    """Returns a sleep function that raises once `stop` is set.

    Worker threads need it, as Ctrl-C does not reach them.
    """

    def sleep(seconds: float) -> None:
        if stop.wait(seconds):
            raise InterruptedRunError

    return sleep


def wait_until(
    condition: str,
    probe: Callable[[], T | None],
    *,
    timeout_s: float,
    interval_s: float = 0.5,
    sleep: Callable[[float], object] = time.sleep,
) -> T:
    """Polls `probe` and returns its first truthy value. The probe runs at least once."""
    deadline = time.monotonic() + timeout_s
    while not (value := probe()):
        if time.monotonic() >= deadline:
            raise DeadlineError(f"timed out after {timeout_s:.0f} s of waiting until {condition}")
        sleep(interval_s)
    return value


def wait_while(
    obstacle: Callable[[], str | None],
    condition: str,
    *,
    timeout_s: float,
    most_s: float = 0,
    interval_s: float = 1,
    sleep: Callable[[float], object] = time.sleep,
) -> None:
    """Polls `obstacle` until it returns None. Any other value says what still blocks the condition.

    With `most_s`, a value that was not seen before counts as progress, and begins the timeout again, up to that long in
    all. On a timeout, the error quotes the last value.
    """
    seen: set[str] = set()
    started = time.monotonic()
    deadline = started + timeout_s
    while (blocking := obstacle()) is not None:
        now = time.monotonic()
        if seen and blocking not in seen:
            deadline = max(deadline, min(now + timeout_s, started + most_s))
        seen.add(blocking)
        if now >= deadline:
            raise DeadlineError(f"timed out after {deadline - started:.0f} s of waiting until {condition}: {blocking}")
        sleep(interval_s)
