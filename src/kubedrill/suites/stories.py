"""Chooses the complications of a Fault with consequences, so that the task reaches its level."""

import random
from collections import Counter

from kubedrill.model.faults.spec import FaultSpec
from kubedrill.planning.access import may_make, shipped_role
from kubedrill.planning.filling.complications import built_in, complicated, fitting
from kubedrill.planning.planner import filled_as_usual
from kubedrill.suites.levels import LEVELS


def draw_complications(fault: FaultSpec, level: int, rng: random.Random) -> tuple[str, ...] | None:
    """Returns one complication for each level above the Fault's own, or None if it cannot make this level.

    Each turns the dial that has been turned least, since one look finds several causes of one kind. Harm that grows
    fast comes before any other at the level that has it.
    """
    assert fault.consequences, "only a Fault with consequences has a story"
    added: list[str] = []
    for _ in range(level - fault.consequences.level):
        if not (names := _candidates(fault, added, level)):
            return None
        turns = Counter(built_in()[name].dial for name in [*fault.consequences.complications, *added])
        added.append(min(rng.sample(names, len(names)), key=lambda name: turns[built_in()[name].dial]))
    return tuple(sorted(added)) if level >= fault.consequences.level else None


def _candidates(fault: FaultSpec, added: list[str], level: int) -> list[str]:
    names = list(fitting(fault, added))
    growing = [name for name in names if built_in()[name].dial == "growing"]
    if growing and LEVELS[level].harm_grows:
        return growing
    return [name for name in names if name not in growing]


def suits_production(fault: FaultSpec, complications: tuple[str, ...]) -> bool:
    """Returns whether the production role can make one of the task's fixes."""
    fixes = filled_as_usual(complicated(fault, complications), {}).fixes
    return any(may_make(steps, shipped_role("production")) for steps in fixes.values())
