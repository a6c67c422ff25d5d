"""Generates Scenarios on an App without end. Each has one Fault, since nothing says which two are independent."""

import json
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count, cycle

from kubedrill.errors import InputError
from kubedrill.model.faults.spec import ANY_APP, FaultSpec
from kubedrill.model.resources import AppResource, Scenario
from kubedrill.model.scenarios.spec import FaultUse, ScenarioSpec
from kubedrill.planning.filling.parameters import draw_plain, options_of
from kubedrill.planning.filling.portability import fitted_to
from kubedrill.planning.planner import usual_app
from kubedrill.suites.levels import DIFFICULTIES, LEVELS
from kubedrill.suites.picker import shuffled_forever, target_parameters, which_are_real
from kubedrill.suites.scenarios import GENERATOR_VERSION, false_alarm_like, metadata_of_task, secrets_from

_FITS: dict[int, Callable[[FaultSpec], bool]] = {
    1: lambda fault: fault.app == ANY_APP and not fault.deep,
    2: lambda fault: fault.app == ANY_APP and not fault.deep,
    3: lambda fault: fault.app == ANY_APP,
    4: lambda fault: fault.app == ANY_APP and fault.deep,
    6: lambda fault: fault.app != ANY_APP,
}
"""Which Faults can make a task of each level. Those that were written for the App itself make level 6."""


def app_scenarios(
    seed: str,
    faults: Mapping[str, FaultSpec],
    levels: Sequence[int],
    excluded: Sequence[ScenarioSpec],
    app: AppResource,
) -> Iterator[Scenario]:
    """Yields Scenarios whose levels take turns. By default those are the levels above 1 that the App has Faults for."""
    pools = {level: sorted(name for name, fault in faults.items() if fits(fault)) for level, fits in _FITS.items()}
    possible = [level for level, names in pools.items() if names]
    if lacking := [level for level in levels if level not in possible]:
        raise InputError(f"no task of level {lacking[0]} can be made on {app.name}, which has the levels {possible}")
    settings = [GENERATOR_VERSION, app.name, sorted(faults), levels, sorted(spec.seed for spec in excluded)]
    secret, usual = secrets_from(seed, json.dumps(settings)), usual_app(app)
    casting = random.Random(secret("casting"))
    names = {level: shuffled_forever(pool, casting) for level, pool in pools.items()}
    are_real = which_are_real(casting)
    for number, level in zip(count(), cycle(levels or [level for level in possible if level > 1])):
        rng, name = random.Random(secret(f"task {number}")), next(names[level])
        fault, suited = fitted_to(faults[name], usual)
        picks = {key: rng.choice(options_of(fault.parameters[key], suited.targets)) for key in target_parameters(fault)}
        spec = ScenarioSpec(
            seed=rng.getrandbits(53),
            app=app.name,
            faults=[FaultUse(name=name, values=draw_plain(fault.parameters, rng) | picks)],
            noise=LEVELS[level].noise,
            difficulty=DIFFICULTIES.get(level),
            level=level,
        )
        metadata = metadata_of_task(number, secret)
        yield Scenario(metadata=metadata, spec=spec if next(are_real) else false_alarm_like(spec, faults))
