"""Waiting with a deadline, and saying what is being waited for."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from kubedrill.errors import InterruptedRunError, KubedrillError

T = TypeVar("T")

Progress = Callable[[str], None]
"""Told the name of each long step as it starts. The step lasts until the next one is named."""


class DeadlineError(KubedrillError):
    pass


def sleep_unless(stop: threading.Event) -> Callable[[float], None]:
    """A sleep for a thread, which Ctrl-C does not reach."""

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
    """Return the probe's first truthy value. The probe runs at least once."""
    deadline = time.monotonic() + timeout_s
    while not (value := probe()):
        if time.monotonic() >= deadline:
            raise DeadlineError(f"waited {timeout_s:.0f} s until {condition}, in vain")
        sleep(interval_s)
    return value


def wait_while(
    obstacle: Callable[[], str | None],
    condition: str,
    *,
    timeout_s: float,
    interval_s: float = 1,
    sleep: Callable[[float], object] = time.sleep,
) -> None:
    """`obstacle` says what is still in the way of the condition. The last thing it said ends up in the error."""
    last = None

    def is_clear() -> bool:
        nonlocal last
        last = obstacle()
        return last is None

    try:
        wait_until(condition, is_clear, timeout_s=timeout_s, interval_s=interval_s, sleep=sleep)
    except DeadlineError as error:
        raise DeadlineError(f"{error}: {last}") from None
