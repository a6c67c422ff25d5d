"""The kinds of step that Faults, noise, fixes and traps are written in."""

from typing import Annotated, Literal, Self

import jsonpatch
from pydantic import Field, JsonValue, StringConstraints, model_validator

from kubedrill.model.base import KubeObject, OneOf, Ref, Spec, ref_of
from kubedrill.model.cloud.calls import AwsStep

Pointer = Annotated[str, StringConstraints(pattern=r"^/")]
Right = Annotated[str, StringConstraints(pattern=r"^[a-z]+ [a-z]+(\.[a-z0-9.]+)?(/[a-z]+)?$", max_length=100)]
"""A verb and a resource, as `kubectl auth can-i` takes them."""
ProviderName = Literal["cards", "parcels", "mail"]


class Patch(Spec):
    object: Ref
    """The object to change, as Kind/name."""
    set: dict[Pointer, JsonValue] = Field(default_factory=dict)
    """Values to set, by JSON pointer. The parent must exist. A pointer that ends in /- appends to a list."""
    remove: list[Pointer] = Field(default_factory=list)
    """JSON pointers to remove, in this order, after the values are set."""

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
    """The object to delete, as Kind/name."""
    pods_of: Ref | None = None
    """A workload whose pods are deleted. Those of a workload that is no component are found by app=<its name>."""
    selector: str = Field("", exclude_if=lambda text: not text)
    """The label selector of those pods, if they are to be found by another."""

    @property
    def pod_selector(self) -> str:
        return self.selector or f"app={(self.pods_of or '').partition('/')[2]}"


class Exec(Spec):
    object: Ref
    """The workload in one of whose pods the command runs."""
    command: list[str] = Field(min_length=1)
    """The program and its arguments. No shell reads them."""


class Wait(OneOf):
    seconds: float | None = Field(None, gt=0, le=600)
    """Waits for this many seconds."""
    rolled_out: Ref | None = None
    """Waits until every replica of this workload is ready and runs its current template."""


class ProviderChange(Spec):
    name: ProviderName
    """The provider. What is left out goes back to normal."""
    latency_s: float = Field(0, ge=0, le=30)
    """How long its replies to the shop take, on average."""
    lost_replies: float = Field(0, ge=0, le=1)
    """The share of the shop's requests that it carries out, and then answers with an error."""


class ConsoleWork(Spec):
    orders: str = Field(min_length=1)
    """A query for whole rows of the table orders. Each gets the charge, the label and the invoice that it lacks."""
    # A placeholder may stand for the number.
    at_most: int | str = 1
    """How many orders they see to. One that lacks nothing is passed over, and is not counted."""

    @model_validator(mode="after")
    def _counts_orders(self) -> Self:
        if "${" not in str(self.at_most) and not str(self.at_most).isdecimal():
            raise ValueError("atMost must be a whole number, 0 or more")
        return self


WORLD_VERBS = ("sql", "provider", "console")
"""The verbs by which a Fault acts as the world around the shop. A repair cannot use them."""


class Step(OneOf):
    apply: KubeObject | None = None
    """Applies a whole Kubernetes object, as kubectl apply does."""
    patch: Patch | None = None
    """Changes fields of an object."""
    delete: Delete | None = None
    """Deletes an object, or the pods of a workload."""
    restart: Ref | None = None
    """Restarts a workload, as kubectl rollout restart does."""
    reconnect: Ref | None = None
    """Deletes a workload's pods, so that no open connection hides a change. The shop has none, and skips this."""
    exec: Exec | None = None
    """Runs a command in a pod. It must exit with 0, and be harmless to run twice."""
    wait: Wait | None = None
    """Waits for a time, or for a rollout."""
    sql: str | None = Field(None, min_length=1)
    """Runs SQL as the schema's owner, and leaves no line in a log. It needs consequences, and is not for a repair."""
    provider: ProviderChange | None = None
    """Makes a provider slow or unreliable. It needs consequences, and is not for a repair."""
    console: ConsoleWork | None = None
    """Has colleagues finish orders in the providers' consoles. It needs consequences, and is not for a repair."""
    aws: list[AwsStep] | None = Field(None, min_length=1, max_length=200)
    """Makes calls to the AWS account. It needs cloud, and is not for a repair. In setup, these steps come first."""
    shell: str | None = Field(None, min_length=1)
    """Runs bash in the workbench, with the agent's access. It needs consequences or cloud, and is only for a repair."""
    needs: list[Right] = Field(default_factory=list, max_length=20, exclude_if=lambda rights: not rights)
    """The rights in Kubernetes that a shell step uses, such as patch deployments.apps or create pods/exec.

    The reads that kubectl makes for those need not be listed.
    """
    because: str = Field("", max_length=200, exclude_if=lambda text: not text)
    """The reason that the change's author gave. Steps with the same one make a commit in the team's repository."""

    @model_validator(mode="after")
    def _applies_an_object(self) -> Self:
        if self.apply is not None:
            metadata = self.apply.get("metadata")
            name = metadata.get("name") if isinstance(metadata, dict) else None
            if not all(isinstance(text, str) for text in (name, self.apply.get("apiVersion"), self.apply.get("kind"))):
                raise ValueError("apply needs an object with apiVersion, kind and metadata.name")
        return self

    @model_validator(mode="after")
    def _needs_rights_only_as_a_script(self) -> Self:
        if self.needs and not self.shell:
            raise ValueError("needs is for a shell step, since the rights of any other follow from it")
        return self

    @property
    def verb(self) -> str:
        return next(iter(self.as_json()))

    @property
    def target(self) -> str | None:
        """The object that this step changes."""
        if self.apply:
            return ref_of(self.apply)
        if self.delete:
            return self.delete.object or self.delete.pods_of
        change = self.patch or self.exec
        return change.object if change else self.restart or self.reconnect

    @property
    def subject(self) -> str | None:
        """The object that this step changes or waits for."""
        return self.wait.rolled_out if self.wait else self.target

    @property
    def restarts(self) -> bool:
        """Whether the step only replaces its target's pods."""
        return bool(self.restart or self.reconnect or (self.delete and self.delete.pods_of))

    @property
    def summary(self) -> str:
        pods = "the pods of " if self.delete and self.delete.pods_of else ""
        return f"{self.verb} {pods}{self.target or ''}".strip()


Steps = Annotated[list[Step], Field(max_length=50)]


def refuse_verbs(steps: Steps, *verbs: str) -> Steps:
    """Returns the steps, or raises ValueError if one of them has one of these verbs."""
    if found := next((step.verb for step in steps if step.verb in verbs), None):
        raise ValueError(f"{'an' if found[0] in 'ae' else 'a'} {found} step cannot be used here")
    return steps
