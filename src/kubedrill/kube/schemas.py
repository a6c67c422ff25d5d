"""Finds the fields and values that the API server would refuse or drop, going by the Kubernetes client's models."""

import re
from collections.abc import Iterator

from kubedrill.model.base import KubeObject
from kubedrill.model.problems import Problem, Where, suggestion

_QUANTITY = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d+)?")
# The models type a quantity as a plain string, so it is recognised by the field that holds it.
_QUANTITY_MAPS = (
    "limits", "requests", "hard", "overhead", "max", "min", "default", "defaultRequest", "maxLimitRequestRatio",
)  # fmt: skip
_QUANTITY_FIELDS = ("sizeLimit", "divisor", "averageValue")
_SCALARS = {
    "str": (str, "a text; put it in quotes"),
    "bytes": (str, "a text in base64"),
    "int": (int, "a whole number"),
    "bool": (bool, "true or false"),
}


def schema_problems(obj: KubeObject) -> Iterator[Problem]:
    """Checks an object of one of the shop's kinds. It knows the names and types of fields, and not their rules."""
    return _problems(obj, f"{obj['apiVersion'].rpartition('/')[2].upper()}{obj['kind']}", ())


def _problems(value: object, type_: str, where: Where) -> Iterator[Problem]:
    if value is None:
        return
    if type_ == "str" and _is_quantity(where):
        if not _QUANTITY.fullmatch(str(value).strip()):
            yield Problem(where, f"{value!r} is not a quantity, such as 64Mi or 250m")
    elif type_ in _SCALARS:
        expected, words = _SCALARS[type_]
        if type(value) is not expected and not (expected is int and isinstance(value, float) and value.is_integer()):
            yield Problem(where, f"must be {words}")
    elif item := re.fullmatch(r"List\[(.+)]", type_):
        if isinstance(value, list):
            for index, one in enumerate(value):
                yield from _problems(one, item[1], (*where, index))
        else:
            yield Problem(where, "must be a list")
    elif type_.startswith(("Dict[", "V1", "V2", "Rbac")):
        if isinstance(value, dict):
            yield from _problems_of_fields(value, type_, where)
        else:
            yield Problem(where, "must be a mapping")


def _problems_of_fields(mapping: dict[str, object], type_: str, where: Where) -> Iterator[Problem]:
    # The client takes half a second to import, and most commands never need it.
    from kubernetes import client

    if item := re.fullmatch(r"Dict\[str, (.+)]", type_):
        types = dict.fromkeys(mapping, item[1])
    else:
        model = getattr(client, type_)
        types = {model.attribute_map[name]: field_type for name, field_type in model.openapi_types.items()}
    for field, value in mapping.items():
        if field in types:
            yield from _problems(value, types[field], (*where, field))
        else:
            yield Problem((*where, field), f"there is no such field{suggestion(str(field), types)}")


def _is_quantity(where: Where) -> bool:
    is_free_form = where[-2:-1] in (("data",), ("stringData",), ("labels",), ("annotations",))
    return len(where) > 1 and not is_free_form and (where[-2] in _QUANTITY_MAPS or where[-1] in _QUANTITY_FIELDS)
