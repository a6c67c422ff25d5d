"""Picks the calls that fail under the flaky condition.

Each backend has its own seeded sequence, so calls to one do not change which calls to another fail.
"""

import math
import random

from kubedrill.record.types import Trouble

TIMEOUT_S = 5
SHARES: dict[Trouble | None, int] = {"throttled": 8, "unavailable": 6, "timed out": 3, "reply lost": 3, None: 80}

_RETRY_AFTER_S = (1, 2, 4)


class Flakiness:
    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._rngs: dict[str, random.Random] = {}
        self._throttled_until: dict[str, float] = {}

    def next_failure(self, backend: str, now: float) -> tuple[Trouble | None, int | None]:
        """Returns the failure to simulate for this call, if any, and its Retry-After in seconds."""
        # The shop's own replies are evidence of the incident.
        if backend == "shop":
            return None, None
        if (left_s := self._throttled_until.get(backend, 0) - now) > 0:
            return "throttled", math.ceil(left_s)
        rng = self._rngs.setdefault(backend, random.Random(f"{self._seed} flaky {backend}"))
        (trouble,) = rng.choices(list(SHARES), list(SHARES.values()))
        if trouble != "throttled":
            return trouble, None
        retry_after_s = rng.choice(_RETRY_AFTER_S)
        self._throttled_until[backend] = now + retry_after_s
        return trouble, retry_after_s
