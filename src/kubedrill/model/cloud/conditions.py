"""Evaluates the Condition block of a policy's statement, and the wildcards and variables of a policy."""

import ipaddress
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from typing import Any

Context = Mapping[str, Sequence[str]]
"""The values of a request's condition keys. IAM ignores the case of a key, so they are in lower case."""

_ORDERS = {
    "Equals": operator.eq,
    "LessThan": operator.lt,
    "LessThanEquals": operator.le,
    "GreaterThan": operator.gt,
    "GreaterThanEquals": operator.ge,
}


def listed(value: object) -> list[Any]:
    """Returns a policy's element as a list, since most may be either one value or several."""
    return value if isinstance(value, list) else [] if value is None else [value]


def is_like(text: str, pattern: str) -> bool:
    # IAM knows only * and ?.
    return fnmatchcase(text, pattern.replace("[", "[[]"))


def filled(pattern: object, context: Context) -> str:
    """Fills in variables such as ${aws:username}. One that has no value is left, and so matches nothing."""
    text = str(pattern).lower() if isinstance(pattern, bool) else str(pattern)
    return re.sub(r"\$\{([^}]+)\}", lambda found: next(iter(context.get(found[1].lower(), [])), found[0]), text)


def holds(condition: object, context: Context, *, if_unknown: bool | None = None) -> bool:
    """Returns whether every test of a Condition passes. `if_unknown` decides those whose key the context lacks."""
    if not isinstance(condition, dict) or not all(isinstance(tests, dict) for tests in condition.values()):
        return condition is None
    return all(
        _passes(name, context.get(key.lower(), []), [filled(one, context) for one in listed(wanted)])
        if if_unknown is None or key.lower() in context
        else if_unknown
        for name, tests in condition.items()
        for key, wanted in tests.items()
    )


def _passes(name: str, given: Sequence[str], wanted: Sequence[str]) -> bool:
    quantifier, _, name = name.rpartition(":")
    if name == "Null":
        return str(not given).lower() in wanted
    negated, plain = "Not" in name, name.removesuffix("IfExists").replace("Not", "")
    if not given and quantifier != "ForAnyValue":
        return negated or name.endswith("IfExists") or quantifier == "ForAllValues"
    try:
        fits = [any(_comparison(plain)(value, one) for one in wanted) is not negated for value in given]
    except ValueError:
        return False
    return all(fits) if quantifier == "ForAllValues" or (negated and not quantifier) else any(fits)


def _comparison(name: str) -> Callable[[str, str], bool]:
    if name in ("StringLike", "ArnLike", "ArnEquals"):
        return is_like
    if name in ("StringEqualsIgnoreCase", "Bool"):
        return lambda value, wanted: value.lower() == wanted.lower()
    if name == "IpAddress":
        return lambda value, wanted: ipaddress.ip_address(value) in ipaddress.ip_network(wanted, strict=False)
    for family, read in (("Numeric", float), ("Date", _time)):
        if name.startswith(family) and (order := _ORDERS.get(name.removeprefix(family))):
            return lambda value, wanted: bool(order(read(value), read(wanted)))
    return lambda value, wanted: name in ("StringEquals", "BinaryEquals") and value == wanted


def _time(text: str) -> float:
    if text.isdecimal():
        return float(text)
    at = datetime.fromisoformat(text)
    return at.replace(tzinfo=at.tzinfo or UTC).timestamp()
