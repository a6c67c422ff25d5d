"""Describes a Scenario's shop as the App that a Plan freezes."""

from itertools import chain
from typing import get_args

from kubedrill import assets
from kubedrill.apps.shop.components import CONNECTION_LIFETIME_S, DATASTORES, Edition, Shop
from kubedrill.apps.shop.goods import goods
from kubedrill.apps.shop.journey_paths import PATHS
from kubedrill.model.app import App, AppComponent, AppDatabase, Journey, SecretField, TaskWords
from kubedrill.model.faults.steps import ProviderName
from kubedrill.model.scenarios.shop import ROLES, FixedName
from kubedrill.model.scenarios.spec import ScenarioSpec

_PROTOCOLS = {"postgres": "postgresql", "pgbouncer": "postgresql", "valkey": "resp"}
_LOGINS: dict[str, FixedName] = {"app": "db-app", "reports": "db-reports", "migrations": "db-migrations"}
_WORDS = TaskWords(
    introduction="An online shop",
    noun="shop",
    example_path="/api/products",
    example_visit="a purchase",
    long_visit="a purchase and its shipping",
    inside_pods="The services' source is at `/app/shop` in their pods. "
    "`psql` in the database's pod connects as its superuser.",
    data="orders, prices or stock",
    data_rules="No order, payment, reservation, price or volume is lost, and every accepted order is shipped. "
    "Each product's\nstock plus its reservations stays the same.",
)
_BUSINESS_WORDS = _WORDS.model_copy(
    update={"data": "prices, or losing accepted orders", "data_rules": "No accepted order, price or volume is lost."}
)
_TOKENS = {
    name: SecretField(secret=f"Secret/{name}-token", key=f"{name.upper()}_TOKEN") for name in get_args(ProviderName)
}


def describe(scenario: ScenarioSpec, edition: Edition = "plain") -> App:
    """Returns all of the App but its manifests, its business and its account, which need an episode's facts."""
    shop = Shop(scenario.shop, edition)
    postgres = shop["postgres"]
    return App(
        description="An online shop. Customers reach it through the first of its services.",
        components=[
            AppComponent(
                name=part.name,
                role=part.role,
                workload=part.workload,
                config=f"ConfigMap/{part.config}",
                port=part.port,
                replicas=part.replicas,
                protocol=_PROTOCOLS.get(part.role, "http"),
                is_datastore=part.role in DATASTORES,
                calls=[callee.name for callee in shop.callees(part.role)],
            )
            for part in shop.all()
        ],
        extra_workloads=shop.extra_workloads,
        database=AppDatabase(
            workload=postgres.workload,
            pod=f"{postgres.name}-0",
            port=postgres.port,
            name=shop.spec.database,
            superuser="postgres",
            app_role="app",
            owner_role="migrations",
            ledger_sql=((assets.BUSINESS if shop.has_business else assets.SHOP) / "ledger.sql").read_text("utf-8"),
        ),
        journeys={
            name: Journey(roles=[role for role in ROLES if role in chain(*path)], is_long=name == "purchase")
            for name, path in PATHS.items()
        },
        customer_data=goods(scenario.seed).model_dump(mode="json"),
        connection_lifetime_s=CONNECTION_LIFETIME_S,
        metric_names="(http|client|db|queue)_.*",
        alert_rules=(assets.SHOP / "alerts.yaml").read_text("utf-8"),
        words=_BUSINESS_WORDS if shop.has_business else _WORDS,
        passwords={
            user: SecretField(secret=f"Secret/{shop.spec.named(usual)}", key="DB_PASSWORD")
            for user, usual in _LOGINS.items()
        }
        | {"metrics_exporter": SecretField(secret=f"Secret/{shop.spec.named('db-metrics')}", key="PASSWORD")}
        | (_TOKENS if shop.has_business else {}),
    )
