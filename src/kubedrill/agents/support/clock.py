"""Keeps an agent's time limit, across waits for approval and across a handover."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from kubedrill.errors import InfrastructureError, InterruptedRunError
from kubedrill.model.conditions.spec import Conditions
from kubedrill.record.ending import Ending
from kubedrill.record.types import Handover

_POLL_S = 0.1
# A pause longer than this is taken for a suspension. A machine that is merely busy delays a thread for less.
_SUSPENDED_S = 5


@dataclass
class Clock:
    """Measures an agent's time against its limit. It starts once all is ready, so set-up costs the agent nothing."""

    limit_s: float
    stop: threading.Event
    conditions: Conditions = field(default_factory=Conditions)
    started_at: float | None = None
    ended_at: float | None = None
    _waited_s: float = 0
    _is_handed_over: bool = False
    _handover_took_s: float = 0

    def start(self) -> None:
        """Starts the clock, or resumes it after a handover."""
        if self.ended_at:
            self._handover_took_s, self.ended_at = time.time() - self.ended_at, None
        self.started_at = self.started_at or time.time()

    def credit_wait(self, waited_s: float) -> None:
        """Extends the time limit by `waited_s`, the total time that the agent has waited for a person's approval."""
        self._waited_s = waited_s

    def end(self) -> None:
        self.ended_at = self.ended_at or time.time()

    @property
    def left_s(self) -> float:
        """The seconds left until the handover, if one is still to come, or else until the time limit."""
        limit_s = self.limit_s if self._is_handed_over else self.conditions.handover_s or self.limit_s
        return limit_s + self._waited_s + self._handover_took_s - (time.time() - (self.started_at or time.time()))

    def with_handover(self, work: Callable[[], Ending], prepare_handover: Callable[[], list[str]]) -> Ending:
        """Runs `work`, and runs it a second time if the handover stopped it. Returns the combined ending.

        `prepare_handover` is called between the two, and returns the files that the first agent has left for the
        second.
        """
        first = work()
        if first.ended_by != "time limit" or not self.conditions.handover_s:
            return first
        self._is_handed_over = True
        handover = Handover(at=time.time(), files=prepare_handover())
        return first.model_copy(update={"handover": handover}).followed_by(work())

    def runs_until(self, done: Callable[[], object]) -> bool:
        """Waits until `done` returns a true value, and stops the clock. Returns False if the time ran out first."""
        with _heartbeat() as require_no_pause:
            while not (in_time := bool(done())) and self.left_s > 0:
                require_no_pause()
                if self.stop.wait(_POLL_S):
                    raise InterruptedRunError
            require_no_pause()
        self.end()
        return in_time


@contextmanager
def _heartbeat() -> Iterator[Callable[[], None]]:
    """Yields a check that this process has not been suspended, as by Ctrl-Z or a laptop's sleep.

    During a suspension the agent may work past its limit, or be charged for time that it did not have. A separate
    thread measures the pause, because an agent could make the polling itself slow.
    """
    last_at, longest_s, is_over = time.time(), 0.0, threading.Event()

    def beat() -> None:
        nonlocal last_at, longest_s
        while not is_over.wait(_POLL_S):
            now = time.time()
            longest_s = max(longest_s, now - last_at)
            last_at = now

    def require_no_pause() -> None:
        if (pause_s := max(time.time() - last_at, longest_s)) > _SUSPENDED_S:
            raise InfrastructureError(
                f"this command was suspended for {pause_s:.0f} s, and could not keep the agent's time"
            )

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield require_no_pause
    finally:
        is_over.set()
