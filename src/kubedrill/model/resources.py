"""The three custom resources: Fault, Scenario and Episode."""

from typing import Literal

from pydantic import ConfigDict, Field

from kubedrill.model.base import Name, Spec
from kubedrill.model.episode import EpisodeSpec, EpisodeStatus
from kubedrill.model.faults.spec import FaultSpec, FaultStatus
from kubedrill.model.scenarios.spec import ScenarioSpec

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


class Fault(Resource):
    """One parameterised way to break the shop, with its cause, fixes and traps."""

    kind: Literal["Fault"] = "Fault"
    spec: FaultSpec
    # `kubectl get` prints a status. It is accepted but never written, since it belongs to that cluster.
    status: FaultStatus | None = Field(None, exclude=True)


class Scenario(Resource):
    """One task: a seed, a shop, Faults with their values, and noise."""

    kind: Literal["Scenario"] = "Scenario"
    spec: ScenarioSpec


class EpisodeResource(Resource):
    """One agent's work on one Scenario, from building the shop to grading."""

    kind: Literal["Episode"] = "Episode"
    spec: EpisodeSpec
    status: EpisodeStatus | None = None
