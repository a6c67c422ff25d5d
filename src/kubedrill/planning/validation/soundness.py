"""Finds the reasons why a well-formed Fault could not work, by a dry run with each of its targets and cases."""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from kubedrill.apps.resolved import Values
from kubedrill.model.base import KubeObject
from kubedrill.model.faults.spec import FaultSpec
from kubedrill.model.faults.steps import Step
from kubedrill.model.objects import by_ref, is_outside
from kubedrill.model.problems import Problem, ProblemsError, Where
from kubedrill.model.resources import AppResource
from kubedrill.planning.dry_run import DryRun
from kubedrill.planning.filling.complications import complicated
from kubedrill.planning.filling.parameters import draw, options_of, release_values
from kubedrill.planning.filling.placeholders import fill, substitute
from kubedrill.planning.filling.portability import fitted_to, misfit
from kubedrill.planning.planner import Site, usual_app
from kubedrill.planning.validation.admission import refusals_of

_STEP_FIELDS = ("setup", "inject", "fixes", "traps")
_CALLS_KUBERNETES = r"\b(kubectl|ship|restore_manifest) "
_SUBJECTS = {"exec": "object", "probe": "like", "token": "secret"}


ObjectCheck = Callable[[KubeObject], Iterable[Problem]]
"""A function that returns the problems of one Kubernetes object, each with a path within that object."""


def problems_of(fault: FaultSpec, *checks: ObjectCheck, app: AppResource | None = None) -> list[Problem]:
    """Returns a Fault's problems, with paths within its spec. One that only some values cause names the first.

    The `checks`, and the admission check, run on each object that a step applies or patches.
    """
    site, usual = Site(), usual_app(app, fault)
    if reason := misfit(fault, usual):
        return [Problem(("app",), f"it does not apply to {usual.app.name}: {reason}")]
    fault, usual = fitted_to(fault, usual)
    checks = (*checks, partial(refusals_of, images=site.images))
    known = usual.values | release_values(site.images, fault)
    variants: list[dict[str, str]] = [{}]
    variants += [
        {name: option}
        for name, parameter in fault.parameters.items()
        for option in options_of(parameter, usual.targets)
    ]
    found: dict[Where, list[Problem]] = {}
    for given in variants:
        try:
            values = draw(fault.parameters, given, known, usual.targets, random.Random(0))
            dry_run = DryRun(by_ref(usual.app.objects), site.namespaces.shop, may_leave=False)
            problems = list(_dry_run(fault, values, dry_run, checks))
        except ProblemsError as error:
            problems = [problem.under("parameters") for problem in error.problems]
        note = "".join(f" (with {name} = {option})" for name, option in given.items())
        earlier = set(found)
        for problem in (problem for problem in problems if problem.where not in earlier):
            found.setdefault(problem.where, []).append(Problem(problem.where, problem.message + note))
    return [problem for problems in found.values() for problem in problems]


def _dry_run(fault: FaultSpec, values: Values, shop: DryRun, checks: Sequence[ObjectCheck]) -> Iterator[Problem]:
    shop.may_leave = fault.scope == "cluster"
    yield from _run_steps(fault.setup, ("setup",), values, shop, checks)
    healthy = dict(shop.objects)
    yield from _run_steps(fault.inject, ("inject",), values, shop, checks)
    for field, repairs in (("fixes", fault.fixes), ("traps", fault.traps)):
        for name, steps in repairs.items():
            broken = replace(shop, objects=dict(shop.objects), may_leave=False)
            yield from _run_steps(steps, (field, name), values, broken, checks)

    try:
        complicated(fault)
    except ProblemsError as error:
        yield from (problem.under("consequences", "complications") for problem in error.problems)
    for field, steps in (("firstAid", own.first_aid), ("due", own.due)) if (own := fault.consequences) else ():
        broken = replace(shop, objects=dict(shop.objects), may_leave=False)
        yield from _run_steps(steps, ("consequences", field), values, broken, checks)

    either = replace(shop, objects=healthy | shop.objects)
    for field, part in fault.as_json().items():
        if field not in (*_STEP_FIELDS, "parameters", "releases"):
            try:
                yield from _problems_in_refs(field, substitute({field: part}, values)[field], fault, either)
            except ProblemsError as error:
                yield from error.problems


def _run_steps(
    steps: Sequence[Step], where: Where, values: Values, shop: DryRun, checks: Sequence[ObjectCheck]
) -> Iterator[Problem]:
    for index, step in enumerate(steps):
        try:
            yield from (problem.under(*where, index) for problem in _run_step(fill(step, values), shop, checks))
        except ProblemsError as error:
            yield from (problem.under(*where, index) for problem in error.problems)


def _run_step(step: Step, shop: DryRun, checks: Sequence[ObjectCheck]) -> Iterator[Problem]:
    def flaws() -> list[Problem]:
        obj = shop.objects.get(step.target or "") if step.apply or step.patch else None
        return [flaw for check in checks for flaw in check(obj)] if obj else []

    if not step.needs and re.search(_CALLS_KUBERNETES, step.shell or ""):
        yield Problem(("shell",), "it calls Kubernetes, so list its rights under needs")
    earlier = flaws()
    if problem := shop.run(step):
        yield problem
    for flaw in (flaw for flaw in flaws() if flaw not in earlier):
        yield flaw.under("apply") if step.apply else Problem(("patch",), f"in {step.target}, {flaw}")


def _problems_in_refs(field: str, part: Any, fault: FaultSpec, shop: DryRun) -> Iterator[Problem]:
    if field == "victim" and (problem := shop.find(str(part), workload=True)):
        yield problem.under(field)
    for index, cause in enumerate(part if field == "causes" else []):
        refs = [str(ref) for ref in cause["anyOf"]]
        # One side of a mismatch may be an object that is missing.
        missing = [problem for ref in refs if (problem := shop.find(ref))]
        if len(missing) == len(refs):
            yield missing[0].under(field, index, "anyOf")
        elif fault.scope != "cluster" and all(map(is_outside, refs)):
            yield Problem((field, index, "anyOf"), "a cause outside the shop's namespace needs scope: cluster")
    if field == "resolved":
        yield from _problems_in_checks(part, (field,), shop)
    for name in ("parts", "keeps") if field == "ticket" else ():
        yield from _problems_in_checks(part[name], (field, name), shop)


def _problems_in_checks(checks: list[KubeObject], where: Where, shop: DryRun) -> Iterator[Problem]:
    for index, check in enumerate(checks):
        ((verb, spec),) = ((verb, spec) for verb, spec in check.items() if verb != "says")
        ref = spec.get(_SUBJECTS[verb]) if isinstance(spec, dict) and verb in _SUBJECTS else None
        ref = spec if verb in ("rolledOut", "restricted", "gone") else ref
        if ref and is_outside(str(ref)):
            yield Problem((*where, index, verb), f"{ref} is outside the shop's namespace")
        elif ref and (problem := shop.find(str(ref), workload=verb not in ("gone", "token"))):
            yield problem.under(*where, index, verb)
        elif verb == "rolledOut" and not str(ref).startswith(("Deployment/", "StatefulSet/")):
            yield Problem((*where, index, verb), "takes a Deployment or a StatefulSet")
        elif verb == "promql" and not re.search(r"\bjob\s*[=!]", spec):
            reason = "since an agent can make the shop's pods expose any metric"
            yield Problem((*where, index, verb), f'must select a job, as in {{job="kube-state-metrics"}}, {reason}')
