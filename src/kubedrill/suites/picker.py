"""Picks the Faults and targets of each task in a suite, so that all of them come up about equally often."""

import random
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import TypeVar

from kubedrill.errors import InputError
from kubedrill.model.faults.spec import FaultSpec
from kubedrill.planning.filling.parameters import options_of
from kubedrill.planning.planner import usual_app
from kubedrill.suites.interference import Footprint, are_independent, masks
from kubedrill.suites.levels import DIFFICULTIES, LEVELS, Shape
from kubedrill.suites.stories import draw_complications, suits_production

T = TypeVar("T")
FaultCombination = frozenset[tuple[str, tuple[tuple[str, str], ...], tuple[str, ...]]]
"""The Faults of a task with their targets, cases and complications, regardless of the shop's names and sizes."""

_MAX_VARIANTS = 64
_PARTNER_TRIES = 60
_TRIES = 300
_TRIES_FOR_A_NEW_COMBINATION = 20


@dataclass(frozen=True)
class PickedFault:
    """One Fault of a task."""

    name: str
    options: tuple[tuple[str, str], ...]
    """The values of those parameters that select the Fault's target or case."""
    masked_by: str | None = None
    complications: tuple[str, ...] = ()


def target_parameters(fault: FaultSpec) -> list[str]:
    """Returns the names of the parameters that select a Fault's target or case."""
    return sorted(name for name, parameter in fault.parameters.items() if parameter.role or parameter.cases)


def combination_of(picks: Sequence[PickedFault]) -> FaultCombination:
    return frozenset((picked.name, picked.options, picked.complications) for picked in picks)


def shuffled_forever(items: Sequence[T], rng: random.Random) -> Iterator[T]:
    while items:
        yield from rng.sample(items, len(items))


def which_are_real(rng: random.Random) -> Iterator[bool]:
    """Yields whether each task is an incident. Exactly one of every ten is a false alarm."""
    return shuffled_forever([False, *[True] * 9], rng)


class FaultPicker:
    """Deals Faults, targets and shapes like cards, so that none comes up again before the others have had a turn."""

    def __init__(
        self, faults: Mapping[str, FaultSpec], avoided: Collection[FaultCombination], rng: random.Random
    ) -> None:
        self._faults, self._avoided, self._rng = faults, avoided, rng
        self._footprints: dict[PickedFault, Footprint] = {}
        self._impossible: set[tuple[Shape, int]] = set()
        self._suit_production: dict[tuple[str, tuple[str, ...]], bool] = {}
        self._shapes = {
            (level, is_real): shuffled_forever(list(Counter(design.shapes).elements()), rng)
            for level, design in LEVELS.items()
            for is_real in (True, False)
        }
        self._are_real = {level: which_are_real(rng) for level in LEVELS}
        self._variants = {name: self._variants_of(name) for name in sorted(faults)}
        self._next_variant = {name: shuffled_forever(picks, rng) for name, picks in self._variants.items()}

        self._plain = [name for name in self._variants if not faults[name].consequences]

        def names_where(fits: Callable[[FaultSpec], object]) -> Iterator[str]:
            return shuffled_forever([name for name in self._plain if fits(faults[name])], rng)

        deep = names_where(lambda fault: fault.deep and not fault.peak_visits_per_s)
        self._main_faults: dict[Shape, Iterator[str]] = {
            "shallow": names_where(lambda fault: not fault.deep and not fault.peak_visits_per_s),
            "single": names_where(lambda fault: not fault.peak_visits_per_s),
            "peak": names_where(lambda fault: fault.peak_visits_per_s),
            **dict.fromkeys(("masked", "cascade", "deep"), deep),
            **dict.fromkeys(
                ("pair", "triple"), deep if any(faults[name].deep for name in self._plain) else names_where(bool)
            ),
        }
        stories = [name for name in self._variants if faults[name].consequences]
        self._stories = {level: shuffled_forever(stories, rng) for level in LEVELS}

    def pick(self, level: int) -> tuple[list[PickedFault], bool]:
        """Returns the Faults of the next task, and whether they are injected. If not, it is a false alarm like them."""
        is_real = next(self._are_real[level])
        for shape in (next(self._shapes[level, is_real]), *LEVELS[level].fallbacks):
            if (shape, level) not in self._impossible and (picks := self._pick_shape(shape, level)):
                return picks, is_real
            self._impossible.add((shape, level))
        what = f"{DIFFICULTIES[level]} task" if level in DIFFICULTIES else f"task of level {level}"
        lack = " with consequences" if "story" in LEVELS[level].shapes else ""
        raise InputError(f"no {what} can be made of {', '.join(self._variants)}; choose more Faults{lack}")

    def pick_ticket(self) -> list[PickedFault]:
        return self._pick_shape("single", 0) or []

    def suits_production(self, picked: PickedFault) -> bool:
        if (key := (picked.name, picked.complications)) not in self._suit_production:
            self._suit_production[key] = suits_production(self._faults[picked.name], picked.complications)
        return self._suit_production[key]

    def footprint(self, picked: PickedFault) -> Footprint:
        picked = PickedFault(picked.name, picked.options)
        if picked not in self._footprints:
            self._footprints[picked] = Footprint.of(self._faults[picked.name], dict(picked.options))
        return self._footprints[picked]

    def _variants_of(self, name: str) -> list[PickedFault]:
        fault = self._faults[name]
        options = {key: options_of(fault.parameters[key], usual_app().targets) for key in target_parameters(fault)}
        every = list(islice(product(*options.values()), _MAX_VARIANTS + 1))
        if len(every) > _MAX_VARIANTS:
            every = [tuple(map(self._rng.choice, options.values())) for _ in range(_MAX_VARIANTS)]
        return [PickedFault(name, tuple(zip(options, values, strict=True))) for values in every]

    def _pick_shape(self, shape: Shape, level: int) -> list[PickedFault] | None:
        names = self._stories[level] if shape == "story" else self._main_faults[shape]
        tries = (self._build_around(shape, next(self._next_variant[name]), level) for name in islice(names, _TRIES))
        picks = None
        for picks in islice(filter(None, tries), _TRIES_FOR_A_NEW_COMBINATION):
            if combination_of(picks) not in self._avoided:
                break
        return picks

    def _build_around(self, shape: Shape, main: PickedFault, level: int) -> list[PickedFault] | None:
        """Returns a task of this shape that includes the `main` Fault, or None if none was found."""
        if shape == "story":
            added = draw_complications(self._faults[main.name], level, self._rng)
            return None if added is None else [replace(main, complications=added)]
        if shape == "cascade":
            return [main] if self.footprint(main).cascades else None
        if shape not in ("pair", "triple", "masked"):
            return [main]
        picks = [main]
        for _ in range(0 if self.footprint(main).solitary else _PARTNER_TRIES):
            other = self._rng.choice(self._variants[self._rng.choice(self._plain)])
            if any(other.name == picked.name for picked in picks):
                continue
            if shape == "masked" and masks(self.footprint(other), self.footprint(main)):
                return [other, replace(main, masked_by=other.name)]
            if shape != "masked" and are_independent([self.footprint(picked) for picked in (*picks, other)]):
                picks.append(other)
                if len(picks) == (2 if shape == "pair" else 3):
                    return picks
        return None
