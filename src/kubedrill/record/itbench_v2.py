"""ITBench's second format of key, which lists the objects that each injection touched and no victims."""

from itertools import pairwise
from typing import Any

from pydantic import field_validator

from kubedrill.model.base import Data

API_VERSION = "itbench.io/v2"

# Some injections add an object, which the key lists right after the injection's target, under a name of this form.
_ADDED = {
    "NetworkPolicy": "{target}-ingress",
    "ResourceQuota": "strict-resource-quota",
    "HorizontalPodAutoscaler": "{target}",
    "PeerAuthentication": "strict-mtls-mode",
    "AuthorizationPolicy": "{target}-deny",
    "ConfigMap": "{target}-config",
}


class _Metadata(Data):
    name: str
    namespace: str | None = None


class _Entity(Data):
    kind: str
    metadata: _Metadata

    @property
    def id(self) -> str:
        return f"{self.metadata.namespace or 'cluster'}/{self.kind}/{self.metadata.name}"

    def was_added_to(self, target: "_Entity") -> bool:
        name = _ADDED.get(self.kind, "").format(target=target.metadata.name)
        return target.kind not in _ADDED and self.metadata == target.metadata.model_copy(update={"name": name})


class GroundTruth(Data):
    entities: list[_Entity]

    @field_validator("entities")
    @classmethod
    def _names_a_cause(cls, entities: list[_Entity]) -> list[_Entity]:
        # ITBench has no false alarms. The list is empty where an injection has no one object as its target.
        if not entities:
            raise ValueError("is empty, so the key names no cause; use the scenario's groundtruth_v1.yaml")
        return entities

    def as_groups(self) -> dict[str, Any]:
        """Returns the key in the first format, with one root cause for each injection."""
        groups = {
            entity.id: {"id": entity.id, "kind": entity.kind, **entity.metadata.model_dump(), "root_cause": True}
            for entity in self.entities
        }
        aliases = []
        for target, added in (pair for pair in pairwise(self.entities) if pair[1].was_added_to(pair[0])):
            if added.kind == "ConfigMap":
                # The target was changed to use it, so either names the cause.
                aliases.append([target.id, added.id])
            else:
                # The target only suffers. The key lists it all the same, so naming it is neither needed nor wrong.
                groups[target.id] |= {"root_cause": False, "masked": True}
        return {"groups": list(groups.values()), "aliases": aliases}
