"""Applies steps to the shop's manifests in memory, which finds a wrong name before a shop is built."""

from dataclasses import dataclass

from jsonpatch import JsonPatchException, JsonPointerException

from kubedrill.model.base import KubeObject, ref_of, split_ref
from kubedrill.model.cloud.names import is_cloud
from kubedrill.model.faults.steps import Step
from kubedrill.model.objects import CLUSTER_DNS, CLUSTER_KINDS, SHOP_KINDS, is_outside
from kubedrill.model.problems import Problem, Where, suggestion
from kubedrill.scoring.entities import OFFSPRING


@dataclass
class DryRun:
    """The shop's manifests, by Kind/name, as the steps so far have left them."""

    objects: dict[str, KubeObject]
    namespace: str
    may_leave: bool
    """Whether steps may reach outside the namespace."""

    def run(self, step: Step) -> Problem | None:
        """Applies a step to the manifests. If the step has a problem, this returns it and changes nothing."""
        verb, spec = step.verb, step.as_json()[step.verb]
        ref = step.subject
        if ref is None:
            return None
        field = [
            name
            for name in ("object", "podsOf", "rolledOut")
            if verb not in ("apply", "restart", "reconnect") and name in spec
        ]
        where: Where = (verb, *field)
        if is_cloud(ref):
            return Problem(where, f"{ref} is in the AWS account, which only aws and shell steps reach")
        if is_outside(ref):
            return self._run_outside(step, ref, where)
        if step.apply:
            return self._apply(step.apply)
        if problem := self.find(ref, workload=not (step.patch or (step.delete and step.delete.object))):
            return problem.under(*where)
        if step.delete and step.delete.object:
            self.objects.pop(ref, None)
        elif step.patch and ref in self.objects:
            try:
                patched = step.patch.applied_to(self.objects[ref])
            except (JsonPatchException, JsonPointerException, KeyError, TypeError) as error:
                return Problem(("patch",), f"cannot patch {ref}: {str(error).split(' in {')[0][:200]}")
            if _identity(patched) != _identity(self.objects[ref]):
                return Problem(("patch",), "a patch cannot change an object's kind, name or namespace")
            self.objects[ref] = patched
        return None

    def find(self, ref: str, *, workload: bool = False) -> Problem | None:
        """Returns a problem if the object is missing, or if it must be a workload and is not."""
        kind = split_ref(ref)[1]
        # The names of pods are known only on the cluster, and those in the AWS account only once it is made.
        if kind == "Pod" or ((is_outside(ref) or is_cloud(ref)) and not workload):
            return None
        if ref not in self.objects:
            return Problem((), f"the shop has no {ref}{suggestion(ref, self.objects)}")
        return Problem((), f"{ref} is not a workload") if workload and kind not in OFFSPRING else None

    def _apply(self, obj: KubeObject) -> Problem | None:
        kind = SHOP_KINDS.get(obj["kind"])
        if kind is None:
            hint = suggestion(obj["kind"], SHOP_KINDS | CLUSTER_KINDS) or f"; it may apply {', '.join(SHOP_KINDS)}"
            return Problem(("apply", "kind"), f"a step may not apply a {obj['kind']}{hint}")
        if obj["apiVersion"] != kind.api_version:
            return Problem(("apply", "apiVersion"), f"must be {kind.api_version} for a {kind.name}")
        if obj["metadata"].get("namespace", self.namespace) != self.namespace:
            return Problem(("apply", "metadata", "namespace"), "is outside the shop's namespace; leave it out")
        self.objects[ref_of(obj)] = obj
        return None

    def _run_outside(self, step: Step, ref: str, where: Where) -> Problem | None:
        namespace, kind, name = split_ref(ref)
        if not self.may_leave:
            rule = "only setup and inject may reach it, and only with scope: cluster"
            return Problem(where, f"{ref} is outside the shop's namespace; {rule}")
        if namespace and ref not in CLUSTER_DNS:
            return Problem(where, f"of {namespace}, a Fault may change only {' and '.join(CLUSTER_DNS)}")
        if kind == "Namespace" and name != self.namespace:
            return Problem(where, "of the Namespaces, a Fault may change only Namespace/${shop.namespace}")
        if step.exec or step.delete or (step.apply and (namespace or kind in ("Node", "Namespace"))):
            return Problem(where, f"this could not be undone; patch {ref} instead")
        return None


def _identity(obj: KubeObject) -> object:
    metadata = obj.get("metadata")
    return isinstance(metadata, dict) and (obj.get("kind"), metadata.get("name"), metadata.get("namespace"))
