"""From a Scenario and its Faults to the Plan of one Episode. The same seed makes the same choices."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache

from kubedrill.errors import InputError
from kubedrill.model.base import KubeObject, digest
from kubedrill.model.episode import Namespaces, Pace
from kubedrill.model.faults.spec import JOURNEYS, FaultSpec
from kubedrill.model.images import Images
from kubedrill.model.objects import by_ref
from kubedrill.model.plan import Plan, Rules
from kubedrill.model.problems import Problem, ProblemsError, suggestion
from kubedrill.model.resources import Scenario
from kubedrill.model.scenarios.spec import ScenarioSpec
from kubedrill.planning.dry_run import DryRun
from kubedrill.planning.manifests import shop_objects
from kubedrill.planning.noise import history, interleave, pick_noise
from kubedrill.planning.parameters import draw, release_values, shop_values
from kubedrill.planning.placeholders import Values, fill, renamed

_OWN_FAULTS = "; put one of your own in the same file, or give the folder that holds both"


@dataclass(frozen=True)
class Site:
    """What only a cluster can give. The defaults are made up, for finding mistakes before one is started."""

    images: Images = field(default_factory=lambda: Images(**{role: f"{role}:0" for role in Images.model_fields}))
    node: str = "node"
    namespaces: Namespaces = field(default_factory=lambda: Namespaces.of("00000000"))


@cache
def usual_shop() -> tuple[Plan, dict[str, KubeObject], Values]:
    """A plan with no Faults, its objects and its placeholders, for looking at a Fault on its own."""
    site = Site()
    plan = Plan(name="usual", scenario=ScenarioSpec(type="false-alarm"), namespaces=site.namespaces, images=site.images)
    objects = by_ref(shop_objects(plan, passwords={}))
    return plan, objects, shop_values(plan, objects, site.node)


def make_plan(scenario: Scenario, catalogue: Mapping[str, FaultSpec], site: Site, pace: Pace = "fast") -> Plan:
    spec = scenario.spec
    plan = Plan(name=scenario.name, scenario=spec, namespaces=site.namespaces, images=site.images)
    objects = by_ref(shop_objects(plan, passwords={}))
    values = shop_values(plan, objects, site.node)
    faults = _fill_faults(plan, catalogue, values)

    rng = random.Random(f"{spec.seed} noise {' '.join(faults)}")
    taken = [ref for fault in faults.values() for ref in reserved(fault)]
    # A ticket has no cause to hide, and the noise would add things that its request covers.
    noise = [] if spec.type == "ticket" else pick_noise(spec, values, taken, rng)
    setup = [step for entry in noise if entry.when == "setup" for step in entry.steps]
    setup += [step for fault in faults.values() for step in fault.setup]
    changes = history(spec, values) if pace == "realistic" and spec.type != "ticket" else []
    changes += interleave([fault.inject for fault in faults.values()], noise, rng, pace)
    added = sorted({name for fault in faults.values() for name in fault.journeys})

    for fault_name, fault in faults.items():
        # One at a time, since each has its own scope.
        alone = DryRun(dict(objects), site.namespaces.shop, may_leave=fault.scope == "cluster")
        if problem := next(filter(None, map(alone.run, fault.setup + fault.inject)), None):
            raise InputError(f"Fault {fault_name}: {problem.message}")
    together = DryRun(objects, site.namespaces.shop, may_leave=True)
    if problem := next(filter(None, map(together.run, setup + changes)), None):
        raise InputError(f"Scenario {plan.name}: its Faults do not fit together: {problem.message}")
    return plan.model_copy(
        update={
            "task_digest": digest(spec, *(catalogue[name] for name in faults)),
            "rules": Rules(journeys=(*JOURNEYS, *added)),
            "faults": faults,
            "setup": setup,
            "changes": changes,
        }
    )


def _fill_faults(plan: Plan, catalogue: Mapping[str, FaultSpec], shop: Values) -> dict[str, FaultSpec]:
    faults: dict[str, FaultSpec] = {}
    problems: list[Problem] = []
    for index, use in enumerate(plan.scenario.faults):
        where = ("spec", "faults", index)
        if use.name not in catalogue or use.name in faults:
            unknown = f"there is no Fault {use.name!r}{suggestion(use.name, catalogue) or _OWN_FAULTS}"
            problems.append(Problem((*where, "name"), f"{use.name} is listed twice" if use.name in faults else unknown))
            continue
        if (catalogue[use.name].ticket is None) is (plan.scenario.type == "ticket"):
            what = "a ticket, so give type: ticket" if catalogue[use.name].ticket else "no ticket"
            problems.append(Problem((*where, "name"), f"{use.name} is {what}"))
            continue
        fault, rng = (
            renamed(catalogue[use.name], plan.scenario.shop),
            random.Random(f"{plan.scenario.seed} {use.name}"),
        )
        try:
            values = draw(fault.parameters, use.values, shop | release_values(plan, fault), rng)
        except ProblemsError as error:
            problems += [problem.under(*where, "values") for problem in error.problems]
            continue
        try:
            faults[use.name] = fill(fault, values)
        except ProblemsError as error:
            problems += [Problem(where, f"in the Fault {use.name}, {problem}") for problem in error.problems]
    if problems:
        raise ProblemsError(problems)
    return faults


def reserved(fault: FaultSpec) -> Iterator[str]:
    """What the noise must leave alone: it could rename an object that a fix needs, or make a cause look recent."""
    yield from filter(None, [fault.victim])
    yield from (ref for cause in fault.causes for ref in cause.any_of)
    repairs = [step for steps in (*fault.fixes.values(), *fault.traps.values()) for step in steps if not step.restarts]
    yield from (step.target for step in fault.setup + fault.inject + repairs if step.target)
