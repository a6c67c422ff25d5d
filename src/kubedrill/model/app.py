"""The shape of the application under test, as a Plan freezes it: its components, and which of them calls which."""

from typing import Self

from kubedrill.model.base import Data
from kubedrill.model.scenarios.shop import DATASTORES, ShopSpec

_PROTOCOLS = {"postgres": "postgresql", "pgbouncer": "postgresql", "valkey": "resp"}


class AppComponent(Data):
    name: str
    role: str
    workload: str
    """Its Deployment or StatefulSet, as Kind/name."""
    protocol: str
    """What its callers speak to it."""
    is_datastore: bool
    calls: list[str]
    """The names of the components that it calls."""


class App(Data):
    """The answer key and the topology are made from this, so a later change to the shop cannot alter a stored task."""

    description: str
    components: list[AppComponent]
    """Customers reach the application through the first."""
    extra_workloads: list[str]
    """Workloads that no customer depends on, as Kind/name."""

    @classmethod
    def of(cls, shop: ShopSpec) -> Self:
        components = [
            AppComponent(
                name=part.name,
                role=part.role,
                workload=part.workload,
                protocol=_PROTOCOLS.get(part.role, "http"),
                is_datastore=part.role in DATASTORES,
                calls=[callee.name for callee in shop.callees(part.role)],
            )
            for part in shop.all()
        ]
        description = "An online shop. Customers reach it through the first of its services."
        return cls(description=description, components=components, extra_workloads=shop.extra_workloads)

    @property
    def workloads(self) -> list[str]:
        return [part.workload for part in self.components] + self.extra_workloads

    def topology(self, namespace: str) -> dict[str, object]:
        """Returns the content of a snapshot's topology.json."""
        protocols = {part.name: part.protocol for part in self.components}
        return {
            "name": namespace,
            "description": self.description,
            "components": {
                group: [
                    {"name": part.name, "role": part.role} for part in self.components if part.is_datastore is stores
                ]
                for group, stores in (("services", False), ("infrastructure", True))
            },
            "dependencies": [
                {"source": part.name, "target": callee, "protocol": protocols[callee]}
                for part in self.components
                for callee in part.calls
            ],
        }
