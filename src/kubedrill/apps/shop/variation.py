"""Varies the shop between tasks, so that an agent cannot find a Fault by comparing with the usual shop."""

import random
from collections.abc import Collection
from typing import get_args

from kubedrill.apps.shop.components import DATASTORES, SERVICES, Shop
from kubedrill.model.scenarios.shop import ROLES, ComponentSpec, Extra, FixedName, Role, ShopSpec, Suffixes, Trait

# No name here may be one that a shipped Fault or the noise gives to something that it adds.
_NAMES: dict[Role | Extra, tuple[str, ...]] = {
    "frontend": ("frontend", "storefront", "web", "edge", "portal", "webshop", "front-door"),
    "catalogue": ("catalogue", "products", "listings", "assortment", "merchandise", "items", "range"),
    "cart": ("cart", "basket", "trolley", "bag", "selection", "tote"),
    "checkout": ("checkout", "till", "purchase", "cashier", "counter", "buy-flow"),
    "payment": ("payment", "billing", "charges", "pay", "tender", "settlement"),
    "inventory": ("inventory", "stock", "warehouse", "availability", "stockroom", "supply"),
    "shipping": ("shipping", "delivery", "postage", "carriers", "freight", "parcels"),
    "orders": ("orders", "order-book", "sales", "bookings", "order-desk", "purchases"),
    "worker": ("worker", "fulfilment", "dispatcher", "packer", "shipper", "consumer"),
    "postgres": ("postgres", "main-db", "pg", "primary", "sqldb", "datastore"),
    "pgbouncer": ("pgbouncer", "pooler", "db-proxy", "pg-pool", "sql-gateway"),
    "valkey": ("valkey", "kv", "cache", "keystore", "memstore"),
    "status-page": ("status-page", "uptime", "heartbeat", "pinger"),
    "media": ("media", "assets", "static-files", "images"),
    "backup": ("backup", "order-archive", "cold-copy"),
    "admin": ("admin", "toolbox", "console", "debug-shell"),
}
_STYLES = ("{}", "{}", "{}-svc", "{}-api", "{}-service", "{}-app", "shop-{}", "prod-{}")
_DATABASES = ("shop", "store", "retail", "commerce", "main", "goods")
_SUFFIXES = {
    "config": ("config", "env", "conf", "vars", "cfg"),
    "ingress": ("ingress", "in", "inbound", "callers"),
    "egress": ("egress", "out", "outbound", "upstreams"),
    "volume": ("data", "pvc", "disk", "storage"),
}
# Several objects draw from one pool of names, so a name does not show whether the noise or a Fault changes its object.
_QUOTAS = ("budget", "allowance", "tenant-quota", "team-quota", "capacity", "ceiling", "fair-share", "platform-caps")
_LIMITS = ("defaults", "sizing", "bounds", "guard-rails", "tenant-limits", "baseline")
_SECRETS = ("mailer-api", "partner-feed", "sms-provider", "analytics-key", "maps-token", "crm-access")
_OBJECTS: dict[tuple[FixedName, ...], tuple[str, ...]] = {
    ("container-defaults", "volume-sizes", "pod-sizes"): _LIMITS,
    ("mailer-api", "partner-feed"): _SECRETS,
    ("default-deny",): ("default-deny", "deny-all", "zero-trust", "isolate"),
    ("allow-dns",): ("allow-dns", "dns", "name-lookups", "resolver"),
    ("allow-telemetry",): ("allow-telemetry", "otlp", "tracing", "observability"),
    ("batch-jobs-egress",): ("batch-jobs-egress", "batch-to-db", "jobs", "reporting"),
    ("reporting-settings",): ("reporting-settings", "batch-profile", "db-address", "bi-connection"),
}
_COUNTS: tuple[FixedName, ...] = ("object-counts", "storage-budget", "job-counts", "config-counts")
_LOGINS: tuple[FixedName, ...] = ("db-app", "db-reports", "db-migrations", "db-metrics")
_LOGIN_STYLES = ("db-{}", "{}-login", "{}-credentials", "sql-{}")
_PORTS = range(3000, 9900)
_USUAL = Shop(ShopSpec()).all()


def draw_shop(rng: random.Random, *, single: Collection[Role], taken_ports: Collection[object]) -> ShopSpec:
    """Returns a shop with random names, ports and sizes.

    The roles in `single` keep one replica, since a second would go on serving through a Fault's bad rollout.
    """
    style = rng.choice(_STYLES)
    ports = [port for port in rng.sample(_PORTS, len(ROLES) + len(taken_ports)) if port not in taken_ports]
    # Each further pod costs CPU, and two workers would both take the head of the queue.
    scalable = [role for role in SERVICES if role not in (*single, "worker")]
    doubled = rng.sample(scalable, min(len(scalable), rng.randint(0, 2)))
    traits = {trait: rng.choice(SERVICES) for trait in rng.sample(get_args(Trait), rng.randint(3, 5))}
    components = {
        role: ComponentSpec(
            name=("{}" if role in DATASTORES else style).format(rng.choice(_NAMES[role])),
            port=port,
            replicas=2 if role in doubled else 1,
            # Never below the usual values, which are what the Faults were certified on.
            memory_mi=usual.memory_mi + 16 * rng.randint(0, 6),
            cpu_m=usual.cpu_m + 50 * rng.randint(0, 6),
            pool_size=rng.randint(4, 6),
            traits=[trait for trait, bearer in traits.items() if bearer == role],
        )
        for role, usual, port in zip(ROLES, _USUAL, ports, strict=False)
    }

    quota, *counts = rng.sample(_QUOTAS, 1 + len(_COUNTS))
    objects = dict(zip(_COUNTS, counts, strict=True))
    for usual_names, pool in _OBJECTS.items():
        objects |= zip(usual_names, rng.sample(pool, len(usual_names)), strict=True)
    login = rng.choice(_LOGIN_STYLES)
    objects |= {name: login.format(name.removeprefix("db-")) for name in _LOGINS}
    return ShopSpec(
        components=components,
        database=rng.choice(_DATABASES),
        max_connections=rng.randrange(30, 51, 5),
        quota=quota,
        extras={extra: rng.choice(_NAMES[extra]) for extra in rng.sample(get_args(Extra), rng.randint(0, 3))},
        suffixes=Suffixes(**{field: rng.choice(pool) for field, pool in _SUFFIXES.items()}),
        objects=objects,
    )
