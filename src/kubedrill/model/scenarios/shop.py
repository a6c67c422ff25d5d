"""The part of the Scenario and Fault formats that names the shop: its roles, its journeys and a Scenario's `shop`.

What these settings make of a shop is worked out in kubedrill.apps.shop.
"""

from typing import Literal, Self, get_args

from pydantic import Field, model_validator

from kubedrill.model.base import Name, Spec

Role = Literal[
    "frontend", "catalogue", "cart", "checkout", "payment", "inventory", "shipping", "orders", "worker",
    "postgres", "pgbouncer", "valkey",
]  # fmt: skip
ROLES: tuple[Role, ...] = get_args(Role)
JOURNEYS = ("search", "product", "quote", "cart", "purchase", "history")
CLOUD_JOURNEYS = ("invoice", "archive")
"""The journeys that come with the AWS account."""

Trait = Literal["pinned", "spread", "tolerant", "scratch", "prepared", "short-search", "flagged"]
Extra = Literal["status-page", "media", "backup", "admin"]
FixedName = Literal[
    "object-counts", "storage-budget", "job-counts", "config-counts", "container-defaults", "volume-sizes", "pod-sizes",
    "default-deny", "allow-dns", "allow-telemetry", "batch-jobs-egress", "reporting-settings",
    "db-app", "db-reports", "db-migrations", "db-metrics", "mailer-api", "partner-feed",
]  # fmt: skip


class Suffixes(Spec):
    """The words that follow a component's name, after a hyphen, in the names of its objects."""

    config: Name = Field("config", max_length=15)
    """The ending of its ConfigMap."""
    ingress: Name = Field("ingress", max_length=15)
    """The ending of the NetworkPolicy for its callers."""
    egress: Name = Field("egress", max_length=15)
    """The ending of the NetworkPolicy for its own calls."""
    volume: Name = Field("data", max_length=15)
    """The ending of its PersistentVolumeClaim."""

    @model_validator(mode="after")
    def _keeps_objects_apart(self) -> Self:
        if self.ingress == self.egress or self.config == "settings" or "access" in (self.ingress, self.egress):
            raise ValueError("ingress and egress must differ, and the noise uses settings and access")
        return self


class ComponentSpec(Spec):
    """The settings of one component. Whatever is left out takes the role's usual value."""

    name: Name | None = Field(None, max_length=30)
    """The name of its workload and its Service."""
    port: int | None = Field(None, ge=1024, le=65535)
    """The port that it listens on."""
    replicas: int = Field(1, ge=1, le=4)
    """The number of its pods."""
    memory_mi: int | None = Field(None, ge=32, le=4096)
    """Its memory limit, in MiB."""
    cpu_m: int | None = Field(None, ge=100, le=4000)
    """Its CPU limit, in millicores."""
    pool_size: int = Field(4, ge=1, le=20)
    """The size of its pool of database connections."""
    traits: list[Trait] = Field(default_factory=list)
    """Harmless settings of a service, in the fields that Faults break."""


_AS_USUAL = ComponentSpec()


class ShopSpec(Spec):
    components: dict[Role, ComponentSpec] = Field(default_factory=dict)
    """Settings by role: frontend, catalogue, cart, checkout, payment, inventory, shipping, orders, worker,
    postgres, pgbouncer or valkey."""
    database: str = Field("shop", pattern=r"^[a-z][a-z0-9_]{0,30}$")
    """The name of the shop's database."""
    max_connections: int = Field(30, ge=20, le=60)
    """PostgreSQL's limit on connections."""
    quota: Name = "compute"
    """The name of the ResourceQuota on memory."""
    extras: dict[Extra, Name] = Field(default_factory=dict)
    """The name of each optional component: status-page, media, backup or admin. No customer depends on one."""
    suffixes: Suffixes = Suffixes()
    """The endings of the names of the components' ConfigMaps, policies and claims."""
    objects: dict[FixedName, Name] = Field(default_factory=dict)
    """Other names for the objects that belong to no component, by their usual names. Faults use the usual ones."""

    @model_validator(mode="after")
    def _is_buildable(self) -> Self:
        names = [*(self.component(role).name or role for role in ROLES), *self.extras.values()]
        others = [self.quota, *map(self.named, get_args(FixedName))]
        for what, given in (("components", names), ("objects", others)):
            if repeated := sorted({name for name in given if given.count(name) > 1}):
                raise ValueError(f"two {what} are named {repeated[0]!r}")
        for role in ("postgres", "valkey"):
            if self.component(role).replicas != 1:
                raise ValueError(f"{role} does not replicate, so it must have 1 replica")
        if self.database in ("postgres", "template0", "template1", "pgbouncer"):
            raise ValueError(f"PostgreSQL or PgBouncer already has a database named {self.database!r}; choose another")
        return self

    def component(self, role: Role) -> ComponentSpec:
        return self.components.get(role, _AS_USUAL)

    def named(self, usual: FixedName) -> str:
        """Returns the name that an object has in this shop, given its usual name."""
        return self.objects.get(usual, usual)
