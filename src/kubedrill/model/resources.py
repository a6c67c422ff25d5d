"""The custom resources: App, Fault, Scenario and Episode."""

from typing import Literal

from pydantic import ConfigDict, Field, field_validator

from kubedrill.model.apps.spec import AppSpec
from kubedrill.model.base import SHOP, Name, Spec, digest
from kubedrill.model.episode import EpisodeSpec, EpisodeStatus
from kubedrill.model.faults.spec import ANY_APP, FaultSpec
from kubedrill.model.scenarios.spec import ScenarioSpec
from kubedrill.model.statuses import Readiness

GROUP = "kubedrill.dev"
VERSION = "v1alpha1"


class Metadata(Spec):
    # The extra fields that `kubectl get -o yaml` prints belong to the cluster that the object came from.
    model_config = ConfigDict(extra="ignore")

    name: Name


class Resource(Spec):
    api_version: Literal["kubedrill.dev/v1alpha1"] = "kubedrill.dev/v1alpha1"
    metadata: Metadata

    @property
    def name(self) -> str:
        return self.metadata.name


class AppResource(Resource):
    """An application to break in place of the shop: its manifests, components, customers and data."""

    kind: Literal["App"] = "App"
    spec: AppSpec
    status: Readiness | None = Field(None, exclude=True)

    @field_validator("metadata")
    @classmethod
    def _has_a_name_of_its_own(cls, metadata: Metadata) -> Metadata:
        if metadata.name in (SHOP, ANY_APP):
            raise ValueError(f"the name {metadata.name} has a meaning of its own in a Fault; choose another")
        return metadata

    @property
    def digest(self) -> str:
        return self.spec.source_digest or digest(self.spec)


class Fault(Resource):
    """One parameterised way to break the shop, with its cause, fixes and traps."""

    kind: Literal["Fault"] = "Fault"
    spec: FaultSpec
    # `kubectl get` prints a status. It is accepted but never written, since it belongs to that cluster.
    status: Readiness | None = Field(None, exclude=True)


class Scenario(Resource):
    """One task: a seed, a shop, Faults with their values, and noise."""

    kind: Literal["Scenario"] = "Scenario"
    spec: ScenarioSpec
    status: Readiness | None = Field(None, exclude=True)


class EpisodeResource(Resource):
    """One agent's work on one Scenario, from building the shop to grading."""

    kind: Literal["Episode"] = "Episode"
    spec: EpisodeSpec
    status: EpisodeStatus | None = None
