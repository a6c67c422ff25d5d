"""Compares an object before and after a write: which values differ, and what its pods would run."""

import difflib
import json
import shlex
from collections.abc import Iterator

from kubedrill.model.base import KubeObject
from kubedrill.model.objects import LAST_APPLIED, content_of, pod_template, redacted

STDIN = "<stdin>"

_ENTRYPOINT = "<entrypoint>"
_KEPT_METADATA = ("labels", "annotations", "finalizers", "ownerReferences")
_PROBES = ("startupProbe", "readinessProbe", "livenessProbe")


def differences(before: KubeObject | None, after: KubeObject | None) -> tuple[list[str], str]:
    """Returns the JSON pointers of the values that differ, and a diff of those values for a person to read."""
    old, new = (dict(_values(_authored(obj))) if obj else {} for obj in (before, after))
    fields = [pointer for pointer in old | new if old.get(pointer) != new.get(pointer)]
    lines = []
    for pointer in fields:
        was, now = old.get(pointer), new.get(pointer)
        if was and now and "\n" in was + now:
            changed = list(difflib.unified_diff(was.splitlines(), now.splitlines(), n=0, lineterm=""))[2:]
            lines += [f"{pointer}:", *(f"  {line}" for line in changed if not line.startswith("@@"))]
        elif was is None or now is None:
            lines.append(f"{'-' if now is None else '+'} {pointer}: {now or was or ''}")
        else:
            lines.append(f"{pointer}: {was} -> {now}")
    return fields, "\n".join(lines)


def _authored(obj: KubeObject) -> KubeObject:
    """Returns the parts of an object that a user writes, with Secrets redacted and key defaults made explicit."""
    obj = redacted(obj)
    metadata = {name: obj["metadata"][name] for name in _KEPT_METADATA if obj["metadata"].get(name)}
    annotations = {key: text for key, text in metadata.pop("annotations", {}).items() if key != LAST_APPLIED}
    metadata |= {"annotations": annotations} if annotations else {}
    if obj["kind"] == "NetworkPolicy":
        obj = obj | {"spec": _with_explicit_wildcards(obj["spec"])}
    if obj["kind"] == "Scale":
        # The API server leaves out a count of 0, and the empty spec would pass for a field of its own.
        obj = obj | {"spec": {"replicas": 0} | obj.get("spec", {})}
    return content_of(obj) | ({"metadata": metadata} if metadata else {})


def _with_explicit_wildcards(spec: KubeObject) -> KubeObject:
    """Gives each NetworkPolicy rule its empty peers and ports. They allow everything, so a diff must show them."""
    return spec | {
        direction: [{peers: [], "ports": []} | rule for rule in spec[direction]]
        for direction, peers in (("ingress", "from"), ("egress", "to"))
        if direction in spec
    }


def _values(value: object, pointer: str = "") -> Iterator[tuple[str, str]]:
    # An empty map or list is a value of its own: an empty rule of a NetworkPolicy allows everything.
    if isinstance(value, dict | list) and value:
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _values(part, f"{pointer}/{str(key).replace('~', '~0').replace('/', '~1')}")
    elif pointer:
        yield pointer, value if isinstance(value, str) else json.dumps(value)


def commands_of(before: KubeObject | None, after: KubeObject) -> list[str]:
    """Lists the commands that the write would start.

    A changed pod template starts all of its containers, and a changed pod starts only its new ones.
    """
    if after["kind"] == "Pod":
        started = [container for container in _containers(after) if container not in _containers(before)]
    else:
        started = [] if before and pod_template(before) == pod_template(after) else _containers(after)
    return [" ".join(words) for container in started for words in (_command(container), *_hooks(container))]


def new_containers(before: KubeObject | None, after: KubeObject) -> list[str]:
    """Describes each container that the write adds, so that a question can lead with its image and command."""
    known = {container["name"] for container in _containers(before)}
    return [
        f"The container {container['name']}, of {container.get('image')}, runs: {shlex.join(_command(container))}"
        for container in _containers(after)
        if container["name"] not in known
    ]


def _containers(obj: KubeObject | None) -> list[KubeObject]:
    pod = obj and (obj if obj["kind"] == "Pod" else pod_template(obj))
    spec = pod["spec"] if pod else {}
    return [one for name in ("initContainers", "containers", "ephemeralContainers") for one in spec.get(name, [])]


def _command(container: KubeObject) -> list[str]:
    words = [*container.get("command", []), *container.get("args", [])] or [_ENTRYPOINT]
    return [*words, STDIN] if container.get("stdin") else words


def _hooks(container: KubeObject) -> list[list[str]]:
    lifecycle = container.get("lifecycle", {})
    handlers = [*(container.get(probe) for probe in _PROBES), lifecycle.get("postStart"), lifecycle.get("preStop")]
    return [handler["exec"].get("command", []) for handler in handlers if handler and "exec" in handler]
