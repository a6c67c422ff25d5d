"""ITBench-AA's rule: 0 if any root cause is missed, else precision."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Any

from kubedrill.errors import InputError
from kubedrill.scoring.answer import Answer, parse_answer
from kubedrill.scoring.entities import Entity, is_chaos, plain_kind

Json = Mapping[str, Any]

GLOB = re.compile(r"[\w.*-]+")
"""Some of ITBench's filters are globs, and a filter like this is tried as both."""


@dataclass(frozen=True)
class Judgement:
    score: float
    evidence: str
    found: list[str]
    missed: list[str]
    wrong: list[str]


def judge_text(key: Json, text: str | None) -> tuple[Judgement, Answer]:
    """An answer that is missing or cannot be read scores 0, with the reason."""
    try:
        if text is None:
            raise InputError("the agent left no agent_output.json")
        answer = parse_answer(text)
    except InputError as unreadable:
        # Even on a false alarm: only an answer that says "nothing" is right, and silence does not say it.
        return replace(judge(key, Answer()), score=0.0, evidence=str(unreadable)), Answer()
    return judge(key, answer), answer


def judge(key: Json, answer: Answer) -> Judgement:
    """`key` is a model.key.Key as JSON."""
    leader = _leaders(key)
    causes = list(dict.fromkeys(leader[group["id"]] for group in key["groups"] if group["root_cause"]))
    excused = {leader[group["id"]] for group in key["groups"] if group.get("masked")}

    entities = {Entity.parse(name) or name.strip().lower(): name for name in reversed(answer.names)}
    named: dict[str, str] = {}
    strangers = []
    options = [(_best_groups(key["groups"], entity), given) for entity, given in reversed(entities.items())]
    for ids, given in sorted(options, key=lambda option: len(option[0])):
        # A key may give two causes the same wildcard. Each entity then answers for one that is still open.
        fits = sorted((leader[id_] for id_ in ids), key=lambda id_: (id_ not in causes, id_ in named))
        if fits:
            named.setdefault(fits[0], given)
        else:
            strangers.append(given)

    found = [cause for cause in causes if cause in named]
    missed = [cause for cause in causes if cause not in named]
    wrong = [given for id_, given in named.items() if id_ not in causes and id_ not in excused] + strangers
    wrong.sort(key=answer.names.index)
    if not causes:
        score = 0.0 if wrong else 1.0
        evidence = "nothing was wrong, and " + (f"it blamed {_some(wrong)}" if wrong else "it blamed nothing")
    elif missed:
        score = 0.0
        evidence = f"missed {_some(missed)}" + (f"; blamed {_some(wrong)}" if wrong else "")
    else:
        score = len(found) / (len(found) + len(wrong))
        evidence = f"found {_some(found)}" + (f", but also blamed {_some(wrong)}" if wrong else "")
    if any(Entity.parse(name) is None for name in wrong):
        evidence += ". A name must read namespace/Kind/name"
    return Judgement(score, evidence, found, missed, wrong)


def _leaders(key: Json) -> dict[str, str]:
    """For each group, the first of the groups that aliases merge it with."""
    order = [group["id"] for group in key["groups"]]
    leaders = {id_: id_ for id_ in order}
    for alias in key["aliases"]:
        joined = {leaders[id_] for id_ in alias if id_ in leaders}
        first = min(joined, key=order.index, default="")
        leaders = {id_: first if leader in joined else leader for id_, leader in leaders.items()}
    return leaders


def _best_groups(groups: Sequence[Json], entity: Entity | str) -> list[str]:
    """Of those that fit, the most specific: frontend-proxy-.* owns its pods, though frontend-.* fits them too."""
    if isinstance(entity, str):
        return []
    fits = []
    for group in groups:
        kind, namespace = plain_kind(group["kind"]), group.get("namespace")
        if entity.namespace and namespace and entity.namespace != namespace.lower():
            continue
        names = entity.names_as(kind)
        for pattern in group["filter"] or [re.escape(group.get("name") or group["id"])]:
            if any(_matches(pattern, name, spawns=is_chaos(kind)) for name in names):
                spelt = len(re.sub(r"\\b|-?\.?\*|[\\^$]", "", pattern))
                fits.append(((spelt, not spelt and group["id"].lower().startswith(f"{entity.name}-")), group["id"]))
    return [id_ for rank, id_ in fits if rank == max(fits)[0]]


def _matches(pattern: str, name: str, *, spawns: bool) -> bool:
    """As a whole, or `frontend\\b` would claim frontend-proxy. Only Chaos Mesh's names are given by their start."""
    if GLOB.fullmatch(pattern) and fnmatchcase(name, pattern.lower().replace(".*", "*")):
        return True
    try:
        return bool((re.match if spawns else re.fullmatch)(pattern, name, re.IGNORECASE))
    except re.error:
        # It was a glob, and has been tried as one.
        return False


def _some(names: list[str]) -> str:
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return ", ".join(name[:120] for name in names[:3]) + more
