"""Schedules the customers' arrivals. The schedule is open-loop: a slow shop does not slow them down."""

import itertools
import random
from collections.abc import Iterator, Sequence


def arrivals(seed: int, journeys: Sequence[str], visits_per_s: float) -> Iterator[tuple[float, str]]:
    """Yields each visit's time in seconds from the start, and its journey.

    Each round has every journey once, so that no window of time lacks one.
    """
    rng = random.Random(f"arrivals {seed}")
    slots = itertools.count()
    while True:
        for journey in rng.sample(journeys, len(journeys)):
            yield (next(slots) + rng.random()) / visits_per_s, journey
