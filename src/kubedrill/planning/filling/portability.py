"""Fits a Fault to the application that it is to break, or says why it does not apply there."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from kubedrill.apps.resolved import ResolvedApp, Targets, Values, placeholders_in
from kubedrill.model.app import App
from kubedrill.model.base import SHOP
from kubedrill.model.faults.spec import ANY_APP, FaultSpec, Parameter
from kubedrill.model.faults.steps import Delete, Step

_WHOLE_FIELDS = ("evidence", "resolved")
# What an App must say or have for a placeholder to get a value, by the end of the placeholder's name.
_WANTED = {
    "busyTable": "postgres.busyTable",
    "appRole": "postgres.app, a login that is not the superuser",
    "appSecret": "postgres.app, a login that is not the superuser",
    "hasFewConnections": "a postgres.maxConnections of at most 60",
    "maxMemoryMi": "valkey.maxMemoryMi",
    "hasNoPassword": "a Valkey with no password",
    "client": "a component that calls that datastore",
    "clients": "a component that calls that datastore",
    "probe": "a readiness probe over HTTP",
    "probePath": "a readiness probe over HTTP",
    "egressPolicy": "calls",
    **dict.fromkeys(("config", "setting", "address", "beforeHost", "afterHost"), "config and addresses"),
}
_PICKS = {"service": "Deployment", "httpService": "Deployment that serves HTTP", "call": "call from a Deployment"}


def misfit(fault: FaultSpec, app: ResolvedApp) -> str | None:
    """Returns why a Fault does not apply to an application, or None if it does."""
    if fault.app not in (app.app.name, ANY_APP):
        return f"it is for {'the shop' if fault.app == SHOP else f'the App {fault.app}'} alone"
    if fault.app != ANY_APP or app.app.is_shop:
        return None
    fitted, narrowed = fitted_to(fault, app)
    used = _placeholders(fitted)
    for name in sorted(name for name in used if name.startswith("shop.") and name not in app.values):
        owner, _, field = name.rpartition(".")
        has_owner = f"{owner}.workload" in app.values
        return f"it needs {_WANTED.get(field, f'${{{name}}}') if has_owner else f'a component with {owner[5:]}'}"
    for name, parameter in fitted.parameters.items():
        if parameter.role and not options_among(parameter, narrowed.targets):
            fields = (one.rpartition(".")[2] for one in used if one.startswith(f"{name}."))
            wanted = sorted({_WANTED[field] for field in fields if field in _WANTED})
            return f"it needs a {_PICKS[parameter.role]}{' with ' if wanted else ''}{' and '.join(wanted)}"
    return None


def options_among(parameter: Parameter, targets: Targets) -> list[str]:
    """Returns the targets that a parameter with a role can pick, as a Scenario would write them."""
    if parameter.role == "call":
        calls = (call for call in targets.calls if not parameter.among or call[1] in parameter.among)
        return [f"{caller}>{callee}" for caller, callee in calls]
    services = targets.services if parameter.role == "service" else targets.http_services
    return [role for role in services if not parameter.among or role in parameter.among]


def fitted_to(fault: FaultSpec, app: ResolvedApp) -> tuple[FaultSpec, ResolvedApp]:
    """Returns a portable Fault without its parts for the shop, and the App with only the targets that suit it."""
    if fault.app != ANY_APP or app.app.is_shop:
        return fault, app

    def kept(named: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in named.items() if name not in fault.shop_only}

    parameters = {
        name: one.model_copy(update={"among": [], "cases": one.cases and kept(one.cases)})
        for name, one in fault.parameters.items()
    }
    parts = {name: kept(getattr(fault, name)) for name in ("fixes", "traps", "caught_by")}
    emptied: dict[str, Any] = {name: [] for name in _WHOLE_FIELDS if name in fault.shop_only}
    fitted = fault.model_copy(update={"parameters": parameters, "shop_only": [], **parts, **emptied})
    return fitted, replace(app, targets=targets_suiting(parameters, _placeholders(fitted), app.targets))


def targets_suiting(parameters: Mapping[str, Parameter], used: set[str], targets: Targets) -> Targets:
    """Returns the targets that have a value for each of the placeholders `used` of these parameters."""
    for name in (name for name, parameter in parameters.items() if parameter.role):
        targets = _narrowed(targets, {one.partition(".")[2] for one in used if one.startswith(f"{name}.")})
    return targets


def _placeholders(fault: FaultSpec) -> set[str]:
    fields = {field: part for field, part in fault.as_json().items() if field != "releases"}
    return placeholders_in(fields) | set(fault.needs)


def _narrowed(targets: Targets, fields: set[str]) -> Targets:
    def of_call(caller: str, callee: str, own: Values) -> set[str]:
        ends = {"caller": caller, "callee": callee}
        return {*own, *(f"{end}.{field}" for end, role in ends.items() for field in targets.components[role])}

    return replace(
        targets,
        services=[role for role in targets.services if fields <= targets.components[role].keys()],
        http_services=[role for role in targets.http_services if fields <= targets.components[role].keys()],
        calls={call: own for call, own in targets.calls.items() if fields <= of_call(*call, own)},
    )


def with_pods_found(fault: FaultSpec, app: App) -> FaultSpec:
    """Returns a filled-in Fault whose steps say which pods they delete."""
    # The shop's connections last a few seconds, so it needs no new pods to make new ones.
    reconnects = not app.is_shop

    def found(steps: list[Step]) -> list[Step]:
        return [_deletion(step, app) for step in steps if reconnects or not step.reconnect]

    replaced = [step.reconnect for step in fault.inject if step.reconnect and reconnects]
    own = fault.consequences
    return fault.model_copy(
        update={
            "consequences": own and own.model_copy(update={"first_aid": found(own.first_aid), "due": found(own.due)}),
            "setup": found(fault.setup),
            "inject": found(fault.inject),
            "fixes": {name: found(steps) for name, steps in fault.fixes.items()},
            "traps": {name: found(steps) for name, steps in fault.traps.items()},
            "may_change": fault.may_change + replaced,
        }
    )


def _deletion(step: Step, app: App) -> Step:
    workload = step.reconnect or (step.delete and step.delete.pods_of)
    if not workload or (step.delete and step.delete.selector):
        return step
    usual = Delete(pods_of=workload)
    selector = app.selector_of(workload)
    deletion = usual if selector == usual.pod_selector else Delete(pods_of=workload, selector=selector)
    return step.model_copy(update={"delete": deletion, "reconnect": None})
