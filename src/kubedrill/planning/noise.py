"""Picks the harmless changes that surround a fault, so that being recent or unusual singles nothing out."""

import random
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Literal

import yaml
from pydantic import Field

from kubedrill.apps.resolved import ResolvedApp, Targets, placeholders_in
from kubedrill.model.base import Spec
from kubedrill.model.episode import Pace
from kubedrill.model.faults.spec import Parameter
from kubedrill.model.faults.steps import Step, Wait
from kubedrill.model.scenarios.spec import ScenarioSpec
from kubedrill.planning.filling.parameters import draw
from kubedrill.planning.filling.placeholders import fill, renamed
from kubedrill.planning.filling.portability import options_among, targets_suiting

_DRAWS = 60
_HISTORY_ROUNDS = 4
_GAP_S = (4, 12)
_UNNOTICED_S = 60
_BATCH = 3
# Kubernetes stamps a write to the second, and a cause must not tie for being the first or the latest.
_TICK_S = 1


class Noise(Spec):
    """One harmless change, as an application's noise or history file gives it."""

    when: Literal["setup", "before", "any", "after"]
    light: bool = False
    room_for: dict[str, int] = Field(default_factory=dict)
    """For a cap on objects, the most of each kind beside which it leaves room for a Fault and a repair."""
    parameters: dict[str, Parameter] = Field(default_factory=dict)
    steps: list[Step]


@cache
def _catalogue(file: Path) -> list[Noise]:
    return [Noise.model_validate(entry) for entry in yaml.load(file.read_bytes(), yaml.CSafeLoader).values()]


def _fitting(app: ResolvedApp, lightness: Collection[bool]) -> Iterator[tuple[Noise, Targets]]:
    """Yields each change for which the application has a target and room, with the targets that suit it."""
    counts = Counter(obj["kind"] for obj in app.app.objects)
    for source in app.noise:
        for noise in (noise for noise in _catalogue(source.file) if noise.light in lightness):
            targets = targets_suiting(noise.parameters, placeholders_in(noise.as_json()), source.targets)
            has_room = all(counts[kind] <= most for kind, most in noise.room_for.items())
            if has_room and all(options_among(one, targets) for one in noise.parameters.values() if one.role):
                yield renamed(noise, app.renames), targets


def pick_noise(scenario: ScenarioSpec, app: ResolvedApp, taken: Iterable[str], rng: random.Random) -> list[Noise]:
    """Returns the noise of a task. Each change gets its own objects, so it cannot affect another or the fault."""
    busy = set(taken)
    picked = []
    wanted = {"none": (), "light": (True,), "full": (True, False)}[scenario.noise]
    for noise, targets in _fitting(app, wanted):
        for _ in range(_DRAWS):
            filled = fill(noise, draw(noise.parameters, {}, app.values, targets, rng))
            touched = {step.target for step in filled.steps if step.target}
            if not touched & busy:
                busy |= touched
                picked.append(filled)
                break
    return picked


def history(scenario: ScenarioSpec, app: ResolvedApp) -> list[Step]:
    """Returns many minutes of routine changes. They touch the Faults' objects too, or only those would be quiet."""
    rng = random.Random(f"{scenario.seed} history")
    entries = [renamed(noise, app.renames) for noise in _catalogue(app.history.file)] * _HISTORY_ROUNDS
    rng.shuffle(entries)
    changes = [fill(noise, draw(noise.parameters, {}, app.values, app.history.targets, rng)).steps for noise in entries]
    return [step for change in changes for step in [*change, _pause(rng.randint(*_GAP_S))]]


def _pause(seconds: float) -> Step:
    return Step(wait=Wait(seconds=seconds))


def interleave(faults: list[list[Step]], noise: list[Noise], rng: random.Random, pace: Pace) -> list[Step]:
    """Returns the steps of the Faults and of the noise in a random order, with each change's steps in their own order.

    The changes that wait for a healthy application go first, and some changes always follow the fault.
    """

    def shuffled(changes: list[list[Step]]) -> list[list[Step]]:
        return rng.sample(changes, len(changes))

    def changes(when: str) -> list[list[Step]]:
        return [entry.steps for entry in noise if entry.when == when]

    free = shuffled(changes("any"))
    cut = rng.randint(0, len(free))
    earlier = shuffled(changes("before") + free[:cut])
    rollouts = [change for change in earlier if any(step.wait for step in change)]
    before = _side_by_side(rollouts, meanwhile=_spread([change for change in earlier if change not in rollouts]))
    broken = [step for change in shuffled(faults) for step in change]
    after = _spread(shuffled(changes("after") + free[cut:]))
    if pace == "realistic":
        after = [one for step in after for one in (step, _pause(rng.randint(*_GAP_S)))] + [_pause(_UNNOTICED_S)]
    return before + ([_pause(_TICK_S)] if before else []) + broken + after


def _spread(changes: list[list[Step]]) -> list[Step]:
    """Makes the changes a few at a time, each batch after a pause, so that the noise is no single burst."""
    batches = (changes[start : start + _BATCH] for start in range(0, len(changes), _BATCH))
    return [step for batch in batches for step in chain([_pause(_TICK_S)], *batch)]


def _side_by_side(changes: list[list[Step]], meanwhile: list[Step]) -> list[Step]:
    """Makes every change up to its first wait and then the steps `meanwhile`, so that all of them overlap."""
    rounds = [
        ((sum(earlier.wait is not None for earlier in change[:index]), step.wait is not None), step)
        for change in changes
        for index, step in enumerate(change)
    ]
    rounds += [((0, False), step) for step in meanwhile]
    return [step for _, step in sorted(rounds, key=itemgetter(0))]
