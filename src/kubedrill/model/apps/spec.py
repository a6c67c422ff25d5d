"""The spec of an App: where its manifests come from, what its components are, and what its customers do."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from kubedrill.model.apps.journeys import DataSpec, Exchange, JourneySpec
from kubedrill.model.base import KubeObject, Name, OneOf, Spec

Workload = Annotated[str, StringConstraints(pattern=r"^(Deployment|StatefulSet)/[^\s/]+$")]
SqlName = Annotated[str, StringConstraints(pattern=r"^[a-z_][a-z0-9_]*$", max_length=63)]
Package = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][\w.+=<>*,-]*$")]


class Helm(Spec):
    chart: str
    """The chart's folder or archive, with its dependencies in charts/."""
    values: list[str] = Field(default_factory=list)
    """Files of values. A later one overrides an earlier one."""
    release: Name | None = None
    """The release's name. By default it is the App's."""


class Source(OneOf):
    """Paths are relative to the App's file."""

    helm: Helm | None = None
    """A Helm chart."""
    kustomize: str | None = None
    """The folder of a kustomization."""
    manifests: str | None = None
    """A file or a folder of plain manifests."""
    objects: list[KubeObject] | None = None
    """The objects themselves. The operator takes only this form, and the command turns the others into it."""


class Build(Spec):
    """An image to build on Debian, for an engine that cannot pull it."""

    context: str
    """The folder of a Dockerfile. It gets the base image as the argument BASE."""
    debian: list[Package] = Field(default_factory=list)
    """Debian packages for the base image. Without any, it is kubedrill's own, with PostgreSQL, Valkey, Git and curl."""
    conda: list[Package] = Field(default_factory=list)
    """Packages of conda-forge, such as gitea==1.25.5."""
    programs: list[Package] = Field(default_factory=list)
    """The programs of those packages to put into the context's folder programs/."""


class SecretKey(Spec):
    secret: str
    """The name of a Secret."""
    key: str
    """A key of that Secret."""


class DatabaseLogin(Spec):
    user: SqlName
    """The role's name."""
    password: SecretKey
    """The place of its password."""


class Postgres(Spec):
    database: SqlName
    """The application's database."""
    admin: DatabaseLogin
    """A superuser. The operator reads the data as it, and psql in the database's pod connects as it."""
    app: DatabaseLogin | None = None
    """The role that the application logs in as, unless that is the superuser."""
    busy_table: SqlName | None = None
    """A table that a journey inserts into on every visit."""
    max_connections: int | None = Field(None, ge=1)
    """The server's setting of that name."""


class Valkey(Spec):
    client: Literal["valkey-cli", "redis-cli"] = "valkey-cli"
    """The client that its image has."""
    max_memory_mi: int | None = Field(None, ge=1)
    """Its maxmemory, if it refuses writes beyond that and evicts nothing."""
    password: SecretKey | None = None
    """The place of its password, if it has one."""


class ComponentSpec(Spec):
    workload: Workload
    """Its Deployment or StatefulSet, as Kind/name."""
    service: str | None = None
    """The Service that its callers use. A worker has none."""
    port: int | str | None = None
    """The number or the name of that Service's main port. By default it is the first."""
    container: str | None = None
    """Its main container. By default it is the first."""
    protocol: Name = "http"
    """What its callers speak. It is set for you if the component has postgres or valkey."""
    calls: list[Name] = Field(default_factory=list)
    """The components that it connects to. The network policies allow nothing else."""
    config: str | None = None
    """The ConfigMap that holds its settings."""
    addresses: dict[Name, str] = Field(default_factory=dict)
    """The key of that ConfigMap which holds the address of each component that it calls."""
    memory_mi: int = Field(512, ge=16, le=8192)
    """The memory limit of its main container, if the manifest sets none."""
    postgres: Postgres | None = None
    """Says that it is a PostgreSQL server."""
    valkey: Valkey | None = None
    """Says that it is a Valkey or Redis server."""

    @property
    def is_datastore(self) -> bool:
        return bool(self.postgres or self.valkey) or self.workload.startswith("StatefulSet/")


class Timing(Spec):
    """`kubedrill check app` measures what these need to be."""

    latency_s: float = Field(4, ge=1, le=30)
    """The time after which a visit counts as failed."""
    long_latency_s: float = Field(8, ge=1, le=60)
    """The same for a long journey."""
    visits_per_s: float = Field(0.7, ge=0.3, le=5)
    """How often each journey is made. Below 0.7 a repair is watched for longer, so that it meets as many visits."""
    settle_s: float = Field(40, ge=20, le=300)
    """The time that the application gets to recover, after a repair or with new pods."""


class AppSpec(Spec):
    """An application that Faults can break. It is data, and runs no code in the operator."""

    description: str = Field(min_length=1, max_length=200)
    """What it is, as the subject of a sentence, such as "A Git server". The agent reads it."""
    notes: str = Field("", max_length=4000)
    """What someone on call for it would know. The agent reads it."""
    source: Source
    """Where its manifests come from."""
    source_digest: str = ""
    """Stands for the source in a task's digest, since a chart may make up passwords. The command sets it."""
    drop: list[str] = Field(default_factory=list)
    """Objects of the source to leave out, as Kind/name. A name may hold *."""
    builds: dict[str, Build] = Field(default_factory=dict)
    """Images to build, by the names that the manifests give them. Any other is taken from your engine, or pulled."""
    entry: Name
    """The component that customers reach."""
    components: dict[Name, ComponentSpec] = Field(min_length=1, max_length=20)
    """The workloads that customers depend on."""
    seed: list[Exchange] = Field(default_factory=list, max_length=50)
    """Requests that are made once, before the customers come. Every journey can use what they save."""
    journeys: dict[Name, JourneySpec] = Field(min_length=1, max_length=8)
    """What the customers do."""
    data: dict[Name, DataSpec] = Field(default_factory=dict, max_length=10)
    """The data that must survive."""
    timing: Timing = Timing()
    """How long things may take."""

    @model_validator(mode="after")
    def _has_one_of_each_datastore(self) -> Self:
        for kind in ("postgres", "valkey"):
            if sum(getattr(part, kind) is not None for part in self.components.values()) > 1:
                raise ValueError(f"only one component may have {kind}")
        return self
