"""Renders the templates in manifests/ into Kubernetes objects."""

from collections import defaultdict
from collections.abc import Mapping

from kubedrill import assets
from kubedrill.files.templates import render_objects, templates_in
from kubedrill.model.base import KubeObject
from kubedrill.model.plan import Plan
from kubedrill.model.scenarios.shop import CONNECTION_LIFETIME_S, EXTRA_MEMORY_MI, SERVICES, goods
from kubedrill.planning.paging_alert import paging_rule_of

_MANIFESTS = assets.ROOT / "manifests"


def render_text(template: str, **values: object) -> str:
    return templates_in(_MANIFESTS).get_template(template).render(values)


def render(folder: str, **values: object) -> list[KubeObject]:
    """Returns the objects of a folder of manifests/."""
    return render_objects(_MANIFESTS, folder, **values)


def render_for(plan: Plan, folder: str, **values: object) -> list[KubeObject]:
    return render(
        folder,
        plan=plan,
        ns=plan.namespaces,
        images=plan.images,
        page=paging_rule_of(plan.scenario),
        **values,
    )


def shop_objects(plan: Plan, passwords: Mapping[str, str]) -> list[KubeObject]:
    return render_objects(
        assets.SHOP,
        "manifests",
        ns=plan.namespaces,
        images=plan.images,
        shop=plan.scenario.shop,
        goods=goods(plan.scenario.seed),
        services=[plan.scenario.shop[role] for role in SERVICES],
        passwords=defaultdict(str, passwords),
        lifetime_s=CONNECTION_LIFETIME_S,
        extra_memory_mi=EXTRA_MEMORY_MI,
    )
