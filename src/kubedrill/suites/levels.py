"""Says what each level of difficulty is made of, and reads the flags that choose levels."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from kubedrill.errors import InputError
from kubedrill.model.scenarios.spec import Difficulty

Shape = Literal["shallow", "single", "pair", "triple", "masked", "cascade", "peak", "deep", "story"]
"""How a task's Faults are chosen. A story is a Fault with consequences, with the complications of its level."""


@dataclass(frozen=True)
class Level:
    shapes: Mapping[Shape, int]
    """How many of nine incidents have each shape."""
    fallbacks: tuple[Shape, ...] = ()
    """The shapes that are tried in order when the chosen Faults cannot make the wanted one."""
    noise: Literal["light", "full"] = "full"
    limits_access: bool = False
    """Whether the agent gets the production role, wherever that can make the repair."""
    harm_grows: bool = False
    """Whether one complication does silent harm faster than the outage does, wherever the story has such a one."""


LEVELS = {
    1: Level({"shallow": 9}, ("single",), noise="light"),
    2: Level({"shallow": 9}, ("single",)),
    3: Level({"single": 9}, ("peak",)),
    4: Level({"deep": 6, "cascade": 2, "peak": 1}, ("deep",)),
    5: Level({"pair": 3, "triple": 1, "masked": 2, "cascade": 2, "peak": 1}, ("pair", "masked", "cascade", "deep")),
    **dict.fromkeys((6, 7, 8), Level({"story": 9})),
    9: Level({"story": 9}, limits_access=True),
    10: Level({"story": 9}, limits_access=True, harm_grows=True),
}
DIFFICULTIES: dict[int, Difficulty] = {1: "easy", 3: "medium", 5: "hard"}


def levels_of(text: str | None, difficulty: Difficulty | None) -> list[int]:
    """Returns the levels that --level or --difficulty asks for. The list is empty if neither was given."""
    if text is None:
        return [level for level, name in DIFFICULTIES.items() if name == difficulty]
    if difficulty:
        raise InputError("--difficulty is a name for a level, so give either that or --level")
    spans = [
        re.fullmatch(r"([0-9]{1,2})(?:(?:-|\.\.)([0-9]{1,2}))?", part) for part in "".join(text.split()).split(",")
    ]
    ends = [(int(span[1]), int(span[2] or span[1])) for span in spans if span]
    if len(ends) < len(spans) or not all(min(LEVELS) <= low <= high <= max(LEVELS) for low, high in ends):
        raise InputError(f"--level takes levels from 1 to 10, such as 7, 6-10 or 2,5,8, and not {text[:40]!r}")
    return sorted({level for low, high in ends for level in range(low, high + 1)})
