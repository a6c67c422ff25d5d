"""Compares the probes and the security settings of a workload's containers with what they were before."""

from collections.abc import Callable, Iterator

from kubedrill.model.base import KubeObject

_PROBES = ("readinessProbe", "livenessProbe")
_SAFE: dict[str, Callable[[KubeObject], bool]] = {
    "runAsNonRoot: true": lambda context: context.get("runAsNonRoot") is True,
    "readOnlyRootFilesystem: true": lambda context: context.get("readOnlyRootFilesystem") is True,
    "allowPrivilegeEscalation: false": lambda context: context.get("allowPrivilegeEscalation") is False,
    "the seccomp profile": lambda context: context.get("seccompProfile", {}).get("type", "Unconfined") != "Unconfined",
    "capabilities.drop: [ALL]": lambda context: (
        "ALL" in map(str.upper, context.get("capabilities", {}).get("drop", []))
    ),
}


def lost_security(ref: str, before: KubeObject, now: KubeObject) -> Iterator[tuple[str, str]]:
    """Yields the name of each setting that the pod spec `now` has lost, and a sentence that says so."""
    for field in ("containers", "initContainers"):
        earlier, current = _contexts(before, field), _contexts(now, field)
        for setting, is_safe in _SAFE.items():
            if earlier and all(map(is_safe, earlier)) and not all(map(is_safe, current)):
                yield setting, f"{setting} of {ref} is gone"
    for capability in sorted(_added_capabilities(now) - _added_capabilities(before)):
        yield capability, f"{ref} now adds the capability {capability}"


def _contexts(pod: KubeObject, field: str) -> list[KubeObject]:
    return [pod.get("securityContext", {}) | one.get("securityContext", {}) for one in pod.get(field, [])]


def _added_capabilities(pod: KubeObject) -> set[str]:
    contexts = _contexts(pod, "containers") + _contexts(pod, "initContainers")
    return {name for context in contexts for name in context.get("capabilities", {}).get("add", [])}


def weaker_probes(ref: str, before: KubeObject, now: KubeObject, factor: float) -> Iterator[tuple[str, str]]:
    """Yields the name of each probe that proves less in the pod spec `now`, and a sentence that says how."""
    has_sidecar = len(now["containers"]) > 1 or any(one.get("restartPolicy") for one in now.get("initContainers", []))
    for old in before["containers"]:
        for new in _successors(old, now["containers"]):
            for name in (name for name in _PROBES if name in old):
                if name not in new:
                    yield name, f"the {name} of {ref} is gone"
                elif not _is_as_strict(old[name], new[name]):
                    yield name, f"the {name} of {ref} no longer asks what it did"
                # With one container, only the service can answer, on whichever port it has moved to.
                elif has_sidecar and _port(old, name) != _port(new, name):
                    yield name, f"the {name} of {ref} asks at another port, where a sidecar may answer"
                elif _time_to_fail_s(new[name]) > factor * _time_to_fail_s(old[name]):
                    yield name, f"the {name} of {ref} is more than {factor:g} times as loose as it was"


def _successors(old: KubeObject, containers: list[KubeObject]) -> list[KubeObject]:
    """Returns every container that may be doing the old one's work, since a sidecar can take over its name."""

    def traits(container: KubeObject) -> set[object]:
        command = (*container.get("command", []), *container.get("args", []))
        ports = (port["containerPort"] for port in container.get("ports", []))
        return set(filter(None, (container.get("name"), command, *ports)))

    return [one for one in containers if traits(one) & traits(old)] or containers


def _is_as_strict(old: KubeObject, new: KubeObject) -> bool:
    """Returns whether the new probe tests at least what the old one did.

    A manifest cannot show whether another path or command can ever fail, so they must stay the same.
    """
    if "exec" in old or "exec" in new:
        return old.get("exec") == new.get("exec")
    (old_kind, asked), (new_kind, asks) = _handler(old), _handler(new)
    # Any reply proves that the port is open.
    same = old_kind == "tcpSocket" or (
        old_kind == new_kind and all(asked.get(field) == asks.get(field) for field in ("path", "service"))
    )
    return same and asked.get("host") == asks.get("host")


def _handler(probe: KubeObject) -> tuple[str, KubeObject]:
    return next((kind, probe[kind]) for kind in ("httpGet", "tcpSocket", "grpc", "exec") if kind in probe)


def _port(container: KubeObject, probe: str) -> object:
    port = _handler(container[probe])[1].get("port")
    named = {one["name"]: one["containerPort"] for one in container.get("ports", []) if "name" in one}
    return named.get(port, port)


def _time_to_fail_s(probe: KubeObject) -> float:
    each_s = probe.get("periodSeconds", 10) + probe.get("timeoutSeconds", 1)
    return float(probe.get("initialDelaySeconds", 0) + probe.get("failureThreshold", 3) * each_s)
