"""Exports a Scenario's Faults as an experiment that the stock Chaos Toolkit can run against an open shop."""

import json
from typing import Any

from kubedrill.chaos import activities, controls, probes
from kubedrill.errors import InputError
from kubedrill.model.base import ref_of
from kubedrill.model.faults.steps import Delete, Step
from kubedrill.model.objects import is_outside
from kubedrill.model.plan import Plan

_TIMEOUT_S = 120


def experiment_of(plan: Plan) -> dict[str, Any]:
    """Returns the experiment for a plan, with each Fault's first fix as its rollback.

    The plan's noise is left out, because the open shop has its own.
    """
    faults = list(plan.faults.values())
    if plan.has_business:
        raise InputError(f"{plan.name} has consequences, and an open shop has no business that could suffer them")
    if plan.app.cloud:
        raise InputError(f"{plan.name} needs an AWS account, and an open shop has none")
    if not plan.inject:
        raise InputError(f"{plan.name} is a {plan.scenario.type.replace('-', ' ')}, so it has no fault to export")
    method = [step for fault in faults for step in fault.setup] + plan.inject
    if plan.diagnosis_only or any(is_outside(step.target or "") for step in method):
        raise InputError(f"{plan.name} changes the cluster, and an open shop gives rights in its namespace alone")
    if any(fault.peak_visits_per_s for fault in faults):
        raise InputError(f"{plan.name} hurts only at a peak, and an experiment cannot raise the load of an open shop")
    fixes = [step for fault in reversed(faults) for step in next(iter(fault.fixes.values()))]
    # Objects that the injection adds are deleted. Those that a setup adds are healthy, and stay.
    added = [ref_of(step.apply) for step in plan.inject if step.apply]
    fixes += [Step(delete=Delete(object=ref)) for ref in added if ref not in {step.target for step in fixes}]

    def activity_of(step: Step) -> activities.Activity:
        activity = activities.action(step)
        activity["provider"]["arguments"] = _portable(activity["provider"]["arguments"], plan)
        return activity

    def awaiting(name: str, *, hurt: bool) -> activities.Activity:
        probe = activities.probe(
            name, probes.await_customers, prometheus_url="${prometheus_url}", hurt=hurt, timeout_s=_TIMEOUT_S
        )
        return {key: value for key, value in probe.items() if key != "tolerance"}

    served = activities.probe("customers are served", probes.customers_are_served, prometheus_url="${prometheus_url}")
    return {
        "title": plan.name,
        "description": " ".join(fault.summary for fault in faults),
        "tags": sorted({fault.family for fault in faults}),
        "configuration": {
            "prometheus_url": {"type": "env", "key": "PROMETHEUS_URL", "default": ""},
            "episode": activities.probe("the suffix of the shop's namespace", probes.episode_suffix),
        },
        "steady-state-hypothesis": {"title": "The shop serves its customers", "probes": [served]},
        "method": [*map(_required, [*map(activity_of, method), awaiting("wait until customers are hurt", hurt=True)])],
        # One fix that fails must not keep the others from being made.
        "rollbacks": [*map(activity_of, fixes), _required(awaiting("wait until customers are served", hurt=False))],
        # By default, an interrupted run leaves the shop broken.
        "runtime": {"rollbacks": {"strategy": "always"}},
    }


def _required(activity: activities.Activity) -> activities.Activity:
    """Returns the activity with a control that stops the experiment if it fails."""
    control = {"name": "stop on failure", "provider": {"type": "python", "module": controls.__name__}}
    return activity | {"controls": [control]}


def names_an_image(plan: Plan) -> bool:
    """Returns whether the experiment uses one of the shop's images, whose names only the cluster knows."""
    return f'"{plan.images.shop.rpartition(":")[0]}:' in json.dumps(experiment_of(plan))


def _portable(node: Any, plan: Plan) -> Any:
    """Replaces the plan's namespaces by those of the shop that the experiment is run against.

    Chaos Toolkit substitutes $name in every value, so a dollar sign of the Fault's own is doubled.
    """
    if isinstance(node, dict):
        return {key: _portable(value, plan) for key, value in node.items()}
    if isinstance(node, list):
        return [_portable(item, plan) for item in node]
    if not isinstance(node, str):
        return node
    text = node.replace("$", "$$")
    for name in plan.namespaces.all():
        text = text.replace(name, f"{name.partition('-')[0]}-${{episode}}")
    return text
