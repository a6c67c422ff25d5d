"""Fills in ${name}. Placeholders are substituted, never evaluated."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import JsonValue, ValidationError

from kubedrill.apps.resolved import Values
from kubedrill.model.base import Spec
from kubedrill.model.problems import Problem, ProblemsError, Where, problems_in, suggestion

S = TypeVar("S", bound=Spec)

MAX_FILLED_CHARS = 1024 * 1024

_MAX_PROBLEMS = 20
_PLACEHOLDER = re.compile(r"(\$?)\$\{([^{}]*)\}")
# The items of these lists are always strings, and YAML has no way to ask for a placeholder's value as a string.
_TEXT_LISTS = ("command", "args", "evidence")
_AS_WRITTEN = ("parameters", "releases")


def fill(spec: S, values: Values) -> S:
    """Returns a copy of the spec with its placeholders filled in, or raises ProblemsError."""
    data = spec.as_json()
    kept = {field: data.pop(field) for field in _AS_WRITTEN if field in data}
    try:
        return spec.model_validate(kept | substitute(data, values))
    except ValidationError as error:
        problems = [Problem(p.where, f"with its values filled in, {p.message}") for p in problems_in(error)]
        raise ProblemsError(problems) from None


def renamed(spec: S, names: Mapping[str, str]) -> S:
    """Returns a copy of the spec with each usual name of an object replaced by the name that `names` gives it."""
    if not names:
        return spec
    usual = re.compile(rf"(?<![\w-])({'|'.join(names)})(?![\w-])")

    def walk(node: Any) -> Any:
        if isinstance(node, dict):
            return {key: walk(value) for key, value in node.items()}
        if isinstance(node, list):
            return [walk(item) for item in node]
        return usual.sub(lambda found: names[found[0]], node) if isinstance(node, str) else node

    # Releases are left unchanged, because an image's tag is derived from their text.
    return spec.model_validate(
        {field: part if field == "releases" else walk(part) for field, part in spec.as_json().items()}
    )


def substitute(data: dict[str, Any], values: Values) -> dict[str, Any]:
    """Fills in the placeholders in JSON data.

    A string that is a single placeholder takes the type of its value, and in a list a list gives its items.
    $${name} stands for the literal ${name}.
    """
    problems: list[Problem] = []
    room = MAX_FILLED_CHARS

    def look_up(name: str, where: Where) -> JsonValue:
        nonlocal room
        if name not in values and len(problems) < _MAX_PROBLEMS:
            hint = suggestion(name, values) or f"; for the text itself, write $${{{name}}}"
            problems.append(Problem(where, f"${{{name}}} has no value{hint}"))
        room -= len(str(values.get(name)))
        if room < 0:
            raise ProblemsError([Problem(where, f"its values are past the limit of {MAX_FILLED_CHARS} characters")])
        return values.get(name)

    def text(template: str, where: Where) -> str:
        return _PLACEHOLDER.sub(lambda m: m[0][1:] if m[1] else str(look_up(m[2], where)), template)

    def walk(node: Any, where: Where, *, textual: bool) -> Any:
        if isinstance(node, dict):
            return {
                text(key, (*where, key)): walk(value, (*where, key), textual=key in _TEXT_LISTS)
                for key, value in node.items()
            }
        if isinstance(node, list):
            filled = [walk(item, (*where, index), textual=textual) for index, item in enumerate(node)]
            groups = (
                new if isinstance(new, list) and isinstance(old, str) else [new]
                for old, new in zip(node, filled, strict=True)
            )
            return [item for group in groups for item in group]
        if not isinstance(node, str):
            return node
        whole = _PLACEHOLDER.fullmatch(node)
        if not whole or whole[1]:
            return text(node, where)
        value = look_up(whole[2], where)
        return str(value) if textual and not isinstance(value, list) else value

    filled: dict[str, Any] = walk(data, (), textual=False)
    if problems:
        raise ProblemsError(problems)
    return filled
