"""The verbs that faults, noise, fixes and traps are written in. All act on the shop's namespace."""

from typing import Annotated, Self

import jsonpatch
from pydantic import Field, JsonValue, StringConstraints, model_validator

from kubedrill.model.base import KubeObject, OneOf, Ref, Spec, ref_of

Pointer = Annotated[str, StringConstraints(pattern=r"^/")]


class Patch(Spec):
    object: Ref
    set: dict[Pointer, JsonValue] = Field(default_factory=dict)
    """Values by JSON pointer. The parent must exist. A pointer that ends in /- appends to a list."""
    remove: list[Pointer] = Field(default_factory=list)

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if not self.set and not self.remove:
            raise ValueError("give set or remove")
        return self

    def operations(self) -> list[dict[str, JsonValue]]:
        # At a list index, JSON Patch's "add" would insert and keep the old item.
        sets: list[dict[str, JsonValue]] = [
            {"op": "replace" if path.rsplit("/", 1)[1].isdigit() else "add", "path": path, "value": value}
            for path, value in sorted(self.set.items())
        ]
        removals: list[dict[str, JsonValue]] = [{"op": "remove", "path": path} for path in self.remove]
        return sets + removals

    def applied_to(self, obj: KubeObject) -> KubeObject:
        patched: KubeObject = jsonpatch.apply_patch(obj, self.operations())
        return patched


class Delete(OneOf):
    object: Ref | None = None
    pods_of: Ref | None = None
    """A workload whose pods are deleted. They are found by the label app=<its name>."""


class Exec(Spec):
    object: Ref
    """A workload. The command runs in one of its pods."""
    command: list[str] = Field(min_length=1)


class Wait(OneOf):
    seconds: float | None = Field(None, gt=0, le=600)
    rolled_out: Ref | None = None


class Step(OneOf):
    apply: KubeObject | None = None
    patch: Patch | None = None
    delete: Delete | None = None
    exec: Exec | None = None
    wait: Wait | None = None

    @model_validator(mode="after")
    def _applies_an_object(self) -> Self:
        if self.apply is not None:
            metadata = self.apply.get("metadata")
            named = isinstance(metadata, dict) and "name" in metadata
            if not named or not {"apiVersion", "kind"} <= self.apply.keys():
                raise ValueError("apply needs an object with apiVersion, kind and metadata.name")
        return self

    @property
    def target(self) -> str | None:
        """The object that this step changes."""
        if self.apply:
            return ref_of(self.apply)
        if self.delete:
            return self.delete.object or self.delete.pods_of
        change = self.patch or self.exec
        return change.object if change else None

    @property
    def summary(self) -> str:
        (verb,) = self.as_json()
        pods = "the pods of " if self.delete and self.delete.pods_of else ""
        return f"{verb} {pods}{self.target or ''}".strip()
