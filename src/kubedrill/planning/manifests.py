"""Renders the templates in manifests/ into Kubernetes objects."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

import jinja2
import yaml

from kubedrill import assets
from kubedrill.model.base import KubeObject
from kubedrill.model.plan import Plan
from kubedrill.model.shop import CONNECTION_LIFETIME_S, EXTRA_MEMORY_MI, SERVICES, goods
from kubedrill.planning.paging_alert import paging_rule_of


@cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(assets.ROOT / "manifests"),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render_text(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)


def render(folder: str, **values: object) -> list[KubeObject]:
    """The objects of every YAML file in a folder of manifests/, in the order of the files' names."""
    files = sorted((assets.ROOT / "manifests" / folder).glob("*.yaml"))
    texts = [render_text(f"{folder}/{file.name}", **values) for file in files]
    return [obj for text in texts for obj in yaml.load_all(text, yaml.CSafeLoader) if obj]


def render_for(plan: Plan, folder: str, **values: object) -> list[KubeObject]:
    return render(
        folder,
        plan=plan,
        ns=plan.namespaces,
        images=plan.images,
        shop=plan.scenario.shop,
        page=paging_rule_of(plan.scenario),
        goods=goods(plan.scenario.seed),
        **values,
    )


def shop_objects(plan: Plan, passwords: Mapping[str, str]) -> list[KubeObject]:
    return render_for(
        plan,
        "shop",
        services=[plan.scenario.shop[role] for role in SERVICES],
        passwords=defaultdict(str, passwords),
        lifetime_s=CONNECTION_LIFETIME_S,
        extra_memory_mi=EXTRA_MEMORY_MI,
    )
