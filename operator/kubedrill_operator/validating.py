"""Validates each App, Fault and Scenario in the cluster, and reports the problems in its status."""

import hashlib
from collections.abc import Callable, Mapping

from pydantic import ValidationError

from kubedrill.catalogue.dry_runs import fault_problems, scenario_problems
from kubedrill.kube.api import APP, FAULT, SCENARIO, Api
from kubedrill.model.base import SHOP, KubeObject, ref_of
from kubedrill.model.faults.spec import ANY_APP
from kubedrill.model.objects import Kind
from kubedrill.model.problems import Problem, ProblemsError, problems_in
from kubedrill.model.resources import AppResource, Fault, Scenario
from kubedrill.model.statuses import Readiness
from kubedrill.planning.planner import usual_app
from kubedrill_operator import reporting

KINDS = {kind.name: kind for kind in (APP, FAULT, SCENARIO)}
"""Each comes after those that it may depend on."""

_SHOWN = 20
_Found = Mapping[str, KubeObject]


def report_on(api: Api, obj: KubeObject) -> None:
    """Checks the resource, unless its status is about its present spec and about all that it depends on."""
    metadata, status = obj["metadata"], Readiness.model_validate(obj.get("status", {}))
    wanted = _dependencies(obj)
    found = {ref_of(one): one for kind, name in wanted if (one := api.get(kind, name))}
    versions = [(one["metadata"]["uid"], one["metadata"]["generation"]) for one in found.values()]
    digest = hashlib.sha256(repr(versions).encode()).hexdigest()[:12]
    if (status.observed_generation, status.observed_dependencies) == (metadata["generation"], digest):
        return
    missing = [
        f"there is no {kind.name} {name}; apply it" for kind, name in wanted if f"{kind.name}/{name}" not in found
    ]
    texts = missing or [str(problem)[:1000] for problem in _problems(obj, found)[:_SHOWN]]
    reason = "MissingDependency" if missing else "Invalid" if texts else "Valid"
    ready = reporting.condition(obj, "Ready", holds=not texts, reason=reason, message="; ".join(texts))
    checked = Readiness(
        ready=not texts,
        problems=texts,
        observed_generation=metadata["generation"],
        observed_dependencies=digest,
        conditions=[ready.since(status.conditions)],
    )
    api.merge(KINDS[obj["kind"]], f"{metadata['name']}/status", {"status": checked.as_json()})
    if texts:
        reporting.post_event(api, obj, reason, ready.message, is_warning=True)


def _dependencies(obj: KubeObject) -> list[tuple[Kind, str]]:
    spec = obj["spec"] if obj["kind"] != APP.name else {}
    faults = [(FAULT, use["name"]) for use in (*spec.get("faults", []), *spec.get("resembles", []))]
    return faults + ([] if spec.get("app", SHOP) in (SHOP, ANY_APP) else [(APP, spec["app"])])


def _problems(obj: KubeObject, found: _Found) -> list[Problem]:
    try:
        return _CHECKS[obj["kind"]](obj, found)
    except ProblemsError as error:
        return [problem.under("spec") for problem in error.problems]
    except ValidationError as error:
        return problems_in(error)


def _app_in(found: _Found) -> AppResource | None:
    return next((AppResource.model_validate(one) for one in found.values() if one["kind"] == APP.name), None)


def _check_app(obj: KubeObject, found: _Found) -> list[Problem]:
    usual_app(AppResource.model_validate(obj))
    return []


def _check_fault(obj: KubeObject, found: _Found) -> list[Problem]:
    return list(fault_problems(Fault.model_validate(obj).spec, _app_in(found)))


def _check_scenario(obj: KubeObject, found: _Found) -> list[Problem]:
    faults = [Fault.model_validate(one) for one in found.values() if one["kind"] == FAULT.name]
    return list(scenario_problems(Scenario.model_validate(obj), {one.name: one.spec for one in faults}, _app_in(found)))


_CHECKS: dict[str, Callable[[KubeObject, _Found], list[Problem]]] = {
    APP.name: _check_app,
    FAULT.name: _check_fault,
    SCENARIO.name: _check_scenario,
}
