"""Records in a ConfigMap which releases of the shop have been built.

The CLI builds them, and the operator refuses a Fault whose release is missing.
"""

from collections.abc import Iterable

from kubedrill.kube.api import OUR_NAMESPACE, Api
from kubedrill.model.objects import SHOP_KINDS

_CONFIG_MAP = SHOP_KINDS["ConfigMap"], "releases"


def built(api: Api) -> set[str]:
    return set((api.get(*_CONFIG_MAP, OUR_NAMESPACE) or {}).get("data", {}))


def add(api: Api, tags: Iterable[str]) -> None:
    api.merge(*_CONFIG_MAP, {"data": dict.fromkeys(tags, "built")}, OUR_NAMESPACE)
