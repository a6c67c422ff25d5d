"""Renders a Scenario's shop, and works out the placeholders and targets that it offers to Faults."""

from collections.abc import Mapping

from kubedrill import assets
from kubedrill.apps.manifest_fields import manifest_fields
from kubedrill.apps.resolved import NoiseSource, ResolvedApp, Targets, Values
from kubedrill.apps.shop.business import business_of, last_night
from kubedrill.apps.shop.cloud import Company, with_cloud
from kubedrill.apps.shop.components import (
    CALLS,
    CONNECTION_LIFETIME_S,
    DATASTORES,
    EXTRA_MEMORY_MI,
    PROVIDERS_OF,
    SERVICES,
    Component,
    Edition,
    Shop,
)
from kubedrill.apps.shop.description import describe
from kubedrill.apps.shop.goods import goods
from kubedrill.files.templates import render_objects, templates_in
from kubedrill.model.base import KubeObject
from kubedrill.model.episode import Namespaces
from kubedrill.model.images import Images
from kubedrill.model.objects import by_ref
from kubedrill.model.observers.endpoints import AWS_SHOP_PORT, PROVIDERS_PORT
from kubedrill.model.scenarios.shop import Role
from kubedrill.model.scenarios.spec import ScenarioSpec


def resolve_shop(
    scenario: ScenarioSpec, namespaces: Namespaces, images: Images, now: float, edition: Edition
) -> ResolvedApp:
    shop, night = Shop(scenario.shop, edition), last_night(scenario.seed, now)
    company = Company.drawn(scenario.seed) if shop.has_cloud else None
    facts = {
        "ns": namespaces,
        "images": images,
        "shop": shop,
        "services": [part for part in shop.all() if part.role not in DATASTORES],
        "goods": goods(scenario.seed),
        "lifetime_s": CONNECTION_LIFETIME_S,
        "extra_memory_mi": EXTRA_MEMORY_MI,
        "providers_of": PROVIDERS_OF if shop.has_business else {},
        "providers_port": PROVIDERS_PORT,
        "night": night,
        "aws_settings": company.settings(namespaces) if company else {},
    }
    app = describe(scenario, edition)
    objects = render_objects(assets.SHOP, "manifests", **facts)
    tables = templates_in(assets.SHOP).get_template("business/schema.sql" if shop.has_business else "schema.sql")
    app = app.model_copy(update={"database": app.postgres.model_copy(update={"tables_sql": tables.render(facts)})})
    if shop.has_business:
        objects += render_objects(assets.SHOP, "business/manifests", **facts)
        app = app.model_copy(update={"business": business_of(shop, scenario.seed, night, facts)})
    if company:
        objects += render_objects(assets.SHOP, "cloud/manifests", company=company, aws_port=AWS_SHOP_PORT, **facts)
        app = with_cloud(app, company, facts)
    targets = _targets(shop, by_ref(objects), images)
    values: Values = {
        "shop.namespace": namespaces.shop,
        "shop.monitoring": namespaces.observers,
        "shop.image": images.shop,
        "shop.nextImage": images.shop_next,
        "shop.repository": images.shop.rpartition(":")[0],
        "shop.database": shop.spec.database,
        "shop.quota": shop.spec.quota,
        "shop.quotaMi": shop.quota_mi,
        "shop.quotaPods": shop.quota_pods,
        "shop.defaultMi": 128,
        "shop.claims": "2",
        "shop.nightly": f"{night.minute} {night.hour} * * *",
    }
    values |= company.values if company else {}
    noise = ["noise.yaml", *(["cloud/noise.yaml"] if company else [])]
    for role, fields in targets.components.items():
        values |= {f"shop.{role}.{field}": value for field, value in fields.items()}
    return ResolvedApp(
        app=app.model_copy(update={"objects": objects}),
        values=values,
        targets=targets,
        renames={str(usual): name for usual, name in shop.spec.objects.items()},
        noise=[NoiseSource(assets.SHOP / file, targets) for file in noise],
        history=NoiseSource(assets.SHOP / "history.yaml", targets),
    )


def _targets(shop: Shop, objects: Mapping[str, KubeObject], images: Images) -> Targets:
    return Targets(
        components={
            part.role: _component_fields(part, objects, images) | _datastore_fields(shop, part) for part in shop.all()
        },
        services=list(SERVICES),
        http_services=[role for role in SERVICES if role != "worker"],
        calls={
            (caller, callee): _call_fields(shop, caller, callee, objects)
            for caller in SERVICES
            for callee in CALLS[caller]
            if callee in SERVICES
        },
    )


def _component_fields(part: Component, objects: Mapping[str, KubeObject], images: Images) -> Values:
    settings = objects[f"ConfigMap/{part.config}"]["data"]
    return {
        "role": part.role,
        "name": part.name,
        "service": part.name,
        "workload": part.workload,
        "port": part.port,
        "targetPort": part.port,
        "selector": {"app": part.name},
        "label": part.name,
        "nextImage": images.shop_next,
        **manifest_fields(objects[part.workload], objects.get(f"Service/{part.name}")),
        "replicas": part.replicas,
        "memoryMi": part.memory_mi,
        "cpuM": part.cpu_m,
        "config": part.config,
        "settings": settings,
        **{f"settings.{key}": text for key, text in settings.items()},
        "ingressPolicy": part.ingress_policy,
        "egressPolicy": part.egress_policy,
        "claim": part.claim,
    }


def _datastore_fields(shop: Shop, part: Component) -> Values:
    if part.role == "postgres":
        clients = [shop["pgbouncer"], *(one for one in shop.callers("pgbouncer") if one.role != "backoffice")]
        login: Values = {"appRole": "app", "appSecret": shop.spec.named("db-app"), "hasFewConnections": True}
        workloads: Values = {"client": clients[0].workload, "clients": [one.workload for one in clients]}
        return login | workloads | {"busyTable": "reservations"}
    if part.role == "valkey":
        room: Values = {"maxMemoryMi": part.memory_mi // 2, "hasNoPassword": True}
        return room | {"cli": "valkey-cli", "client": shop["cart"].workload}
    return {}


def _call_fields(shop: Shop, caller: Role, callee: Role, objects: Mapping[str, KubeObject]) -> Values:
    setting = f"{callee.upper()}_URL"
    return {
        # The first rule of an ingress policy admits the monitoring, and one rule for each caller follows.
        "rule": 1 + shop.callers(callee).index(shop[caller]),
        "egressRule": CALLS[caller].index(callee),
        "setting": setting,
        "address": objects[f"ConfigMap/{shop[caller].config}"]["data"][setting],
        "beforeHost": "http://",
        "afterHost": f":{shop[callee].port}",
    }
