"""The application under test, as a Plan freezes it.

Everything after planning learns about the application from this value alone, so a later change to the application
cannot alter a stored episode. The packages under kubedrill.apps produce it.
"""

from collections.abc import Mapping, Sequence

from pydantic import Field, JsonValue

from kubedrill.model.apps.journeys import DataSpec, Exchange
from kubedrill.model.base import SHOP, Data, KubeObject
from kubedrill.model.business import Business
from kubedrill.model.cloud.account import Cloud
from kubedrill.model.faults.steps import Delete
from kubedrill.model.objects import by_ref


class AppComponent(Data):
    """A workload that customers depend on."""

    name: str
    role: str
    """The name that Faults know the component by, which stays the same when a task renames it."""
    workload: str
    """The component's Deployment or StatefulSet, as Kind/name."""
    config: str
    """The ConfigMap that holds the component's settings, as Kind/name. It is empty if there is none."""
    service: str | None = None
    """The name of its Service, if that is not its own."""
    selector: dict[str, str] = {}
    """The labels of its pods, if they are not app=<its name>."""
    port: int
    replicas: int
    protocol: str
    """The protocol that callers speak to the component."""
    is_datastore: bool
    calls: list[str]
    """The names of the components that this one calls."""

    @property
    def pod_selector(self) -> str:
        return ",".join(f"{key}={value}" for key, value in (self.selector or {"app": self.name}).items())


class Journey(Data):
    """One kind of visit that the customers make."""

    roles: list[str]
    """The roles of the components that a visit passes through."""
    is_long: bool
    """A long journey has the longer of the Rules' two latency limits."""
    requests: list[Exchange] = []
    """The requests of one visit. The shop has none here, since its journeys are code."""


class SecretField(Data):
    secret: str
    """The Secret, as Kind/name."""
    key: str


class AppDatabase(Data):
    """The PostgreSQL server that holds the data which an agent must not lose."""

    workload: str
    """The workload that runs the server, as Kind/name."""
    pod: str = ""
    """The server's pod, if its name is known beforehand."""
    port: int
    name: str
    superuser: str
    """The role that the operator reads as."""
    password: SecretField | None = None
    """The place of that role's password, if it needs one through a port forward."""
    app_role: str
    """The role that the services log in as. An agent may give its rights to a new role."""
    owner_role: str
    """The role that owns the schema."""
    ledger_sql: str = ""
    """A query that returns the shop's data to compare before and after the agent, as one JSON object."""
    tables_sql: str = ""
    """SQL that creates and fills the tables. The operator runs it, since a copy in the shop would show any change."""


class TaskWords(Data):
    """The parts of task.md that speak of this application."""

    introduction: str
    """The subject of the first sentence, such as "An online shop"."""
    noun: str
    """The word for the application after that, such as "shop"."""
    example_path: str
    """A path that answers a GET."""
    example_visit: str
    long_visit: str
    """The visits that have the longer latency limit. It is empty if there are none."""
    inside_pods: str
    """Sentences that say what an agent finds inside the pods."""
    notes: str = ""
    """What its owners would tell whoever is on call."""
    data: str
    """A short list of the data that must not be lost or changed."""
    data_rules: str
    """Sentences that state the same rule in full."""


class App(Data):
    name: str = SHOP
    description: str
    components: list[AppComponent]
    """Customers reach the application through the first component."""
    extra_workloads: list[str]
    """The workloads that no customer depends on, as Kind/name."""
    database: AppDatabase | None
    journeys: dict[str, Journey]
    """The journeys that the customers make in every task. A Fault may add more."""
    seed: list[Exchange] = []
    """The requests to make once, before the first visit."""
    data: dict[str, DataSpec] = {}
    """The rows that must survive. The shop has its ledger instead."""
    load_factor: float = 1
    """The visits that the customers make for each one that the Scenario asks for."""
    customer_data: dict[str, JsonValue]
    """The facts that the customers need to tell a right reply from a wrong one."""
    connection_lifetime_s: float
    """The longest time that a connection or a DNS answer is kept. A fault can stay hidden for that long."""
    metric_names: str
    """A regular expression for the names of the services' own metrics that a snapshot keeps."""
    alert_rules: str
    """Prometheus alerting rules on those metrics, as a YAML list."""
    words: TaskWords
    passwords: dict[str, SecretField]
    """The place of each password that is generated for an episode."""
    business: Business | None = None
    """It is there in an incident with consequences, and in a false alarm that resembles one."""
    cloud: Cloud | None = Field(None, exclude_if=lambda cloud: cloud is None)
    """The AWS account, if one of the task's Faults asks for one."""
    objects: list[KubeObject] = []
    """The rendered manifests. Their passwords are empty, because a Plan is handed out with the record."""

    @property
    def is_shop(self) -> bool:
        return self.name == SHOP

    @property
    def postgres(self) -> AppDatabase:
        assert self.database, "only an application that has a database is asked for it"
        return self.database

    @property
    def entry(self) -> AppComponent:
        return self.components[0]

    @property
    def services(self) -> list[AppComponent]:
        return [part for part in self.components if not part.is_datastore]

    @property
    def workloads(self) -> list[str]:
        return [part.workload for part in self.components] + self.extra_workloads

    def selector_of(self, workload: str) -> str:
        """Returns the label selector of a workload's pods, whether it is a component or was added by a step."""
        own = (part.pod_selector for part in self.components if part.workload == workload)
        return next(own, Delete(pods_of=workload).pod_selector)

    def objects_with(self, passwords: Mapping[str, str], secrets: Sequence[KubeObject] = ()) -> list[KubeObject]:
        """Returns the manifests with an episode's passwords and Secrets. The App itself stays without them."""
        objects = by_ref([*self.objects, *secrets])
        for name, field in self.passwords.items():
            secret = objects[field.secret]
            objects[field.secret] = secret | {"stringData": secret["stringData"] | {field.key: passwords[name]}}
        return list(objects.values())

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
