"""Finds each of an App's components among its objects, and gives them the shape that portable Faults expect."""

from dataclasses import dataclass

from kubedrill.model.apps.spec import ComponentSpec, SecretKey
from kubedrill.model.base import KubeObject
from kubedrill.model.objects import amount, pod_template
from kubedrill.model.problems import Problem, ProblemsError, suggestion

_MI = 2**20


@dataclass(frozen=True)
class Component:
    role: str
    spec: ComponentSpec
    workload: KubeObject
    service: KubeObject | None
    selector: dict[str, str]
    """The labels of its pods and no others."""

    @property
    def name(self) -> str:
        return str(self.workload["metadata"]["name"])

    @property
    def container(self) -> KubeObject:
        container: KubeObject = self.workload["spec"]["template"]["spec"]["containers"][0]
        return container

    @property
    def port(self) -> int:
        return int(self.service["spec"]["ports"][0]["port"]) if self.service else 0

    @property
    def pod_ports(self) -> list[int]:
        """The ports of its pods that its Service leads to, with the main one first."""
        containers = self.workload["spec"]["template"]["spec"]["containers"]
        named = {port.get("name"): port["containerPort"] for one in containers for port in one.get("ports", [])}
        targets = (
            port.get("targetPort", port["port"]) for port in (self.service or {}).get("spec", {}).get("ports", [])
        )
        return [number for target in targets if isinstance(number := named.get(target, target), int)]

    @property
    def replicas(self) -> int:
        return int(self.workload["spec"]["replicas"])

    @property
    def memory_mi(self) -> int:
        return round(amount(self.container["resources"]["limits"]["memory"]) / _MI)

    @property
    def protocol(self) -> str:
        return "postgresql" if self.spec.postgres else "resp" if self.spec.valkey else self.spec.protocol


def component_in(objects: dict[str, KubeObject], role: str, spec: ComponentSpec) -> Component:
    """Returns a component, and changes its objects in place. A problem is placed within the component's spec."""
    workload = _named(objects, spec.workload, "workload")
    service = _named(objects, f"Service/{spec.service}", "service") if spec.service else None
    if spec.config:
        settings = _named(objects, f"ConfigMap/{spec.config}", "config").get("data", {})
        for callee, key in spec.addresses.items():
            if key not in settings:
                raise _refusal(
                    f"ConfigMap/{spec.config} has no key {key}{suggestion(key, settings)}", "addresses", callee
                )
    elif spec.addresses:
        raise _refusal("addresses needs config", "addresses")
    workload["spec"].setdefault("replicas", 1)
    _put_first(workload["spec"]["template"]["spec"]["containers"], spec.container, "container")
    if service:
        _put_first(service["spec"].get("ports", []), spec.port, "port")
    part = Component(role, spec, workload, service, _selector(workload, objects))
    if service and not part.pod_ports:
        raise _refusal(f"Service/{spec.service} leads to no port of {spec.workload}", "service")
    resources = part.container.setdefault("resources", {})
    resources.setdefault("limits", {}).setdefault("memory", f"{spec.memory_mi}Mi")
    resources.setdefault("requests", {}).setdefault("memory", f"{min(32, part.memory_mi)}Mi")
    _add_logins(part, objects)
    return part


def _named(objects: dict[str, KubeObject], ref: str, *where: str) -> KubeObject:
    if ref not in objects:
        raise _refusal(f"the source has no {ref}{suggestion(ref, objects)}", *where)
    return objects[ref]


def _selector(workload: KubeObject, objects: dict[str, KubeObject]) -> dict[str, str]:
    # A chart may give several workloads the same label app, even one that is the name of one of them.
    label = workload["spec"]["template"]["metadata"]["labels"]["app"]
    templates = filter(None, map(pod_template, objects.values()))
    bearers = sum(template["metadata"]["labels"]["app"] == label for template in templates)
    is_its_own = bearers == 1 and label == workload["metadata"]["name"]
    return {"app": label} | ({} if is_its_own else workload["spec"]["selector"].get("matchLabels", {}))


def _put_first(items: list[KubeObject], wanted: int | str | None, field: str) -> None:
    """Moves the main container or port to the front, where Faults and kubectl look for it."""
    found = [item for item in items if wanted in (None, item.get("name"), item.get("port"))]
    if not found:
        known = ", ".join(str(item.get("name") or item.get("port")) for item in items) or "none"
        raise _refusal(f"there is no such {field}; it has {known}", field)
    items.sort(key=lambda item: item is not found[0])


def _add_logins(part: Component, objects: dict[str, KubeObject]) -> None:
    """Lets psql and valkey-cli connect with no arguments in a datastore's pod, as they do in the shop's."""

    def password(place: SecretKey, *where: str) -> KubeObject:
        keys = _named(objects, f"Secret/{place.secret}", *where, "secret").get("stringData", {})
        if place.key not in keys:
            raise _refusal(f"Secret/{place.secret} has no key {place.key}{suggestion(place.key, keys)}", *where, "key")
        return {"valueFrom": {"secretKeyRef": {"name": place.secret, "key": place.key}}}

    variables: dict[str, KubeObject] = {}
    if (part.spec.postgres or part.spec.valkey) and not part.service:
        raise _refusal("a datastore needs a Service", "service")
    if postgres := part.spec.postgres:
        variables |= {"PGUSER": {"value": postgres.admin.user}, "PGDATABASE": {"value": postgres.database}}
        variables["PGPASSWORD"] = password(postgres.admin.password, "postgres", "admin", "password")
        if postgres.app:
            variables["APP_PASSWORD"] = password(postgres.app.password, "postgres", "app", "password")
    if part.spec.valkey and part.spec.valkey.password:
        variables["REDISCLI_AUTH"] = password(part.spec.valkey.password, "valkey", "password")
    env = part.container.setdefault("env", [])
    env += [{"name": name, **value} for name, value in variables.items() if all(name != one["name"] for one in env)]


def _refusal(message: str, *where: str) -> ProblemsError:
    return ProblemsError([Problem(where, message)])
