"""The answer key of a task, in the format of ITBench's ground_truth.yaml."""

import difflib
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import Field, StringConstraints, ValidationError, field_validator, model_validator

from kubedrill.errors import InputError
from kubedrill.files.yaml_files import FileError, read_documents
from kubedrill.model.base import Data
from kubedrill.model.problems import Problem, problems_in, suggestion
from kubedrill.scoring import filters
from kubedrill.scoring.entities import plain_kind

KEY_FILE = "ground_truth.yaml"

_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_TYPO_CUTOFF = 0.75
"""How similar an unknown field must be to a known one to count as a misspelling of it."""
_COMMON_KINDS = (
    "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "CronJob", "Service", "ConfigMap", "Secret", "Namespace",
    "NetworkPolicy", "ResourceQuota", "LimitRange", "PersistentVolume", "PersistentVolumeClaim",
)  # fmt: skip
_V2_API_VERSION = "itbench.io/v2"
# Some injections add an object, which a v2 key lists right after the injection's target, under a name of this form.
_ADDED = {
    "NetworkPolicy": "{target}-ingress",
    "ResourceQuota": "strict-resource-quota",
    "HorizontalPodAutoscaler": "{target}",
    "PeerAuthentication": "strict-mtls-mode",
    "AuthorizationPolicy": "{target}-deny",
    "ConfigMap": "{target}-config",
}


class Group(Data):
    """An object, or a set of objects with matching names, that an answer may blame."""

    id: _Text
    kind: _Text
    namespace: str | None = None
    name: str | None = None
    filter: list[_Text] = []
    """Regular expressions that match the names of the group's members, for a group that has no single name."""
    root_cause: bool = False
    masked: bool | None = None
    """Marks a cause that left no evidence in the snapshot, so naming it is neither needed nor wrong.

    This is the only field that kubedrill adds to ITBench's format.
    """

    @field_validator("filter")
    @classmethod
    def _can_match(cls, patterns: list[str]) -> list[str]:
        for pattern in patterns:
            try:
                filters.check(pattern)
            except ValueError as error:
                raise ValueError(f"{pattern[:80]!r} is neither a glob nor a usable regex: {error}") from None
        return patterns


class Propagation(Data):
    target: str | None = None
    """The group to which the fault spread."""


class Grouping(Data):
    """The part of a key that scoring reads. ITBench's own keys disagree about the format of the rest."""

    groups: list[Group] = Field(min_length=1)
    aliases: list[list[str]] = []
    """Lists of group ids. The groups in each list count as one entity."""
    propagations: list[Propagation] | None = None

    @model_validator(mode="before")
    @classmethod
    def _drops_empty_fields(cls, data: object) -> object:
        return {name: value for name, value in data.items() if value is not None} if isinstance(data, dict) else data

    @classmethod
    def read(cls, path: Path) -> Self:
        """Reads a key in either of ITBench's formats, and refuses any mistake that would change a score."""
        documents = read_documents(path)
        if len(documents) != 1:
            raise InputError(f"{path} must hold one key, and holds {len(documents)} documents")
        (document,) = documents
        top = document.data if isinstance(document.data, dict) else {}
        data: Any = top.get("spec") or document.data
        try:
            if top.get("apiVersion") == _V2_API_VERSION and not (isinstance(data, dict) and "groups" in data):
                return cls.model_validate(_KeyV2.model_validate(data).as_groups())
            key = cls.model_validate(data)
            problems = list(_mistakes(data, key))
        except ValidationError as error:
            problems = problems_in(error)
        if problems:
            raise FileError(path, [document.locate(one.under("spec") if top.get("spec") else one) for one in problems])
        return key


class Key(Grouping):
    """A whole answer key, as kubedrill writes it."""

    metadata: dict[str, str] = {"version": "v1"}
    fault: list[dict[str, Any]] = []
    alerts: list[dict[str, Any]] = []
    recommended_actions: list[dict[str, Any]] = []

    def as_yaml(self) -> str:
        return yaml.safe_dump(self.model_dump(exclude_none=True), sort_keys=False)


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


class _KeyV2(Data):
    """ITBench's second format of key, which lists the objects that each injection touched, and no victims."""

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


def _mistakes(data: dict[Any, Any], key: Grouping) -> Iterator[Problem]:
    """Yields the likely mistakes in a key.

    ITBench's schema allows extra fields, so an unknown field is refused only if it seems meant to affect the score.
    """
    for field in (str(field) for field in data if field not in Key.model_fields):
        if hint := suggestion(field.lower(), [*Grouping.model_fields, "root_cause"], cutoff=_TYPO_CUTOFF):
            yield Problem((field,), f"there is no such field{hint}")
    for index, (given, group) in enumerate(zip(data["groups"], key.groups, strict=True)):
        yield from (problem.under("groups", index) for problem in _mistakes_in_group(given, group))
    ids = [group.id for group in key.groups]
    for index, alias in enumerate(key.aliases):
        for id_ in (id_ for id_ in alias if id_ not in ids):
            yield Problem(("aliases", index), f"there is no group {id_!r}{suggestion(id_, ids)}")
    if data.get("fault") and not any(group.root_cause for group in key.groups):
        yield Problem(("fault",), "the key describes a fault, but no group has `root_cause: true`")


def _mistakes_in_group(given: dict[Any, Any], group: Group) -> Iterator[Problem]:
    for field, value in ((str(field), value) for field, value in given.items() if field not in Group.model_fields):
        hint = suggestion(field.lower(), Group.model_fields, cutoff=_TYPO_CUTOFF)
        if hint or isinstance(value, bool) or field.lower() in ("ns", "regex", "pattern", "patterns", "match"):
            listed = f"; the fields are {', '.join(Group.model_fields)}"
            yield Problem((field,), f"there is no such field{hint or listed}")
    kinds = {plain_kind(kind): kind for kind in _COMMON_KINDS}
    close = difflib.get_close_matches(plain_kind(group.kind), kinds, n=1, cutoff=0.85)
    if close and close[0] != plain_kind(group.kind):
        yield Problem(("kind",), f"{group.kind!r} seems misspelt; did you mean {kinds[close[0]]!r}?")
    if "/" in (group.name or ""):
        yield Problem(("name",), "must be the object's name alone, without its namespace or kind")
