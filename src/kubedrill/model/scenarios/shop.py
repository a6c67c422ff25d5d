"""The shop's shape. Roles and the calls between them are fixed; names, ports and sizes are not."""

import random
from dataclasses import dataclass
from typing import Literal, Self, get_args

from pydantic import Field, model_validator

from kubedrill.model.base import Data, Name, Spec

Role = Literal[
    "frontend", "catalogue", "cart", "checkout", "payment", "inventory", "shipping", "orders", "worker",
    "postgres", "pgbouncer", "valkey",
]  # fmt: skip
ROLES: tuple[Role, ...] = get_args(Role)
DATASTORES: tuple[Role, ...] = ("postgres", "pgbouncer", "valkey")
SERVICES: tuple[Role, ...] = tuple(role for role in ROLES if role not in DATASTORES)

CALLS: dict[Role, tuple[Role, ...]] = {
    "frontend": ("catalogue", "cart", "checkout", "shipping", "orders"),
    "catalogue": ("inventory", "pgbouncer"),
    "cart": ("catalogue", "valkey"),
    "checkout": ("cart", "shipping", "inventory", "payment", "orders"),
    "payment": ("pgbouncer",),
    "inventory": ("pgbouncer",),
    "shipping": (),
    "orders": ("pgbouncer", "valkey"),
    "worker": ("shipping", "pgbouncer", "valkey"),
    "postgres": (),
    "pgbouncer": ("postgres",),
    "valkey": (),
}

CONNECTION_LIFETIME_S = 4
"""No connection or DNS answer in the shop lives longer, so a fault cannot hide behind an open one."""

# Port, memory in MiB, CPU in millicores. They differ so that copying a sibling's settings is no answer.
_USUAL: dict[Role, tuple[int, int, int]] = {
    "frontend": (8080, 256, 1000),
    "catalogue": (8081, 192, 900),
    "cart": (7070, 160, 800),
    "checkout": (5050, 224, 1000),
    "payment": (8443, 176, 800),
    "inventory": (8085, 192, 900),
    "shipping": (8090, 144, 750),
    "orders": (8082, 208, 900),
    "worker": (9100, 160, 750),
    "postgres": (5432, 512, 1000),
    "pgbouncer": (6432, 64, 500),
    "valkey": (6379, 96, 500),
}


Trait = Literal["pinned", "spread", "tolerant", "scratch", "prepared", "short-search", "flagged"]
Extra = Literal["status-page", "media", "backup", "admin"]
FixedName = Literal[
    "object-counts", "storage-budget", "job-counts", "config-counts", "container-defaults", "volume-sizes", "pod-sizes",
    "default-deny", "allow-dns", "allow-telemetry", "batch-jobs-egress", "reporting-settings",
    "db-app", "db-reports", "db-migrations", "mailer-api", "partner-feed",
]  # fmt: skip

EXTRA_MEMORY_MI = 64


class Suffixes(Spec):
    """What each of a component's objects adds to its name, after a hyphen."""

    config: Name = Field("config", max_length=15)
    ingress: Name = Field("ingress", max_length=15)
    egress: Name = Field("egress", max_length=15)
    volume: Name = Field("data", max_length=15)

    @model_validator(mode="after")
    def _keeps_objects_apart(self) -> Self:
        if self.ingress == self.egress or self.config == "settings" or "access" in (self.ingress, self.egress):
            raise ValueError("ingress and egress must differ, and the noise uses settings and access")
        return self


class ComponentSpec(Spec):
    """Whatever is left out takes the role's usual value."""

    name: Name | None = Field(None, max_length=30)
    port: int | None = Field(None, ge=1024, le=65535)
    replicas: int = Field(1, ge=1, le=4)
    memory_mi: int | None = Field(None, ge=32, le=4096)
    cpu_m: int | None = Field(None, ge=100, le=4000)
    pool_size: int = Field(4, ge=1, le=20)
    traits: list[Trait] = Field(default_factory=list)
    """Harmless settings of a service, in the fields that Faults break."""


_AS_USUAL = ComponentSpec()


@dataclass(frozen=True)
class Component:
    role: Role
    name: str
    port: int
    replicas: int
    memory_mi: int
    cpu_m: int
    pool_size: int
    traits: tuple[Trait, ...]
    suffixes: Suffixes

    @property
    def workload(self) -> str:
        return f"{'StatefulSet' if self.role in ('postgres', 'valkey') else 'Deployment'}/{self.name}"

    @property
    def config(self) -> str:
        return f"{self.name}-{self.suffixes.config}"

    @property
    def ingress_policy(self) -> str:
        return f"{self.name}-{self.suffixes.ingress}"

    @property
    def egress_policy(self) -> str:
        return f"{self.name}-{self.suffixes.egress}"

    @property
    def claim(self) -> str:
        return f"{self.name}-{self.suffixes.volume}"


class Product(Data):
    id: int
    name: str
    category: str
    price_cents: int
    grams: int


class Rate(Data):
    base_cents: int
    cents_per_kg: int


class Goods(Data):
    """What the shop sells. The customers know it too, which lets them tell a right reply from a 200."""

    products: list[Product]
    rates: dict[str, Rate]
    past_orders: int = 200


class ShopSpec(Spec):
    components: dict[Role, ComponentSpec] = Field(default_factory=dict)
    """Settings by role: frontend, catalogue, cart, checkout, payment, inventory, shipping, orders, worker,
    postgres, pgbouncer or valkey."""
    database: str = Field("shop", pattern=r"^[a-z][a-z0-9_]{0,30}$")
    max_connections: int = Field(30, ge=20, le=60)
    quota: Name = "compute"
    """The name of the ResourceQuota on memory."""
    extras: dict[Extra, Name] = Field(default_factory=dict)
    """The name of each optional component: status-page, media, backup or admin. No customer depends on one."""
    suffixes: Suffixes = Suffixes()
    """For the names of the components' ConfigMaps, policies and claims."""
    objects: dict[FixedName, Name] = Field(default_factory=dict)
    """Other names for the objects that belong to no component, by their usual names. Faults use the usual ones."""

    @model_validator(mode="after")
    def _is_buildable(self) -> Self:
        names = [*(component.name for component in self.all()), *self.extras.values()]
        others = [self.quota, *map(self.named, get_args(FixedName))]
        for what, given in (("components", names), ("objects", others)):
            if repeated := sorted({name for name in given if given.count(name) > 1}):
                raise ValueError(f"two {what} are named {repeated[0]!r}")
        for role in ("postgres", "valkey"):
            if self[role].replicas != 1:
                raise ValueError(f"{role} does not replicate, so it must have 1 replica")
        if self.database in ("postgres", "template0", "template1", "pgbouncer"):
            raise ValueError(f"PostgreSQL or PgBouncer already has a database named {self.database!r}; choose another")
        return self

    def __getitem__(self, role: Role) -> Component:
        spec = self.components.get(role, _AS_USUAL)
        port, memory_mi, cpu_m = _USUAL[role]
        return Component(
            role=role,
            name=spec.name or role,
            port=spec.port or port,
            replicas=spec.replicas,
            memory_mi=spec.memory_mi or memory_mi,
            cpu_m=spec.cpu_m or cpu_m,
            pool_size=spec.pool_size,
            traits=tuple(spec.traits),
            suffixes=self.suffixes,
        )

    def named(self, usual: FixedName) -> str:
        return self.objects.get(usual, usual)

    @property
    def extra_workloads(self) -> list[str]:
        return [
            f"{'CronJob' if extra == 'backup' else 'Deployment'}/{name}" for extra, name in sorted(self.extras.items())
        ]

    def all(self) -> list[Component]:
        return [self[role] for role in ROLES]

    def callees(self, role: Role) -> list[Component]:
        return [self[callee] for callee in CALLS[role]]

    def callers(self, role: Role) -> list[Component]:
        return [self[caller] for caller in ROLES if role in CALLS[caller]]

    @property
    def memory_mi(self) -> int:
        return sum(part.memory_mi * part.replicas for part in self.all()) + EXTRA_MEMORY_MI * len(self.extras)

    @property
    def quota_mi(self) -> int:
        """Room for every component to surge at once, and for some batch jobs."""
        return 2 * self.memory_mi + 512

    @property
    def quota_pods(self) -> int:
        return 2 * sum(component.replicas for component in self.all()) + len(self.extras) + 12


def goods(seed: int) -> Goods:
    rng = random.Random(f"goods {seed}")
    kinds = {
        "kitchen": ("kettle", "skillet", "grinder", "teapot"),
        "garden": ("trowel", "planter", "lantern", "sprinkler"),
        "office": ("lamp", "stapler", "notebook", "easel"),
    }
    wares = [
        (f"{material} {thing}", category)
        for category, things in kinds.items()
        for thing in things
        for material in ("copper", "walnut", "enamel")
    ]
    return Goods(
        products=[
            Product(
                id=number,
                name=name,
                category=category,
                price_cents=rng.randrange(399, 12000),
                grams=rng.randrange(100, 3000),
            )
            for number, (name, category) in enumerate(wares, start=1)
        ],
        rates={
            country: Rate(base_cents=rng.randrange(300, 900), cents_per_kg=rng.randrange(50, 250))
            for country in ("DE", "FR", "JP", "US")
        },
    )
