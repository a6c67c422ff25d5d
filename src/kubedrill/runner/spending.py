"""Keeps a run within its spending limit."""

import threading
from collections.abc import Iterable
from pathlib import Path

from kubedrill.record.result import Result
from kubedrill.record.run import read_failed_episodes


class Spending:
    """What the episodes in a results folder have cost, those that ended in an error included."""

    def __init__(self, limit_usd: float | None, out: Path, saved: Iterable[Result]) -> None:
        self._limit_usd, self._lock = limit_usd, threading.Lock()
        # An error is counted from errors.jsonl, since a retry replaces its result.
        costs = [result.usage.cost_usd for result in saved if not result.error]
        costs += [failed.cost_usd for failed in read_failed_episodes(out) if failed]
        self._spent_usd = sum(filter(None, costs))
        self._is_blind = False

    def add(self, result: Result) -> None:
        with self._lock:
            self._spent_usd += result.usage.cost_usd or 0
            self._is_blind |= result.usage.cost_usd is None and not result.error

    @property
    def obstacle(self) -> str | None:
        """The reason why no further episode may begin, or None."""
        if self._limit_usd is None:
            return None
        if self._spent_usd >= self._limit_usd:
            spent = f"${self._spent_usd:,.2f} is spent, of a --max-cost of ${self._limit_usd:,.2f}"
            return f"{spent}. The same command goes on with a higher one"
        return "the agent gave no cost_usd, so --max-cost cannot be kept" if self._is_blind else None
