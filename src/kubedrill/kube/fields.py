"""Lists the fields that each kind of object has, according to the Kubernetes client's models."""

import re
from collections.abc import Iterator
from functools import cache

from kubedrill.model.objects import SHOP_KINDS


@cache
def pointers_of(kind: str) -> list[str]:
    """Lists the JSON pointer of every value. Each list has only its item 0, and `*` stands for the key of a map."""
    version = SHOP_KINDS[kind].api_version.rpartition("/")[2]
    return list(_pointers(f"{version.upper()}{kind}", ""))


def _pointers(type_: str, pointer: str) -> Iterator[str]:
    # The client takes half a second to import, and most commands never need it.
    from kubernetes import client

    if item := re.fullmatch(r"List\[(.+)]", type_):
        yield from _pointers(item[1], f"{pointer}/0")
    elif type_.startswith("Dict["):
        yield f"{pointer}/*"
    elif model := getattr(client, type_, None):
        for name, field_type in model.openapi_types.items():
            yield from _pointers(field_type, f"{pointer}/{model.attribute_map[name]}")
    else:
        yield pointer
