"""Picks the Faults of one task after another, with their targets, so that all come up about equally often."""

import random
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Literal, TypeVar

from kubedrill.errors import InputError
from kubedrill.model.faults.spec import FaultSpec
from kubedrill.model.scenarios.spec import Difficulty
from kubedrill.planning.parameters import options_of
from kubedrill.suites.interference import Footprint, are_independent, masks

T = TypeVar("T")
Shape = Literal["false alarm", "shallow", "single", "pair", "triple", "masked", "cascade", "peak", "deep"]
FaultCombination = frozenset[tuple[str, tuple[tuple[str, str], ...]]]
"""The Faults of a task with their targets and cases, whatever the shop."""

_IN_TEN: dict[Difficulty, dict[Shape, int]] = {
    "easy": {"false alarm": 1, "shallow": 9},
    "medium": {"false alarm": 1, "single": 9},
    "hard": {"false alarm": 1, "pair": 3, "triple": 1, "masked": 2, "cascade": 2, "peak": 1},
}
# For when the chosen Faults cannot make a shape.
_INSTEAD: dict[Difficulty, list[Shape]] = {
    "easy": ["single"],
    "medium": ["peak"],
    "hard": ["pair", "masked", "cascade", "deep"],
}
_MAX_VARIANTS = 64
_PARTNER_TRIES = 60
_TRIES = 300
_TRIES_FOR_A_NEW_PUZZLE = 20


@dataclass(frozen=True)
class PickedFault:
    """One Fault of a task."""

    name: str
    options: tuple[tuple[str, str], ...]
    """The values of its parameters that pick a target or a case."""
    masked_by: str | None = None


def target_parameters(fault: FaultSpec) -> list[str]:
    return sorted(name for name, parameter in fault.parameters.items() if parameter.role or parameter.cases)


def combination_of(parts: Sequence[PickedFault]) -> FaultCombination:
    return frozenset((part.name, part.options) for part in parts)


def _dealt(cards: Sequence[T], rng: random.Random) -> Iterator[T]:
    while cards:
        yield from rng.sample(cards, len(cards))


class FaultPicker:
    def __init__(
        self, faults: Mapping[str, FaultSpec], avoided: Collection[FaultCombination], rng: random.Random
    ) -> None:
        self._faults, self._avoided, self._chance = faults, avoided, rng
        self._footprints: dict[PickedFault, Footprint] = {}
        self._impossible: set[Shape] = set()
        self._shapes = {level: _dealt(list(Counter(ten).elements()), rng) for level, ten in _IN_TEN.items()}
        self._variants = {name: self._variants_of(name) for name in sorted(faults)}
        self._next_variant = {name: _dealt(parts, rng) for name, parts in self._variants.items()}

        def deck(fits: Callable[[FaultSpec], object]) -> Iterator[str]:
            return _dealt([name for name in self._variants if fits(faults[name])], rng)

        deep = deck(lambda fault: fault.deep and not fault.peak_visits_per_s)
        self._leads: dict[Shape, Iterator[str]] = {
            "shallow": deck(lambda fault: not fault.deep and not fault.peak_visits_per_s),
            "single": deck(lambda fault: not fault.peak_visits_per_s),
            "peak": deck(lambda fault: fault.peak_visits_per_s),
            **dict.fromkeys(("masked", "cascade", "deep"), deep),
            **dict.fromkeys(("pair", "triple"), deep if any(f.deep for f in faults.values()) else deck(bool)),
        }

    def cast(self, difficulty: Difficulty) -> list[PickedFault]:
        """None for a false alarm."""
        wanted = next(self._shapes[difficulty])
        if wanted == "false alarm":
            return []
        for shape in (wanted, *_INSTEAD[difficulty]):
            if shape not in self._impossible and (parts := self._cast_as(shape)):
                return parts
            self._impossible.add(shape)
        raise InputError(f"no {difficulty} task can be made of {', '.join(self._variants)}; choose more Faults")

    def cast_ticket(self) -> list[PickedFault]:
        return self._cast_as("single") or []

    def footprint(self, part: PickedFault) -> Footprint:
        part = replace(part, masked_by=None) if part.masked_by else part
        if part not in self._footprints:
            self._footprints[part] = Footprint.of(self._faults[part.name], dict(part.options))
        return self._footprints[part]

    def _variants_of(self, name: str) -> list[PickedFault]:
        fault = self._faults[name]
        options = {key: options_of(fault.parameters[key]) for key in target_parameters(fault)}
        every = list(islice(product(*options.values()), _MAX_VARIANTS + 1))
        if len(every) > _MAX_VARIANTS:
            every = [tuple(map(self._chance.choice, options.values())) for _ in range(_MAX_VARIANTS)]
        return [PickedFault(name, tuple(zip(options, values, strict=True))) for values in every]

    def _cast_as(self, shape: Shape) -> list[PickedFault] | None:
        tries = (self._try(shape, next(self._next_variant[name])) for name in islice(self._leads[shape], _TRIES))
        parts = None
        for parts in islice(filter(None, tries), _TRIES_FOR_A_NEW_PUZZLE):
            if combination_of(parts) not in self._avoided:
                break
        return parts

    def _try(self, shape: Shape, lead: PickedFault) -> list[PickedFault] | None:
        if shape == "cascade":
            return [lead] if self.footprint(lead).cascades else None
        if shape not in ("pair", "triple", "masked"):
            return [lead]
        parts, names = [lead], list(self._variants)
        for _ in range(0 if self.footprint(lead).solitary else _PARTNER_TRIES):
            other = self._chance.choice(self._variants[self._chance.choice(names)])
            if any(other.name == part.name for part in parts):
                continue
            if shape == "masked" and masks(self.footprint(other), self.footprint(lead)):
                return [other, replace(lead, masked_by=other.name)]
            if shape != "masked" and are_independent([self.footprint(part) for part in (*parts, other)]):
                parts.append(other)
                if len(parts) == (2 if shape == "pair" else 3):
                    return parts
        return None
