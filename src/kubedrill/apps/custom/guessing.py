"""Guesses an App's components and their calls from its objects, as a draft for its author to check."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from pydantic import ValidationError

from kubedrill.model.apps.spec import ComponentSpec, DatabaseLogin, Postgres, SecretKey, Valkey
from kubedrill.model.base import KubeObject, ref_of
from kubedrill.model.objects import by_ref

_OTHER_PROTOCOLS = {
    3306: "mysql",
    5432: "postgresql",
    5672: "amqp",
    6379: "resp",
    9092: "kafka",
    11211: "memcached",
    27017: "mongodb",
}


def guess_components(objects: Sequence[KubeObject], release: str) -> dict[str, ComponentSpec]:
    workloads = [
        obj for obj in objects if obj["kind"] in ("Deployment", "StatefulSet") and obj["spec"].get("replicas", 1)
    ]
    roles = {
        re.sub("[^a-z0-9]+", "-", one["metadata"]["name"].removeprefix(f"{release}-"))[:50]: one for one in workloads
    }
    services = {role: _services_of(workload, objects) for role, workload in roles.items()}
    named = by_ref(objects)
    components = {}
    for role, workload in roles.items():
        settings = json.dumps([workload["spec"]["template"]["spec"], *_mounted(workload, named)])
        hosts = {
            other: [one["metadata"]["name"] for one in found] for other, found in services.items() if other != role
        }
        calls = [other for other, names in hosts.items() if any(_names_host(settings, name) for name in names)]
        config, addresses = _addresses(workload, named, {callee: hosts[callee][0] for callee in calls})
        service = next(iter(services[role]), None)
        port = _main_port(service) if service else {}
        components[role] = ComponentSpec(
            workload=ref_of(workload),
            service=service["metadata"]["name"] if service else None,
            port=port["port"] if service and port is not service["spec"]["ports"][0] else None,
            protocol=_OTHER_PROTOCOLS.get(port.get("port", 0), "http"),
            calls=calls,
            config=config,
            addresses=addresses,
        )
    return _with_datastores(components, named)


def guess_entry(components: dict[str, ComponentSpec], objects: Sequence[KubeObject]) -> str | None:
    """Returns the component that an Ingress leads to, or else the one with the fewest callers and the most calls."""
    routes = json.dumps([obj.get("spec") for obj in objects if obj.get("kind") in ("Ingress", "HTTPRoute")])

    def rank(role: str) -> tuple[bool, bool, int, int]:
        part = components[role]
        callers = sum(role in other.calls for other in components.values())
        return f'"{part.service}"' not in routes, part.protocol != "http", callers, -len(part.calls)

    return min((role for role, part in components.items() if part.service), key=rank, default=None)


def _services_of(workload: KubeObject, objects: Sequence[KubeObject]) -> list[KubeObject]:
    """Returns the Services that select a workload's pods, with the likeliest main one first."""
    labels = workload["spec"]["template"].get("metadata", {}).get("labels", {}).items()
    services = (obj for obj in objects if obj["kind"] == "Service" and obj["spec"].get("ports"))
    found = [one for one in services if one["spec"].get("selector") and one["spec"]["selector"].items() <= labels]

    def rank(service: KubeObject) -> tuple[bool, bool, int]:
        name = service["metadata"]["name"]
        return bool(re.search("metrics|ssh", name)), service["spec"].get("clusterIP") == "None", len(name)

    return sorted(found, key=rank)


def _main_port(service: KubeObject) -> KubeObject:
    ports: list[KubeObject] = service["spec"]["ports"]
    return next((port for port in ports if port.get("name") in ("http", "web")), ports[0])


def _names_host(text: str, service: str) -> bool:
    # A name that is the whole value of `name` or the like refers to another object, and not to a host.
    text = re.sub(r'"(name|secretName|claimName|serviceAccountName|image)": "[^"]*"', "", text)
    return bool(re.search(rf"(?<![\w.-]){re.escape(service)}(?![\w-])", text))


def _mounted(workload: KubeObject, named: dict[str, KubeObject]) -> Iterator[object]:
    """Yields the content of each ConfigMap and Secret that a workload's pods refer to."""
    names = set(re.findall(r'"(?:name|secretName)": "([^"]*)"', json.dumps(workload["spec"]["template"]["spec"])))
    for obj in (named.get(f"{kind}/{name}", {}) for name in sorted(names) for kind in ("ConfigMap", "Secret")):
        yield dict(_settings(obj))


def _settings(obj: KubeObject) -> list[tuple[str, str]]:
    # NO_PROXY lists hosts whether or not they are called.
    return [item for item in (obj.get("stringData") or obj.get("data", {})).items() if item[0].upper() != "NO_PROXY"]


def _addresses(
    workload: KubeObject, named: dict[str, KubeObject], hosts: dict[str, str]
) -> tuple[str | None, dict[str, str]]:
    for source in workload["spec"]["template"]["spec"]["containers"][0].get("envFrom", []):
        name = source.get("configMapRef", {}).get("name")
        settings = _settings(named.get(f"ConfigMap/{name}", {}))
        if found := {
            callee: key for callee, host in hosts.items() for key, text in settings if _names_host(str(text), host)
        }:
            return name, found
    return None, {}


def _with_datastores(components: dict[str, ComponentSpec], named: dict[str, KubeObject]) -> dict[str, ComponentSpec]:
    """Marks the first server of each kind, where its image's usual variables say enough about it."""
    marked = dict(components)
    for kind, protocol, guess in (("postgres", "postgresql", _postgres), ("valkey", "resp", _valkey)):
        for role, part in [(role, part) for role, part in components.items() if part.protocol == protocol][:1]:
            with suppress(KeyError, ValidationError):
                container = named[part.workload]["spec"]["template"]["spec"]["containers"][0]
                marked[role] = part.model_copy(update={kind: guess(container, named), "protocol": "http"})
    return marked


def _variables(container: KubeObject, named: dict[str, KubeObject]) -> tuple[dict[str, str], dict[str, SecretKey]]:
    """Returns the value of each variable of a container, and the place of those that are in a Secret."""
    texts: dict[str, str] = {}
    secrets: dict[str, SecretKey] = {}
    for source in container.get("envFrom", []):
        name = source.get("secretRef", {}).get("name")
        stored = dict(_settings(named.get(f"Secret/{name}", {})))
        texts |= dict(_settings(named.get(f"ConfigMap/{source.get('configMapRef', {}).get('name')}", {}))) | stored
        secrets |= {key: SecretKey(secret=name, key=key) for key in stored}
    for one in container.get("env", []):
        if ref := one.get("valueFrom", {}).get("secretKeyRef"):
            secrets[one["name"]] = SecretKey(secret=ref["name"], key=ref["key"])
        texts |= {one["name"]: one["value"]} if "value" in one else {}
    return texts, secrets


def _postgres(container: KubeObject, named: dict[str, KubeObject]) -> Postgres:
    texts, secrets = _variables(container, named)
    login = DatabaseLogin(user=texts.get("POSTGRES_USER", "postgres"), password=secrets["POSTGRES_PASSWORD"])
    database = texts.get("POSTGRES_DB") or texts.get("POSTGRES_DATABASE") or login.user
    # In Bitnami's image the named user is no superuser, and this variable has the password of the one that is.
    if password := secrets.get("POSTGRES_POSTGRES_PASSWORD"):
        return Postgres(database=database, admin=DatabaseLogin(user="postgres", password=password), app=login)
    return Postgres(database=database, admin=login)


def _valkey(container: KubeObject, named: dict[str, KubeObject]) -> Valkey:
    secrets = _variables(container, named)[1]
    password = secrets.get("VALKEY_PASSWORD") or secrets.get("REDIS_PASSWORD")
    return Valkey(client="redis-cli" if "redis" in container["image"] else "valkey-cli", password=password)
