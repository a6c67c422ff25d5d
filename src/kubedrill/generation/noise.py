"""Picks the harmless changes that surround a fault, so that being recent or unusual singles nothing out."""

import random
from collections.abc import Iterable
from functools import cache
from typing import Literal

import yaml
from pydantic import Field

from kubedrill import assets
from kubedrill.generation.parameters import draw
from kubedrill.generation.placeholders import Values, fill
from kubedrill.model.base import Spec
from kubedrill.model.fault import Parameter
from kubedrill.model.steps import Step, Wait

_DRAWS = 60


class Noise(Spec):
    when: Literal["setup", "before", "any", "after"]
    parameters: dict[str, Parameter] = Field(default_factory=dict)
    steps: list[Step]


@cache
def _catalogue() -> dict[str, Noise]:
    entries = yaml.load((assets.ROOT / "manifests" / "noise.yaml").read_bytes(), yaml.CSafeLoader)
    return {name: Noise.model_validate(entry) for name, entry in entries.items()}


def pick_noise(shop: Values, taken: Iterable[str], chance: random.Random) -> list[Noise]:
    """Each change gets objects of its own, so that it cannot mend, worsen or undo another or the fault."""
    busy = set(taken)
    picked = []
    for noise in _catalogue().values():
        for _ in range(_DRAWS):
            filled = fill(noise, draw(noise.parameters, {}, shop, chance))
            touched = {step.target for step in filled.steps if step.target}
            if not touched & busy:
                busy |= touched
                picked.append(filled)
                break
    return picked


def interleave(faults: list[list[Step]], noise: list[Noise], chance: random.Random) -> list[Step]:
    """Shuffles whole changes. Those that wait for a healthy shop go first; some always follow the fault."""

    def shuffled(changes: list[list[Step]]) -> list[list[Step]]:
        return chance.sample(changes, len(changes))

    def changes(when: str) -> list[list[Step]]:
        return [entry.steps for entry in noise if entry.when == when]

    free = shuffled(changes("any"))
    cut = chance.randint(0, len(free))
    before = [step for change in shuffled(changes("before") + free[:cut]) for step in change]
    broken = [step for change in shuffled(faults) for step in change]
    after = [step for change in shuffled(changes("after") + free[cut:]) for step in change]
    # Kubernetes stamps a write to the second, and a cause must not tie for being the latest.
    pause = [Step(wait=Wait(seconds=1))] if broken and after else []
    # With the waits last, the rollouts run side by side.
    return sorted(before, key=lambda step: step.wait is not None) + broken + pause + after
