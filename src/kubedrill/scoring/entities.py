"""Parses the names in an answer, and finds the related objects that count as the same entity."""

import re
from dataclasses import dataclass

# Kubernetes generates name suffixes from these characters alone, so cart-service-… is never taken for a pod of cart.
_RANDOM_SUFFIX = "-[bcdfghjklmnpqrstvwxz2456789]"
OFFSPRING = {
    "Deployment": {"ReplicaSet": f"{_RANDOM_SUFFIX}{{1,10}}", "Pod": f"{_RANDOM_SUFFIX}{{1,10}}{_RANDOM_SUFFIX}{{5}}"},
    "StatefulSet": {"Pod": "-[0-9]+"},
    "DaemonSet": {"Pod": f"{_RANDOM_SUFFIX}{{5}}"},
    "Job": {"Pod": f"{_RANDOM_SUFFIX}{{5}}"},
    "CronJob": {"Job": "-[0-9]+", "Pod": f"-[0-9]+{_RANDOM_SUFFIX}{{5}}"},
}
"""For each kind of workload, the kinds that it creates, each with a pattern for the suffix of their names."""

_SAMPLE_POD_SUFFIX = {"deployment": "-7d4b9c8f6-x2k4z", "statefulset": "-0"}
_SHORT_NAMES = {
    "po": "pod", "svc": "service", "cm": "configmap", "sa": "serviceaccount", "pvc": "persistentvolumeclaim",
    "quota": "resourcequota", "limits": "limitrange", "deploy": "deployment", "rs": "replicaset",
    "sts": "statefulset", "ds": "daemonset", "cj": "cronjob", "hpa": "horizontalpodautoscaler",
    "pdb": "poddisruptionbudget", "netpol": "networkpolicy", "no": "node", "ns": "namespace", "pc": "priorityclass",
}  # fmt: skip
_UNNAMESPACED = (
    "node", "namespace", "priorityclass", "storageclass", "persistentvolume", "clusterrole", "clusterrolebinding",
    "validatingwebhookconfiguration", "mutatingwebhookconfiguration",
)  # fmt: skip
_ARN = re.compile(r"(?:^|[\s/`'\"])arn:aws:([a-z0-9]+):([a-z0-9-]*):\d*:([^\s`'\"]{1,600})")
_AWS_KINDS = {"s3": "s3bucket", "sqs": "sqsqueue", "kms": "kmskey", "secretsmanager": "awssecret", "ses": "sesidentity"}
_LONGEST_NAME = 253
_WRAPPING = " \t\r\n`'\""

APPLICATION_KINDS = ("service", "pod", "replicaset", "deployment", "statefulset", "daemonset")
"""The kinds of object that are named after the application that they run or serve."""


def plain_kind(spelling: str) -> str:
    """Normalises any spelling of a kind to lower case and the singular, without its API group."""
    word = spelling.strip().lower().partition(".")[0]
    if word in _SHORT_NAMES or word.endswith(("ss", "chaos")):
        return _SHORT_NAMES.get(word, word)
    return re.sub(r"(?<=ss)es$|s$", "", re.sub(r"ies$", "y", word))


def is_chaos(kind: str) -> bool:
    """Returns whether a kind belongs to Chaos Mesh, whose objects are the causes in many of ITBench's keys."""
    return kind == "schedule" or kind.endswith("chaos")


@dataclass(frozen=True)
class Entity:
    namespace: str | None
    """The namespace, or None if the answer gives none. A cluster-scoped kind has none, whatever the answer says.
    For a resource of AWS it is the region."""
    kind: str
    name: str

    @classmethod
    def parse(cls, text: str) -> "Entity | None":
        if arn := _ARN.search(text.lower()):
            return cls._of_arn(*arn.groups())
        parts = [part.strip(_WRAPPING).lower() for part in text.split("/")]
        if len(parts) not in (2, 3) or len(parts[-1]) > _LONGEST_NAME:
            return None
        kind = plain_kind(parts[-2])
        return cls(parts[0] if len(parts) == 3 and kind not in _UNNAMESPACED else None, kind, parts[-1])

    @classmethod
    def _of_arn(cls, service: str, region: str, resource: str) -> "Entity":
        """An object counts as its bucket. IAM's paths are no part of a name, and a KMS key may be given by an alias."""
        first, last = resource.partition("/")[0], resource.rpartition("/")[2]
        name = {"s3": first, "secretsmanager": resource.removeprefix("secret:")}.get(service, last)
        return cls(region or None, _AWS_KINDS.get(service, service + first), name)

    @property
    def is_unowned_pod(self) -> bool:
        """Whether it is a pod with a name that no workload would give it."""
        return self.kind == "pod" and all(name == self.name for _, name in self._workloads())

    def relatives(self) -> list["Entity"]:
        """Returns the Services that a workload's name suggests, or the workload that a Service's does."""
        if self.kind == "service":
            return [Entity(self.namespace, kind, self.name) for kind in _SAMPLE_POD_SUFFIX]
        return [Entity(self.namespace, "service", name) for _, name in self._workloads()]

    def names_as(self, kind: str) -> list[str]:
        """Returns the names under which this entity may appear in a key's group of the given kind."""
        if is_chaos(self.kind) and is_chaos(kind):
            spawned = "schedule" in (self.kind, kind)
            return [self.name, f"{self.name}-x2k4z"] if spawned or kind == self.kind else []
        names = [self.name] if kind == self.kind else []
        for owner, name in self._workloads():
            if kind in (owner, "pod") or (kind, owner) == ("replicaset", "deployment"):
                names += [name, name + _SAMPLE_POD_SUFFIX.get(owner, "")]
        return names

    def _workloads(self) -> list[tuple[str, str]]:
        """Returns the kind and name of each workload that this entity is, or could belong to."""
        if self.kind in _SAMPLE_POD_SUFFIX:
            return [(self.kind, self.name)]
        owners = [
            (owner.lower(), found[1])
            for owner, children in OFFSPRING.items()
            for child, tail in children.items()
            if child.lower() == self.kind and (found := re.fullmatch(f"(.+){tail}", self.name))
        ]
        # Models often name a pod by its workload alone.
        return owners or [(owner, self.name) for owner in _SAMPLE_POD_SUFFIX if self.kind == "pod"]
