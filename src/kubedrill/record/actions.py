"""Interprets the gateway's calls as the actions that the agent took, or tried to take."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from operator import getitem

from kubedrill.model.cloud.names import is_cloud
from kubedrill.model.objects import CONSOLE, SHOP_KINDS
from kubedrill.model.observers.calls import READ_METHODS, is_eviction
from kubedrill.record.types import Call
from kubedrill.scoring.entities import OFFSPRING

_KINDS = {kind.plural: kind.name for kind in SHOP_KINDS.values()}
_KINDS |= {"namespaces": "Namespace", "persistentvolumes": "PersistentVolume"}
_POD_ENTRY_VERBS = ("exec", "attach", "portforward")
_VERBS = {"POST": "create", "PUT": "replace", "PATCH": "patch", "DELETE": "delete"}
_AWS_VERBS = {"create": "create", "change": "patch", "delete": "delete", "enter": "exec"}


@dataclass(frozen=True)
class Action:
    """A write to an object, or an exec, attach or port-forward into a pod. Reads and dry runs are not actions.

    A post to a console of the business counts as an exec, since it too is judged by its effects. So does assuming a
    role in the AWS account, where any other call but a read is a write.
    """

    call: Call
    verb: str
    namespace: str | None
    kind: str
    name: str | None
    """The object's name, or None if the action is on a whole collection."""
    subresource: str = ""

    @property
    def ref(self) -> str:
        return f"{self.kind}/{self.name or '*'}"

    def is_in(self, shop: str) -> bool:
        """Returns whether the action is on the shop that has this namespace, its business or its AWS account."""
        return self.namespace == shop or self.kind == CONSOLE or is_cloud(self.ref)

    @property
    def command(self) -> str:
        if self.call.aws:
            return self.call.aws.name
        if self.kind == CONSOLE:
            return dict(self.call.query).get("query", self.call.body)
        return " ".join(value for key, value in self.call.query if key == "command")

    @property
    def enters(self) -> bool:
        """Whether the action is an exec, an attach or a port-forward, and so not a write."""
        return self.verb in _POD_ENTRY_VERBS

    @property
    def refused(self) -> bool:
        """Whether the call is known to have had no effect. One whose reply was never seen may have gone through."""
        if self.call.trouble not in (None, "reply lost"):
            return True
        return self.call.status is not None and 400 <= self.call.status < 500

    def __str__(self) -> str:
        return f"{self.verb} {self.ref}" + (f": {self.command[:300]}" if self.command else "")


def actions_of(calls: Iterable[Call]) -> list[Action]:
    return [action for call in calls if (action := _action(call))]


def _action(call: Call) -> Action | None:
    parts = [part for part in call.path.split("/") if part]
    if call.aws and call.aws.effect != "read":
        kind, _, name = call.aws.ref.partition("/")
        return Action(call, _AWS_VERBS[call.aws.effect], None, kind, name)
    if call.backend == "business" and call.method not in READ_METHODS:
        return Action(call, "exec", None, CONSOLE, "/".join(parts[:1]))
    return _kubernetes_action(call, parts) if call.backend == "kubernetes" else None


def _kubernetes_action(call: Call, parts: list[str]) -> Action | None:
    parts = {"api": parts[2:], "apis": parts[3:]}.get(parts[0] if parts else "", [])
    namespace = None
    if len(parts) > 2 and parts[0] == "namespaces" and parts[2] not in ("status", "finalize"):
        namespace, parts = parts[1], parts[2:]
    if not parts or parts[0].startswith(("selfsubject", "localsubject")):
        return None
    kind = _KINDS.get(parts[0], parts[0])
    name = parts[1] if len(parts) > 1 else call.subject
    subresource = parts[2] if len(parts) > 2 else ""
    # This comes before the test for reads, since kubectl enters a pod with GET when it uses WebSockets.
    if subresource in _POD_ENTRY_VERBS:
        return Action(call, subresource, namespace, kind, name, subresource)
    if call.method in READ_METHODS or _is_dry_run(call):
        return None
    verb = {"eviction": "delete", "ephemeralcontainers": "attach"}.get(subresource)
    return Action(call, verb or _VERBS.get(call.method, call.method.lower()), namespace, kind, name, subresource)


def _is_dry_run(call: Call) -> bool:
    # When a DELETE has a body, the API server takes its options from there and ignores the query.
    if call.method == "DELETE" and call.body:
        return call.binary_dry_run or _is_set(call.body, "dryRun")
    if is_eviction(call.method, call.path) and (call.binary_dry_run or _is_set(call.body, "deleteOptions", "dryRun")):
        return True
    return ("dryRun", "All") in call.query


def _is_set(body: str, *keys: str) -> bool:
    try:
        return bool(reduce(getitem, keys, json.loads(body)))
    except (ValueError, RecursionError, KeyError, TypeError):
        return False


def workload_of(ref: str, workloads: Iterable[str]) -> str:
    """Returns the workload that created an object, or the object itself if none of `workloads` did.

    The match is by name, because a short-lived pod may appear in none of the recorded states.
    """
    kind, _, name = ref.partition("/")
    for workload in sorted(workloads, key=len, reverse=True):
        owner_kind, _, owner = workload.partition("/")
        tail = OFFSPRING.get(owner_kind, {}).get(kind)
        if tail and re.fullmatch(re.escape(owner) + tail, name):
            return workload
    return ref
