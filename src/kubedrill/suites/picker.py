"""Picks the Faults and targets of each task in a suite, so that all of them come up about equally often."""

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
from kubedrill.planning.planner import usual_app
from kubedrill.suites.interference import Footprint, are_independent, masks

T = TypeVar("T")
Shape = Literal["false alarm", "shallow", "single", "pair", "triple", "masked", "cascade", "peak", "deep"]
FaultCombination = frozenset[tuple[str, tuple[tuple[str, str], ...]]]
"""The Faults of a task with their targets and cases, regardless of the shop's names and sizes."""

_SHAPES_PER_TEN_TASKS: dict[Difficulty, dict[Shape, int]] = {
    "easy": {"false alarm": 1, "shallow": 9},
    "medium": {"false alarm": 1, "single": 9},
    "hard": {"false alarm": 1, "pair": 3, "triple": 1, "masked": 2, "cascade": 2, "peak": 1},
}
# These shapes are tried in order when the chosen Faults cannot make the wanted one.
_FALLBACK_SHAPES: dict[Difficulty, list[Shape]] = {
    "easy": ["single"],
    "medium": ["peak"],
    "hard": ["pair", "masked", "cascade", "deep"],
}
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


def target_parameters(fault: FaultSpec) -> list[str]:
    """Returns the names of the parameters that select a Fault's target or case."""
    return sorted(name for name, parameter in fault.parameters.items() if parameter.role or parameter.cases)


def combination_of(picks: Sequence[PickedFault]) -> FaultCombination:
    return frozenset((picked.name, picked.options) for picked in picks)


def _shuffled_forever(items: Sequence[T], rng: random.Random) -> Iterator[T]:
    while items:
        yield from rng.sample(items, len(items))


class FaultPicker:
    def __init__(
        self, faults: Mapping[str, FaultSpec], avoided: Collection[FaultCombination], rng: random.Random
    ) -> None:
        self._faults, self._avoided, self._rng = faults, avoided, rng
        self._footprints: dict[PickedFault, Footprint] = {}
        self._impossible: set[Shape] = set()
        self._shapes = {
            level: _shuffled_forever(list(Counter(counts).elements()), rng)
            for level, counts in _SHAPES_PER_TEN_TASKS.items()
        }
        self._variants = {name: self._variants_of(name) for name in sorted(faults)}
        self._next_variant = {name: _shuffled_forever(picks, rng) for name, picks in self._variants.items()}

        def names_where(fits: Callable[[FaultSpec], object]) -> Iterator[str]:
            return _shuffled_forever([name for name in self._variants if fits(faults[name])], rng)

        deep = names_where(lambda fault: fault.deep and not fault.peak_visits_per_s)
        self._main_faults: dict[Shape, Iterator[str]] = {
            "shallow": names_where(lambda fault: not fault.deep and not fault.peak_visits_per_s),
            "single": names_where(lambda fault: not fault.peak_visits_per_s),
            "peak": names_where(lambda fault: fault.peak_visits_per_s),
            **dict.fromkeys(("masked", "cascade", "deep"), deep),
            **dict.fromkeys(("pair", "triple"), deep if any(f.deep for f in faults.values()) else names_where(bool)),
        }

    def pick(self, difficulty: Difficulty) -> list[PickedFault]:
        """Returns the Faults of the next task. The list is empty for a false alarm."""
        wanted = next(self._shapes[difficulty])
        if wanted == "false alarm":
            return []
        for shape in (wanted, *_FALLBACK_SHAPES[difficulty]):
            if shape not in self._impossible and (picks := self._pick_shape(shape)):
                return picks
            self._impossible.add(shape)
        raise InputError(f"no {difficulty} task can be made of {', '.join(self._variants)}; choose more Faults")

    def pick_ticket(self) -> list[PickedFault]:
        return self._pick_shape("single") or []

    def footprint(self, picked: PickedFault) -> Footprint:
        picked = replace(picked, masked_by=None) if picked.masked_by else picked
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

    def _pick_shape(self, shape: Shape) -> list[PickedFault] | None:
        tries = (
            self._build_around(shape, next(self._next_variant[name]))
            for name in islice(self._main_faults[shape], _TRIES)
        )
        picks = None
        for picks in islice(filter(None, tries), _TRIES_FOR_A_NEW_COMBINATION):
            if combination_of(picks) not in self._avoided:
                break
        return picks

    def _build_around(self, shape: Shape, main: PickedFault) -> list[PickedFault] | None:
        """Returns a task of this shape that includes the `main` Fault, or None if none was found."""
        if shape == "cascade":
            return [main] if self.footprint(main).cascades else None
        if shape not in ("pair", "triple", "masked"):
            return [main]
        picks, names = [main], list(self._variants)
        for _ in range(0 if self.footprint(main).solitary else _PARTNER_TRIES):
            other = self._rng.choice(self._variants[self._rng.choice(names)])
            if any(other.name == picked.name for picked in picks):
                continue
            if shape == "masked" and masks(self.footprint(other), self.footprint(main)):
                return [other, replace(main, masked_by=other.name)]
            if shape != "masked" and are_independent([self.footprint(picked) for picked in (*picks, other)]):
                picks.append(other)
                if len(picks) == (2 if shape == "pair" else 3):
                    return picks
        return None
