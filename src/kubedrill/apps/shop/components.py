"""The shop's components. Their roles and the calls between them are fixed, and a Scenario sets the rest."""

from dataclasses import dataclass
from typing import Literal

from kubedrill.model.scenarios.shop import ROLES, ComponentSpec, Role, ShopSpec, Suffixes, Trait

Edition = Literal["plain", "business", "cloud"]
"""The shop by itself, with the business that consequences need, or with an AWS account. No task has both of those."""

AnyRole = Role | Literal["backoffice", "documents", "invoicer"]
"""The roles that a Scenario can set, the one that comes with the business, and the two that use the AWS account."""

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

_ADDED_CALLS: dict[AnyRole, tuple[Role, ...]] = {"backoffice": ("pgbouncer",), "documents": ("orders",), "invoicer": ()}
CLOUD_ROLES: tuple[AnyRole, ...] = ("documents", "invoicer")
PROVIDERS_OF: dict[AnyRole, tuple[str, ...]] = {
    "payment": ("cards",),
    "shipping": ("parcels",),
    "backoffice": ("cards", "mail"),
}

CONNECTION_LIFETIME_S = 4
"""No connection or DNS answer in the shop lives longer, so a fault cannot hide behind an open one."""

EXTRA_MEMORY_MI = 64

# Each role's port, memory in MiB and CPU in millicores. They differ, so that an agent cannot copy a sibling's.
_USUAL: dict[AnyRole, tuple[int, int, int]] = {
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
    "backoffice": (8070, 192, 800),
    "documents": (8060, 288, 900),
    "invoicer": (9060, 272, 850),
}


@dataclass(frozen=True)
class Component:
    """One component, with the usual value of each setting that its Scenario leaves out."""

    role: AnyRole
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


@dataclass(frozen=True)
class Shop:
    """The components and totals that follow from a Scenario's settings. Index it by role."""

    spec: ShopSpec
    edition: Edition = "plain"

    @property
    def has_business(self) -> bool:
        return self.edition == "business"

    @property
    def has_cloud(self) -> bool:
        return self.edition == "cloud"

    def __getitem__(self, role: AnyRole) -> Component:
        spec = next((self.spec.component(one) for one in ROLES if one == role), ComponentSpec())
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
            suffixes=self.spec.suffixes,
        )

    @property
    def extra_workloads(self) -> list[str]:
        extras = sorted(self.spec.extras.items())
        return [f"{'CronJob' if extra == 'backup' else 'Deployment'}/{name}" for extra, name in extras]

    def all(self) -> list[Component]:
        added = [self["backoffice"]] if self.has_business else []
        return [self[role] for role in ROLES] + added + [self[role] for role in CLOUD_ROLES if self.has_cloud]

    def callees(self, role: AnyRole) -> list[Component]:
        usual = next((callees for caller, callees in CALLS.items() if caller == role), None)
        added = [self["documents"]] if role == "frontend" and self.has_cloud else []
        return [self[callee] for callee in (_ADDED_CALLS[role] if usual is None else usual)] + added

    def callers(self, role: AnyRole) -> list[Component]:
        return [caller for caller in self.all() if self[role] in self.callees(caller.role)]

    @property
    def memory_mi(self) -> int:
        return sum(part.memory_mi * part.replicas for part in self.all()) + EXTRA_MEMORY_MI * len(self.spec.extras)

    @property
    def quota_mi(self) -> int:
        """The memory quota, which has room for every component to surge at once and for some batch jobs."""
        return 2 * self.memory_mi + 512

    @property
    def quota_pods(self) -> int:
        return 2 * sum(component.replicas for component in self.all()) + len(self.spec.extras) + 12
