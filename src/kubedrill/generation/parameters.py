"""Picks a value for each parameter and fills it in. Placeholders are substituted, never evaluated."""

import difflib
import random
import re
from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import JsonValue, ValidationError

from kubedrill.errors import InputError
from kubedrill.model.base import KubeObject, Spec
from kubedrill.model.fault import Parameter
from kubedrill.model.files import describe
from kubedrill.model.plan import Plan
from kubedrill.model.shop import CALLS, ROLES, SERVICES, Role

S = TypeVar("S", bound=Spec)
Values = dict[str, JsonValue]

_PLACEHOLDER = re.compile(r"(\$?)\$\{([^{}]*)\}")


def shop_values(plan: Plan, objects: Mapping[str, KubeObject]) -> Values:
    """What every step may use, as ${shop.quota} or ${shop.postgres.port}."""
    shop = plan.scenario.shop
    values: Values = {
        "shop.namespace": plan.namespaces.shop,
        "shop.image": plan.images.shop,
        "shop.nextImage": plan.images.shop_next,
        "shop.repository": plan.images.shop.rpartition(":")[0],
        "shop.database": shop.database,
        "shop.quota": shop.quota,
        "shop.quotaMi": shop.quota_mi,
    }
    for part in shop.all():
        fields: Values = {
            "name": part.name,
            "service": part.name,
            "workload": part.workload,
            "port": part.port,
            "config": part.config,
            "settings": objects[f"ConfigMap/{part.config}"]["data"],
            "ingressPolicy": part.ingress_policy,
            "egressPolicy": part.egress_policy,
        }
        values |= {f"shop.{part.role}.{field}": value for field, value in fields.items()}
    return values


def draw(
    parameters: Mapping[str, Parameter], given: Mapping[str, int | str], shop: Values, chance: random.Random
) -> Values:
    """The shop's values, and one for each parameter."""
    if unknown := sorted(given.keys() - parameters.keys()):
        raise InputError(f"there is no parameter {unknown[0]!r}{suggestion(unknown[0], parameters)}")
    values = dict(shop)
    # Sorted, because the API server does not keep the order of a map.
    for name, parameter in sorted(parameters.items()):
        values |= _draw_one(name, parameter, given.get(name), shop, chance)
    return values


def _draw_one(name: str, parameter: Parameter, given: int | str | None, shop: Values, chance: random.Random) -> Values:
    def pick(options: list[str]) -> str:
        if not options:
            raise InputError(f"nothing in the shop fits the parameter {name}")
        drawn = chance.choice(options)
        if given is not None and str(given) not in options:
            raise InputError(f"{name} is {given!r}, but must be one of {', '.join(options)}")
        return drawn if given is None else str(given)

    if parameter.range:
        low, high = parameter.range
        number = chance.randint(low, high)
        if given is not None and not (isinstance(given, int) and low <= given <= high):
            raise InputError(f"{name} is {given!r}, but must be a whole number from {low} to {high}")
        return {name: number if given is None else given}
    if parameter.hex_digits:
        digits = "".join(chance.choices("0123456789abcdef", k=parameter.hex_digits))
        return {name: digits if given is None else str(given)}
    if parameter.choices:
        return {name: pick(parameter.choices)}

    services: dict[str, Role] = {role: role for role in SERVICES if role in (parameter.among or SERVICES)}
    if parameter.role == "call":
        calls = {f"{a}>{b}": (a, b) for a in SERVICES for b in CALLS[a] if b in services}
        caller, callee = calls[pick(list(calls))]
        # The first rule of an ingress policy admits the monitoring; one for each caller follows.
        rule: Values = {f"{name}.rule": 1 + [role for role in ROLES if callee in CALLS[role]].index(caller)}
        return rule | _alias(f"{name}.caller", caller, shop) | _alias(f"{name}.callee", callee, shop)
    if parameter.role == "httpService":
        services.pop("worker", None)
    return _alias(name, services[pick(list(services))], shop)


def _alias(name: str, role: Role, shop: Values) -> Values:
    prefix = f"shop.{role}."
    return {f"{name}.{key.removeprefix(prefix)}": v for key, v in shop.items() if key.startswith(prefix)}


def fill(spec: S, values: Values) -> S:
    """A text that is one placeholder takes the value's type. $${name} stands for the text ${name}."""

    def look_up(name: str) -> JsonValue:
        if name not in values:
            raise InputError(f"${{{name}}} has no value{suggestion(name, values)}")
        return values[name]

    def text(template: str) -> str:
        return _PLACEHOLDER.sub(lambda m: m[0][1:] if m[1] else str(look_up(m[2])), template)

    def walk(node: Any, *, textual: bool) -> Any:
        if isinstance(node, dict):
            return {text(key): walk(value, textual=key in _TEXT_LISTS) for key, value in node.items()}
        if isinstance(node, list):
            return [walk(item, textual=textual) for item in node]
        if not isinstance(node, str):
            return node
        whole = _PLACEHOLDER.fullmatch(node)
        return look_up(whole[2]) if whole and not whole[1] and not textual else text(node)

    try:
        return spec.model_validate(walk(spec.as_json(), textual=False))
    except ValidationError as error:
        raise InputError(f"with its values filled in, {'; '.join(describe(error))}") from None


# A number is never right in these, and YAML has no other way to write "this placeholder, as text".
_TEXT_LISTS = ("command", "args", "evidence")


def suggestion(word: str, known: Mapping[str, object]) -> str:
    close = difflib.get_close_matches(word, known, n=1)
    return f"; did you mean {close[0]!r}?" if close else ""
