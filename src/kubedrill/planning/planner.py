"""Makes the Plan of one episode from a Scenario and its Faults. The same seed makes the same choices."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from kubedrill.apps.custom.resolving import resolve_custom
from kubedrill.apps.resolved import ResolvedApp
from kubedrill.apps.shop.components import Edition
from kubedrill.apps.shop.resolving import resolve_shop
from kubedrill.errors import InputError
from kubedrill.model.apps.spec import Timing
from kubedrill.model.base import SHOP, digest
from kubedrill.model.episode import Namespaces, Pace
from kubedrill.model.faults.spec import FaultSpec
from kubedrill.model.images import Images
from kubedrill.model.objects import by_ref
from kubedrill.model.plan import Plan, Rules
from kubedrill.model.problems import Problem, ProblemsError, suggestion
from kubedrill.model.resources import AppResource, Scenario
from kubedrill.model.scenarios.spec import ScenarioSpec
from kubedrill.planning.dry_run import DryRun
from kubedrill.planning.filling.complications import complicated
from kubedrill.planning.filling.parameters import draw, release_values
from kubedrill.planning.filling.placeholders import fill, renamed
from kubedrill.planning.filling.portability import fitted_to, misfit, with_pods_found
from kubedrill.planning.filling.releases import images_for
from kubedrill.planning.noise import history, interleave, pick_noise

_HOLD_S = 15
# This is a few more visits of each journey than a verdict needs.
_VISITS_IN_A_HOLD = 10.5
_OWN_FAULTS = "; put one of your own in the same file, or give the folder that holds both"


@dataclass(frozen=True)
class Site:
    """The facts that only a cluster can give. The defaults are made up, so that a task can be checked without one."""

    images: Images = field(default_factory=lambda: Images(**{role: f"{role}:0" for role in Images.model_fields}))
    node: str = "node"
    namespaces: Namespaces = field(default_factory=lambda: Namespaces.of("00000000"))
    now: float = 1_800_000_000
    """The time at which the episode begins. Periodic jobs are scheduled away from it."""
    mirrored: Mapping[str, str] = field(default_factory=dict)
    """The cluster's name for each image of an App."""


def resolve_app(
    scenario: ScenarioSpec, site: Site, app: AppResource | None = None, edition: Edition = "plain"
) -> ResolvedApp:
    """Renders the application that a Scenario runs. This is the one place in planning that knows which it is."""
    if app:
        resolved = resolve_custom(app, site.namespaces, site.images, site.mirrored)
    else:
        resolved = resolve_shop(scenario, site.namespaces, site.images, site.now, edition)
    return replace(resolved, values={"cluster.node": site.node} | resolved.values)


def usual_app(app: AppResource | None = None, fault: FaultSpec | None = None) -> ResolvedApp:
    """Returns an App, or else the shop that the Fault plays on, with its default settings on the default Site."""
    if app:
        return resolve_app(ScenarioSpec(type="false-alarm"), Site(), app)
    return _usual_shop(_edition_for([fault] if fault else []))


@cache
def _usual_shop(edition: Edition) -> ResolvedApp:
    return resolve_app(ScenarioSpec(type="false-alarm"), Site(), edition=edition)


def _edition_for(faults: Sequence[FaultSpec]) -> Edition:
    if any(fault.consequences for fault in faults):
        return "business"
    return "cloud" if any(fault.cloud for fault in faults) else "plain"


def task_digest(scenario: ScenarioSpec, faults: Iterable[FaultSpec], app: AppResource | None) -> str:
    return digest(scenario, *faults, salt=app.digest if app else "")


def make_plan(
    scenario: Scenario,
    catalogue: Mapping[str, FaultSpec],
    site: Site,
    pace: Pace = "fast",
    app: AppResource | None = None,
) -> Plan:
    spec = scenario.spec
    assert spec.app == (app.name if app else SHOP), "the caller finds the App that the Scenario names"
    # A Fault that the catalogue lacks is reported later, together with the task's other problems.
    written = [catalogue[use.name] for use in spec.uses if use.name in catalogue]
    with_business = None if app else _fault_with_business(written)
    images = images_for(with_business, site.images, is_injected=bool(spec.faults)) if with_business else site.images
    resolved = resolve_app(spec, replace(site, images=images), app, _edition_for(written))
    used = _fill_faults(spec, catalogue, resolved, site.images)
    faults, resembles = (used, {}) if spec.faults else ({}, used)

    rng = random.Random(f"{spec.seed} noise {' '.join(used)}")
    taken = [ref for fault in used.values() for ref in reserved(fault)]
    # A ticket has no cause to hide, and the noise would add things that its request covers.
    noise = [] if spec.type == "ticket" else pick_noise(spec, resolved, taken, rng)
    setup = [step for entry in noise if entry.when == "setup" for step in entry.steps]
    setup += [step for fault in faults.values() for step in fault.setup]
    # The setup of a Fault with consequences may hold a cause that waits.
    setup += [step for fault in resembles.values() if not fault.consequences for step in fault.setup]
    changes = history(spec, resolved) if pace == "realistic" and spec.type != "ticket" else []
    changes += interleave([fault.inject for fault in faults.values()], noise, rng, pace)
    added = sorted({name for fault in used.values() for name in fault.journeys})

    for fault_name, fault in used.items():
        # Each Fault is first checked alone, since each has its own scope.
        alone = DryRun(by_ref(resolved.app.objects), site.namespaces.shop, may_leave=fault.scope == "cluster")
        if problem := next(filter(None, map(alone.run, fault.setup + fault.inject)), None):
            raise InputError(f"Fault {fault_name}: {problem.message}")
    together = DryRun(by_ref(resolved.app.objects), site.namespaces.shop, may_leave=True)
    if problem := next(filter(None, map(together.run, setup + changes)), None):
        raise InputError(f"Scenario {scenario.name}: its Faults do not fit together: {problem.message}")
    return Plan(
        name=scenario.name,
        task_digest=task_digest(spec, (catalogue[name] for name in used), app),
        scenario=spec,
        app=resolved.app,
        namespaces=site.namespaces,
        images=images,
        rules=_rules((*resolved.app.journeys, *added), app.spec.timing if app else Timing()),
        faults=faults,
        resembles=resembles,
        setup=setup,
        changes=changes,
    )


def _rules(journeys: tuple[str, ...], timing: Timing) -> Rules:
    return Rules(
        journeys=journeys,
        latency_s=timing.latency_s,
        purchase_latency_s=timing.long_latency_s,
        settle_s=timing.settle_s,
        hold_s=max(_HOLD_S, round(_VISITS_IN_A_HOLD / timing.visits_per_s)),
    )


def filled_as_usual(fault: FaultSpec, options: Mapping[str, str], app: AppResource | None = None) -> FaultSpec:
    """Returns a Fault with its placeholders filled in for the usual application, and with these parameters."""
    fault, usual = fitted_to(fault, usual_app(app, fault))
    known = usual.values | release_values(Site().images, fault)
    filled = fill(fault, draw(fault.parameters, options, known, usual.targets, random.Random(0)))
    return with_pods_found(filled, usual.app)


def _fault_with_business(used: Sequence[FaultSpec]) -> FaultSpec | None:
    found = next((fault for fault in used if fault.consequences), None)
    if found and any(fault is not found and (fault.consequences or fault.releases or fault.cloud) for fault in used):
        reason = "a Fault with consequences decides which code the shop runs, so no other may have those or releases"
        reason += ", or cloud" if any(fault.cloud for fault in used) else ""
        raise ProblemsError([Problem(("spec", "faults"), reason)])
    return found


def _fill_faults(
    scenario: ScenarioSpec, catalogue: Mapping[str, FaultSpec], app: ResolvedApp, images: Images
) -> dict[str, FaultSpec]:
    """Returns the Scenario's Faults with every placeholder filled in, or raises all their problems at once."""
    faults: dict[str, FaultSpec] = {}
    problems: list[Problem] = []
    for index, use in enumerate(scenario.uses):
        where = ("spec", "faults" if scenario.faults else "resembles", index)
        if use.name not in catalogue or use.name in faults:
            unknown = f"there is no Fault {use.name!r}{suggestion(use.name, catalogue) or _OWN_FAULTS}"
            problems.append(Problem((*where, "name"), f"{use.name} is listed twice" if use.name in faults else unknown))
            continue
        if (catalogue[use.name].ticket is None) is (scenario.type == "ticket"):
            what = "a ticket, so give type: ticket" if catalogue[use.name].ticket else "no ticket"
            problems.append(Problem((*where, "name"), f"{use.name} is {what}"))
            continue
        if reason := misfit(catalogue[use.name], app):
            problems.append(Problem((*where, "name"), f"{use.name} does not apply to {app.app.name}: {reason}"))
            continue
        fault, suited = fitted_to(catalogue[use.name], app)
        try:
            fault = renamed(complicated(fault, use.complications), app.renames)
        except ProblemsError as error:
            problems += [problem.under(*where, "complications") for problem in error.problems]
            continue
        rng = random.Random(f"{scenario.seed} {use.name}")
        try:
            values = draw(fault.parameters, use.values, app.values | release_values(images, fault), suited.targets, rng)
        except ProblemsError as error:
            problems += [problem.under(*where, "values") for problem in error.problems]
            continue
        try:
            faults[use.name] = with_pods_found(fill(fault, values), app.app)
        except ProblemsError as error:
            problems += [Problem(where, f"in the Fault {use.name}, {problem}") for problem in error.problems]
    if problems:
        raise ProblemsError(problems)
    return faults


def reserved(fault: FaultSpec) -> Iterator[str]:
    """Yields the objects that noise must not touch: it could rename one that a fix needs, or make a cause look new."""
    yield from filter(None, [fault.victim])
    yield from (ref for cause in fault.causes + fault.waiting for ref in cause.any_of)
    if fault.consequences or fault.cloud:
        # A shell step does not show what it touches.
        yield from fault.may_change
    if fault.consequences:
        yield from (ref for cause in fault.consequences.waiting for ref in cause.any_of)
    repairs = [step for steps in (*fault.fixes.values(), *fault.traps.values()) for step in steps if not step.restarts]
    yield from (step.target for step in fault.setup + fault.inject + repairs if step.target)
