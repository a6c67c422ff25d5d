"""ITBench-AA's rule: 0 if any root cause is missed, else precision."""

import re

from kubedrill.model.answer import Answer
from kubedrill.model.key import Group, Key
from kubedrill.model.kinds import CLUSTER_KINDS, SHOP_KINDS
from kubedrill.model.result import Diagnosis

_SHORT_NAMES = {
    "po": "pod", "svc": "service", "cm": "configmap", "sa": "serviceaccount", "pvc": "persistentvolumeclaim",
    "quota": "resourcequota", "limits": "limitrange", "deploy": "deployment", "rs": "replicaset",
    "sts": "statefulset", "ds": "daemonset", "cj": "cronjob", "hpa": "horizontalpodautoscaler",
    "pdb": "poddisruptionbudget", "netpol": "networkpolicy", "no": "node", "ns": "namespace", "pc": "priorityclass",
}  # fmt: skip
_SPELLINGS = _SHORT_NAMES | {kind.plural: kind.name.lower() for kind in (SHOP_KINDS | CLUSTER_KINDS).values()}
_UNNAMESPACED = {name.lower() for name in CLUSTER_KINDS}


def _kind(spelling: str) -> str:
    word = spelling.lower().partition(".")[0]
    return _SPELLINGS.get(word, word)


def _normal(name: str) -> str:
    parts = [part.strip().lower() for part in name.split("/")]
    # A Node is the same Node whichever namespace is put before it, or none.
    if len(parts) in (2, 3) and _kind(parts[-2]) in _UNNAMESPACED:
        parts = ["cluster", *parts[-2:]]
    return "/".join([parts[0], _kind(parts[1]), parts[2]] if len(parts) == 3 else parts)


def _holds(group: Group, name: str) -> bool:
    prefix = f"{group.namespace or 'cluster'}/{_kind(group.kind)}/"
    return name.startswith(prefix) and any(re.match(pattern, name.removeprefix(prefix)) for pattern in group.filter)


def _entities(key: Key) -> dict[str, str]:
    """For each group, the first of the groups that aliases merge it with."""
    order = [group.id for group in key.groups]
    entity = {id_: id_ for id_ in order}
    for alias in key.aliases:
        joined = {entity[id_] for id_ in alias if id_ in entity}
        first = min(joined, key=order.index, default="")
        entity = {id_: first if leader in joined else leader for id_, leader in entity.items()}
    return entity


def judge_diagnosis(key: Key, answer: Answer) -> Diagnosis:
    entity = _entities(key)
    causes = list(dict.fromkeys(entity[group.id] for group in key.groups if group.root_cause))
    named: dict[tuple[bool, str], str] = {}
    for factor in answer.contributing_factors:
        name = _normal(factor.name)
        match = next((entity[group.id] for group in key.groups if _holds(group, name)), None)
        named.setdefault((True, match) if match else (False, name), factor.name)

    found = [cause for cause in causes if (True, cause) in named]
    missed = [cause for cause in causes if cause not in found]
    wrong = [given for (matched, name), given in named.items() if not (matched and name in causes)]
    if not causes:
        score = 0.0 if wrong else 1.0
        evidence = "nothing was wrong, and " + (f"it blamed {_some(wrong)}" if wrong else "it blamed nothing")
    elif missed:
        score = 0.0
        evidence = f"missed {_some(missed)}" + (f"; blamed {_some(wrong)}" if wrong else "")
    else:
        score = len(found) / (len(found) + len(wrong))
        evidence = f"found {_some(found)}" + (f", but also blamed {_some(wrong)}" if wrong else "")
    return Diagnosis(score=score, evidence=evidence, found=found, missed=missed, wrong=wrong)


def _some(names: list[str]) -> str:
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return ", ".join(name[:120] for name in names[:3]) + more
