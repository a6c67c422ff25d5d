"""Works out the agent's role, and which repairs it allows. A repair that it does not allow is never asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Literal

import yaml

from kubedrill import assets
from kubedrill.errors import InputError
from kubedrill.model.base import split_ref
from kubedrill.model.conditions.roles import PolicyRule, Request, allows, narrowed
from kubedrill.model.conditions.spec import Conditions
from kubedrill.model.faults.spec import FaultSpec
from kubedrill.model.faults.steps import Step
from kubedrill.model.objects import SHOP_KINDS
from kubedrill.model.plan import Plan

# These are what kubectl asks for. It reads an object before it changes it, and waits by watching.
_VERBS = {
    "apply": ("get", "create", "patch"),
    "patch": ("get", "patch"),
    "restart": ("get", "patch"),
    "delete": ("get", "delete"),
    "exec": ("get",),
    "wait": ("get", "list", "watch"),
}
_TO_FIND_PODS = ("list pods", "get pods")


@cache
def shipped_role(name: Literal["owner", "production"]) -> list[PolicyRule]:
    role = yaml.safe_load((assets.ROOT / f"manifests/roles/{name}.yaml").read_bytes())
    return [PolicyRule.model_validate(rule) for rule in role["rules"]]


def needs_of(steps: Sequence[Step]) -> set[Request]:
    """Returns the rights in Kubernetes that a repair uses. Its placeholders must have been filled in."""
    return {request for step in steps for request in _needs(step)}


def _needs(step: Step) -> Iterator[Request]:
    for request in map(Request.parse, [*step.needs, *(["create pods/exec"] if step.exec else [])]):
        yield request
        if request.verb in ("patch", "delete"):
            yield replace(request, verb="get")
        if request.resource.startswith("pods/"):
            yield from map(Request.parse, _TO_FIND_PODS)
    if step.delete and step.delete.pods_of:
        yield from map(Request.parse, [*_TO_FIND_PODS, "delete pods"])
    elif step.subject:
        _, kind, name = split_ref(step.subject)
        group, plural = SHOP_KINDS[kind].api_version.rpartition("/")[0], SHOP_KINDS[kind].plural
        # RBAC cannot limit creation by name.
        yield from (Request(verb, group, plural, None if verb == "create" else name) for verb in _VERBS[step.verb])


def may_make(steps: Sequence[Step], role: Sequence[PolicyRule]) -> bool:
    return all(allows(role, request) for request in needs_of(steps))


def under_conditions(plan: Plan, conditions: Conditions) -> Plan:
    """Returns the Plan with these conditions, with the role that follows, and with only the fixes that it allows.

    A Fault that is left with none becomes one to diagnose. A ticket cannot, and is refused.
    """
    plan, role = plan.model_copy(update={"conditions": conditions}), _role(plan, conditions)
    plan = _with_role(plan, role) if role is not None else plan
    if conditions.in_prose and plan.diagnosis_only:
        raise InputError(f"the agent may not repair {plan.name}, so an answer in prose would leave nothing to grade")
    return plan


def _with_role(plan: Plan, role: list[PolicyRule]) -> Plan:
    if plan.ticket and (lacking := _lacking(plan.faults[next(iter(plan.faults))], role)):
        raise InputError(f"the ticket {plan.name} cannot be done with this access, which lacks: {', '.join(lacking)}")
    faults = {name: _within(fault, role) for name, fault in plan.faults.items()}
    return plan.model_copy(update={"role": role, "faults": faults})


def _role(plan: Plan, conditions: Conditions) -> list[PolicyRule] | None:
    is_production = "production" in (plan.scenario.access, conditions.access)
    if conditions.read_only or not (is_production or conditions.role):
        return None
    # The operator could grant anything, so the owner's rights are the bound that keeps an agent confined.
    role = narrowed(shipped_role("owner"), shipped_role("production")) if is_production else shipped_role("owner")
    return narrowed(role, conditions.role) if conditions.role else role


def _within(fault: FaultSpec, role: Sequence[PolicyRule]) -> FaultSpec:
    fixes = {name: steps for name, steps in fault.fixes.items() if may_make(steps, role)}
    return fault.model_copy(update={"fixes": fixes, "diagnosis_only": not fixes, "reference_fix": None})


def _lacking(fault: FaultSpec, role: Sequence[PolicyRule]) -> list[str]:
    """Returns the rights that the nearest of the Fault's fixes lacks."""
    gaps = [sorted({str(one) for one in needs_of(steps) if not allows(role, one)}) for steps in fault.fixes.values()]
    return min(gaps, key=len)
