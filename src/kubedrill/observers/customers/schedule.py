"""When customers come. The schedule is open-loop: a slow shop does not slow them down."""

import itertools
import random
from collections.abc import Iterator, Sequence


def arrivals(seed: int, journeys: Sequence[str], visits_per_s: float) -> Iterator[tuple[float, str]]:
    """Seconds from the start, and the journey. Each round has every journey once, so no window lacks one."""
    rng = random.Random(f"arrivals {seed}")
    slots = itertools.count()
    while True:
        for journey in rng.sample(journeys, len(journeys)):
            yield (next(slots) + rng.random()) / visits_per_s, journey
