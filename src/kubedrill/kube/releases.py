"""Records in a ConfigMap which releases of the shop have been built, and which images of Apps have been mirrored.

The CLI builds them, and the operator refuses a Fault or an App whose image is missing.
"""

import json
from collections.abc import Iterable, Mapping

from kubedrill.kube.api import OUR_NAMESPACE, Api
from kubedrill.model.objects import SHOP_KINDS

_CONFIG_MAP = SHOP_KINDS["ConfigMap"], "releases"


def built(api: Api) -> set[str]:
    return set((api.get(*_CONFIG_MAP, OUR_NAMESPACE) or {}).get("data", {}))


def add(api: Api, tags: Iterable[str]) -> None:
    api.merge(*_CONFIG_MAP, {"data": dict.fromkeys(tags, "built")}, OUR_NAMESPACE)


def mirrored(api: Api, app: str) -> dict[str, str]:
    """Returns the cluster's name for each of an App's images."""
    names: dict[str, str] = json.loads(
        (api.get(*_CONFIG_MAP, OUR_NAMESPACE) or {}).get("data", {}).get(f"app.{app}", "{}")
    )
    return names


def set_mirrored(api: Api, app: str, names: Mapping[str, str]) -> None:
    api.merge(*_CONFIG_MAP, {"data": {f"app.{app}": json.dumps(names)}}, OUR_NAMESPACE)
