"""Renders the testbed's own manifests: the operator, and each episode's namespaces, observers and workbench."""

from kubedrill import assets
from kubedrill.files.templates import render_objects, templates_in
from kubedrill.model.base import KubeObject
from kubedrill.model.plan import Plan
from kubedrill.planning.paging_alert import paging_rule_of

_MANIFESTS = assets.ROOT / "manifests"


def render_text(template: str, **values: object) -> str:
    return templates_in(_MANIFESTS).get_template(template).render(values)


def render(folder: str, **values: object) -> list[KubeObject]:
    """Returns the objects of a folder of manifests/."""
    return render_objects(_MANIFESTS, folder, **values)


def render_for(plan: Plan, folder: str, **values: object) -> list[KubeObject]:
    """Returns the objects of a folder of manifests/ for one episode."""
    return render(folder, plan=plan, ns=plan.namespaces, images=plan.images, page=paging_rule_of(plan), **values)
