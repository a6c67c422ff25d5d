"""Picks a value for each parameter."""

import random
from collections.abc import Mapping

from kubedrill.model.base import KubeObject
from kubedrill.model.faults.spec import FaultSpec, Parameter
from kubedrill.model.plan import Plan
from kubedrill.model.problems import Problem, ProblemsError, suggestion
from kubedrill.model.scenarios.shop import CALLS, ROLES, SERVICES, Role
from kubedrill.planning.placeholders import Values, substitute


def shop_values(plan: Plan, objects: Mapping[str, KubeObject], node: str) -> Values:
    """What every step may use, as ${shop.quota} or ${shop.postgres.port}."""
    shop = plan.scenario.shop
    values: Values = {
        "cluster.node": node,
        "shop.namespace": plan.namespaces.shop,
        "shop.monitoring": plan.namespaces.observers,
        "shop.image": plan.images.shop,
        "shop.nextImage": plan.images.shop_next,
        "shop.repository": plan.images.shop.rpartition(":")[0],
        "shop.database": shop.database,
        "shop.quota": shop.quota,
        "shop.quotaMi": shop.quota_mi,
        "shop.quotaPods": shop.quota_pods,
    }
    for part in shop.all():
        settings = objects[f"ConfigMap/{part.config}"]["data"]
        fields: Values = {
            "role": part.role,
            "name": part.name,
            "service": part.name,
            "workload": part.workload,
            "port": part.port,
            "replicas": part.replicas,
            "memoryMi": part.memory_mi,
            "cpuM": part.cpu_m,
            "config": part.config,
            "settings": settings,
            **{f"settings.{key}": text for key, text in settings.items()},
            "ingressPolicy": part.ingress_policy,
            "egressPolicy": part.egress_policy,
        }
        values |= {f"shop.{part.role}.{field}": value for field, value in fields.items()}
    return values


def release_values(plan: Plan, fault: FaultSpec) -> Values:
    return {f"release.{name}": plan.images.release(edits) for name, edits in fault.releases.items()}


def options_of(parameter: Parameter) -> list[str]:
    """All that a role, choices or cases can be, as a Scenario gives it."""
    if parameter.role is None:
        # Sorted, because the API server does not keep the order of a map.
        return parameter.choices or sorted(parameter.cases or {})
    services = [role for role in SERVICES if role in (parameter.among or SERVICES)]
    if parameter.role == "call":
        return [f"{caller}>{callee}" for caller in SERVICES for callee in CALLS[caller] if callee in services]
    return [role for role in services if role != "worker" or parameter.role == "service"]


def draw(
    parameters: Mapping[str, Parameter], given: Mapping[str, int | str], known: Values, rng: random.Random
) -> Values:
    """The known values, and those of each parameter. A problem is placed under the parameter's name."""
    unknown = sorted(given.keys() - parameters.keys())
    problems = [Problem((name,), f"there is no parameter {name!r}{suggestion(name, parameters)}") for name in unknown]
    values = dict(known)
    # Cases come last, since they may use the others.
    for name in sorted(parameters, key=lambda name: (parameters[name].cases is not None, name)):
        try:
            values |= _draw_one(name, parameters[name], given.get(name), values, rng)
        except ProblemsError as error:
            problems += [problem.under(name) for problem in error.problems]
    if problems:
        raise ProblemsError(problems)
    return values


def draw_plain(parameters: Mapping[str, Parameter], rng: random.Random) -> dict[str, int | str]:
    """For the parameters that pick neither a target nor a case, the values as a Scenario gives them."""
    plain = {name: parameter for name, parameter in parameters.items() if not (parameter.role or parameter.cases)}
    return {name: v if isinstance(v, int) else str(v) for name, v in draw(plain, {}, {}, rng).items()}


def _refusal(message: str, *where: str) -> ProblemsError:
    return ProblemsError([Problem(where, message)])


def _draw_one(name: str, parameter: Parameter, given: int | str | None, known: Values, rng: random.Random) -> Values:
    if name in ("shop", "cluster", "release"):
        raise _refusal("this name is taken by kubedrill's own placeholders")
    # Each draws even when it is given, so that giving one value leaves the others as they were.
    if parameter.range:
        low, high = parameter.range
        number = rng.randint(low, high)
        if given is not None and not (isinstance(given, int) and low <= given <= high):
            raise _refusal(f"is {given!r}, but must be a whole number from {low} to {high}")
        return {name: number if given is None else given}
    if parameter.hex_digits:
        digits = "".join(rng.choices("0123456789abcdef", k=parameter.hex_digits))
        return {name: digits if given is None else str(given)}

    if not (options := options_of(parameter)):
        raise _refusal("nothing in the shop fits it")
    drawn = rng.choice(options)
    picked = drawn if given is None else str(given)
    if picked not in options:
        raise _refusal(f"is {given!r}, but must be one of {', '.join(options)}")
    if parameter.cases:
        return {name: picked} | _case(name, picked, parameter.cases[picked], known)
    if parameter.role == "call":
        return _call(name, picked, known)
    return _alias(name, picked, known) if parameter.role else {name: picked}


def _case(name: str, case: str, fields: Values, known: Values) -> Values:
    role = fields.get("role")
    if role is not None and role not in ROLES:
        raise _refusal(f"must be one of {', '.join(ROLES)}", "cases", case, "role")
    values = _alias(name, str(role), known) if role else {}
    try:
        filled = substitute(fields, known | values)
    except ProblemsError as error:
        raise ProblemsError([problem.under("cases", case) for problem in error.problems]) from None
    return values | {f"{name}.{field}": value for field, value in filled.items()}


def _call(name: str, call: str, known: Values) -> Values:
    by_name: dict[str, Role] = {role: role for role in ROLES}
    caller, callee = (by_name[role] for role in call.split(">"))
    places: Values = {
        # The first rule of an ingress policy admits the monitoring; one for each caller follows.
        f"{name}.rule": 1 + [role for role in ROLES if callee in CALLS[role]].index(caller),
        f"{name}.egressRule": CALLS[caller].index(callee),
        f"{name}.setting": f"{callee.upper()}_URL",
    }
    return places | _alias(f"{name}.caller", caller, known) | _alias(f"{name}.callee", callee, known)


def _alias(name: str, role: str, known: Values) -> Values:
    prefix = f"shop.{role}."
    return {f"{name}.{key.removeprefix(prefix)}": v for key, v in known.items() if key.startswith(prefix)}
