"""Works out the placeholders and targets that an App offers to Faults. One that is missing is a capability it lacks."""

import re
from collections.abc import Collection, Mapping

from kubedrill.apps.custom.components import Component
from kubedrill.apps.custom.overlay import Overlay
from kubedrill.apps.manifest_fields import manifest_fields
from kubedrill.apps.resolved import Targets, Values
from kubedrill.model.base import KubeObject
from kubedrill.model.images import next_tag_of

# A batch job of the Fault connection-hog opens at least this many.
_FEW_CONNECTIONS = 60


def targets_among(overlay: Overlay, roles: Collection[str], objects: Mapping[str, KubeObject]) -> Targets:
    parts = [part for part in overlay.components.values() if part.role in roles]
    services = [part for part in parts if not part.spec.is_datastore]
    return Targets(
        components={part.role: _fields(part, overlay, objects) for part in parts},
        services=[part.role for part in services],
        http_services=[part.role for part in services if part.service and part.protocol == "http"],
        calls={
            (caller.role, callee): _call_fields(overlay, caller, overlay.components[callee], objects)
            for caller in services
            for callee in caller.spec.calls
        },
    )


def component_values(overlay: Overlay, targets: Targets) -> Values:
    """Returns ${shop.NAME.field}. The datastores also go by what they are, whatever the App calls them."""
    stores = {"postgres": overlay.postgres, "valkey": overlay.valkey}
    named = {role: fields for role, fields in targets.components.items() if role not in stores}
    named |= {kind: targets.components[part.role] for kind, part in stores.items() if part}
    return {f"shop.{role}.{field}": value for role, fields in named.items() for field, value in fields.items()}


def _fields(part: Component, overlay: Overlay, objects: Mapping[str, KubeObject]) -> Values:
    fields: Values = {
        "role": part.role,
        "name": part.name,
        "workload": part.spec.workload,
        "replicas": part.replicas,
        "memoryMi": part.memory_mi,
        "selector": dict(part.selector),
        "label": part.selector["app"],
        "nextImage": next_tag_of(part.container["image"]),
        "ingressPolicy": f"{part.name}-ingress",
        **manifest_fields(part.workload, part.service),
    }
    if part.service:
        fields |= {"service": part.spec.service, "port": part.port, "targetPort": part.pod_ports[0]}
    if part.spec.calls:
        fields["egressPolicy"] = f"{part.name}-egress"
    if part.spec.config:
        settings = objects[f"ConfigMap/{part.spec.config}"].get("data", {})
        fields |= {"config": part.spec.config, "settings": settings}
        fields |= {f"settings.{key}": text for key, text in settings.items()}
    if clients := [caller.spec.workload for caller in overlay.callers(part)]:
        fields |= {"client": clients[0], "clients": [*clients]}
    return fields | {name: value for name, value in _datastore_fields(part).items() if value}


def _datastore_fields(part: Component) -> Values:
    if postgres := part.spec.postgres:
        return {
            "busyTable": postgres.busy_table,
            "appRole": postgres.app.user if postgres.app else None,
            "appSecret": postgres.app.password.secret if postgres.app else None,
            "hasFewConnections": bool(postgres.max_connections and postgres.max_connections <= _FEW_CONNECTIONS),
        }
    if valkey := part.spec.valkey:
        return {"cli": valkey.client, "maxMemoryMi": valkey.max_memory_mi, "hasNoPassword": not valkey.password}
    return {}


def _call_fields(overlay: Overlay, caller: Component, callee: Component, objects: Mapping[str, KubeObject]) -> Values:
    # The first rule of an ingress policy admits the monitoring, and one rule for each caller follows.
    fields: Values = {
        "rule": 1 + overlay.callers(callee).index(caller),
        "egressRule": caller.spec.calls.index(callee.role),
    }
    if key := caller.spec.addresses.get(callee.role):
        address = objects[f"ConfigMap/{caller.spec.config}"]["data"][key]
        fields |= {"setting": key, "address": address}
        fields |= _around_host(address, str(callee.spec.service))
    return fields


def _around_host(address: str, service: str) -> Values:
    """Splits an address at its host. The same name may be the scheme, the user or the path, as in http://api/api."""
    for lead in ("@", "//", "host=", ""):
        if found := re.search(f"{lead}({re.escape(service)})(?!://)", address):
            return {"beforeHost": address[: found.start(1)], "afterHost": address[found.end(1) :]}
    return {}
