"""An answer key, in the shape of ITBench's ground_truth.yaml."""

from typing import Any

from kubedrill.model.base import Data


class Group(Data):
    id: str
    kind: str
    namespace: str | None = None
    filter: list[str]
    """Regular expressions for the names of its members."""
    root_cause: bool = False


class Key(Data):
    metadata: dict[str, str] = {"version": "v1"}
    groups: list[Group]
    aliases: list[list[str]]
    """Groups that are one entity."""
    fault: list[dict[str, Any]] = []
    alerts: list[dict[str, Any]] = []
    recommended_actions: list[dict[str, Any]] = []
