"""Lays the platform's own objects over an App: policies, quotas, and other teams' tools for the noise to change."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from kubedrill import assets
from kubedrill.apps.custom.components import Component, component_in
from kubedrill.apps.custom.confining import containers_of
from kubedrill.files.templates import render_objects
from kubedrill.model.apps.spec import ComponentSpec
from kubedrill.model.base import KubeObject
from kubedrill.model.episode import Namespaces
from kubedrill.model.images import Images
from kubedrill.model.objects import amount, by_ref

TOOLS = {"team-wiki": [], "asset-mirror": [], "status-board": ["team-wiki", "asset-mirror"]}
"""The other teams' tools, each with those that it calls."""

_NAMING_LABELS = ("app", "app.kubernetes.io/name", "app.kubernetes.io/instance", "app.kubernetes.io/component")
_MI = 2**20


def tools_beside(objects: Sequence[KubeObject], images: Images) -> tuple[list[Component], list[KubeObject]]:
    """Returns the tools and their objects, which are labelled like the App's, so that no label marks a cause."""
    made = render_objects(assets.OVERLAY, "tools", tools=TOOLS, images=images)
    for tool in made:
        metadata = tool["metadata"]
        for like in (obj["metadata"] for obj in objects if obj["kind"] == tool["kind"]):
            labels = {
                key: metadata["name"] if key in _NAMING_LABELS else text for key, text in like.get("labels", {}).items()
            }
            metadata["labels"] = labels | metadata.get("labels", {})
            metadata["annotations"] = like.get("annotations", {}) | metadata.get("annotations", {})
    specs = {
        name: ComponentSpec(workload=f"Deployment/{name}", service=name, calls=calls, config=f"{name}-config")
        for name, calls in TOOLS.items()
    }
    return [component_in(by_ref(made), name, spec) for name, spec in specs.items()], made


@dataclass(frozen=True)
class Overlay:
    components: dict[str, Component]
    entry: str
    objects: Sequence[KubeObject]

    def callers(self, part: Component) -> list[Component]:
        return [caller for caller in self.components.values() if part.role in caller.spec.calls]

    @cached_property
    def postgres(self) -> Component | None:
        return next((part for part in self.components.values() if part.spec.postgres), None)

    @cached_property
    def valkey(self) -> Component | None:
        return next((part for part in self.components.values() if part.spec.valkey), None)

    @cached_property
    def default_mi(self) -> int:
        """The limit of a container that sets none. An init container often runs the application's own program."""
        return max(128, *(part.memory_mi for part in self.components.values() if not part.spec.is_datastore))

    @cached_property
    def quota_mi(self) -> int:
        """The memory quota, which has room for every workload to surge at once and for some batch jobs."""
        limits = (
            _copies(obj) * amount(container.get("resources", {}).get("limits", {}).get("memory", self.default_mi * _MI))
            for obj in self.objects
            for container in containers_of(obj)
        )
        return 2 * round(sum(limits) / _MI) + 4 * self.default_mi

    @cached_property
    def quota_pods(self) -> int:
        return 2 * sum(_copies(obj) for obj in self.objects if containers_of(obj)) + 12

    @cached_property
    def quota_services(self) -> int:
        return max(60, 2 * sum(obj["kind"] == "Service" for obj in self.objects))

    @cached_property
    def claim_sizes(self) -> list[float]:
        claims = [obj for obj in self.objects if obj["kind"] == "PersistentVolumeClaim"]
        claims += [
            one for obj in self.objects for one in obj.get("spec", {}).get("volumeClaimTemplates", []) * _copies(obj)
        ]
        return [amount(claim["spec"].get("resources", {}).get("requests", {}).get("storage", 0)) for claim in claims]

    def rendered(self, namespaces: Namespaces) -> list[KubeObject]:
        return render_objects(assets.OVERLAY, "manifests", overlay=self, ns=namespaces)


def _copies(obj: KubeObject) -> int:
    return int(obj.get("spec", {}).get("replicas", 1))
