"""Generates an endless sequence of Scenarios from a secret seed."""

import hashlib
import hmac
import json
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count, cycle

from kubedrill.apps.shop.components import Shop
from kubedrill.apps.shop.variation import draw_shop
from kubedrill.errors import InputError
from kubedrill.model.faults.spec import FaultSpec
from kubedrill.model.resources import Metadata, Scenario
from kubedrill.model.scenarios.spec import FaultUse, ScenarioSpec
from kubedrill.planning.filling.parameters import draw_plain
from kubedrill.suites.levels import DIFFICULTIES, LEVELS
from kubedrill.suites.picker import FaultCombination, FaultPicker, PickedFault, combination_of, target_parameters

GENERATOR_VERSION = 2
"""The generator's version. Raise it whenever the same seed and Faults would give other tasks."""

# Each guess at the seed of a published suite costs this many hashes.
_PBKDF2_ITERATIONS = 200_000
# Faults that turn on load are written for this range.
_LOADS = (4.5, 5, 5.5, 6)


def task_identity(spec: ScenarioSpec) -> str:
    """Returns a text that two tasks share if they differ only in their seed, names and ports."""
    sizes = [(p.replicas, p.memory_mi, p.cpu_m, p.pool_size, sorted(p.traits)) for p in Shop(spec.shop).all()]
    faults = sorted((use.name, sorted(use.values.items()), use.complications) for use in spec.faults)
    return json.dumps([faults, sizes, sorted(spec.shop.extras), spec.noise, spec.visits_per_s])


def combination_in(spec: ScenarioSpec, faults: Mapping[str, FaultSpec]) -> FaultCombination:
    def options(use: FaultUse) -> tuple[tuple[str, str], ...]:
        return (
            tuple((key, str(use.values.get(key))) for key in target_parameters(faults[use.name]))
            if use.name in faults
            else ()
        )

    return combination_of(
        [PickedFault(use.name, options(use), complications=tuple(use.complications)) for use in spec.faults]
    )


def secrets_from(seed: str, settings: str) -> Callable[[str], bytes]:
    """Returns a one-way function from a purpose to its secret, so a leaked task reveals no seed and no other task."""
    key = hashlib.pbkdf2_hmac("sha256", seed.encode(errors="surrogateescape"), settings.encode(), _PBKDF2_ITERATIONS)
    return lambda purpose: hmac.digest(key, purpose.encode(), "sha256")


def metadata_of_task(number: int, secret: Callable[[str], bytes]) -> Metadata:
    """Names a task by a secret of its own, so that the name gives nothing of the task away."""
    return Metadata(name=f"task-{secret(f'name {number}').hex()[:12]}")


def scenarios(
    seed: str, faults: Mapping[str, FaultSpec], levels: Sequence[int], excluded: Sequence[ScenarioSpec] = ()
) -> Iterator[Scenario]:
    """Yields distinct Scenarios without end. The levels take turns, and by default they are easy, medium and hard.

    Two sequences that differ in any argument share no shop. The Scenarios are tickets if all the Faults are tickets,
    and otherwise none of them is.
    """
    faults = {name: fault for name, fault in faults.items() if not fault.ticket} or faults
    tickets = all(fault.ticket for fault in faults.values())
    if tickets and levels:
        raise InputError("tickets have no difficulty; leave out --difficulty and --level")
    used = {task_identity(spec) for spec in excluded}
    settings = json.dumps([GENERATOR_VERSION, sorted(faults), levels, sorted(used)])
    secret = secrets_from(seed, settings)
    picker = FaultPicker(faults, {combination_in(spec, faults) for spec in excluded}, random.Random(secret("casting")))
    for number, level in zip(count(), cycle(levels or DIFFICULTIES)):
        picks, is_real = (picker.pick_ticket(), True) if tickets else picker.pick(level)
        spec = _scenario_spec(picker, picks, faults, level, random.Random(secret(f"task {number}")))
        if tickets:
            spec = spec.model_copy(update={"type": "ticket", "noise": "none", "difficulty": None, "level": None})
        elif not is_real:
            spec = false_alarm_like(spec, faults)
        if (identity := task_identity(spec)) not in used:
            used.add(identity)
            yield Scenario(metadata=metadata_of_task(number, secret), spec=spec)


def _scenario_spec(
    picker: FaultPicker,
    picks: list[PickedFault],
    faults: Mapping[str, FaultSpec],
    level: int,
    rng: random.Random,
) -> ScenarioSpec:
    uses = [
        FaultUse(
            name=picked.name,
            values=draw_plain(faults[picked.name].parameters, rng) | dict(picked.options),
            masked_by=picked.masked_by,
            complications=list(picked.complications),
        )
        for picked in picks
    ]
    single = {role for picked in picks for role in picker.footprint(picked).rolled_out}
    return ScenarioSpec(
        seed=rng.getrandbits(53),
        shop=draw_shop(rng, single=single, taken_ports=[value for use in uses for value in use.values.values()]),
        faults=uses,
        access="production" if LEVELS[level].limits_access and all(map(picker.suits_production, picks)) else "write",
        noise=LEVELS[level].noise,
        visits_per_s=rng.choice(_LOADS),
        difficulty=DIFFICULTIES.get(level),
        level=level,
    )


def false_alarm_like(incident: ScenarioSpec, faults: Mapping[str, FaultSpec]) -> ScenarioSpec:
    """Returns the incident without its Faults. It was drawn like any other, so no setting can tell the two apart."""
    # A Fault that needs the whole cluster would make a false alarm need it too.
    uses = [use for use in incident.faults if faults[use.name].scope != "cluster" and not faults[use.name].alone]
    resembles = [use.model_copy(update={"masked_by": None, "complications": []}) for use in uses]
    return incident.model_copy(update={"type": "false-alarm", "faults": [], "resembles": resembles})
