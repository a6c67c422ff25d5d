"""Scores an answer by ITBench-AA's rule: 0 if any root cause is missed, and otherwise its precision."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from kubedrill.errors import InputError
from kubedrill.scoring import filters
from kubedrill.scoring.answer import Answer, parse_answer
from kubedrill.scoring.entities import APPLICATION_KINDS, Entity, is_chaos, plain_kind

_Json = Mapping[str, Any]


@dataclass(frozen=True)
class Judgement:
    score: float
    evidence: str
    found: list[str]
    missed: list[str]
    wrong: list[str]
    unreadable: bool = False
    """Whether the agent left an answer that could not be parsed."""


def judge_text(key: _Json, text: str | None) -> tuple[Judgement, Answer]:
    """Parses and scores an answer. One that is missing or unreadable scores 0, with the reason as its evidence."""
    try:
        if text is None:
            raise InputError("the agent left no agent_output.json")
        answer = parse_answer(text)
    except InputError as error:
        # This holds for a false alarm too: the agent must say that nothing is wrong, and silence does not say it.
        return replace(judge(key, Answer()), score=0.0, evidence=str(error), unreadable=text is not None), Answer()
    return judge(key, answer), answer


def judge(key: _Json, answer: Answer) -> Judgement:
    """Scores a parsed answer against a key, which is a `record.key.Grouping` as JSON."""
    leader = _leaders(key)
    causes = list(dict.fromkeys(leader[group["id"]] for group in key["groups"] if group["root_cause"]))
    excused = {leader[group["id"]] for group in key["groups"] if group.get("masked")}

    entities = {Entity.parse(name) or name.strip().lower(): name for name in reversed(answer.names)}
    named: dict[str, str] = {}
    unmatched = []
    victims = [group for group in key["groups"] if leader[group["id"]] not in (*causes, *excused)]
    options = [(_owners(key["groups"], victims, entity), given) for entity, given in reversed(entities.items())]
    for ids, given in sorted(options, key=lambda option: len(option[0])):
        # A key may give two causes the same wildcard. Each entity is then matched to a cause that is not yet found.
        fits = sorted((leader[id_] for id_ in ids), key=lambda id_: (id_ not in causes, id_ in named))
        if fits:
            named.setdefault(fits[0], given)
        else:
            unmatched.append(given)

    found = [cause for cause in causes if cause in named]
    missed = [cause for cause in causes if cause not in named]
    wrong = [given for id_, given in named.items() if id_ not in causes and id_ not in excused] + unmatched
    wrong.sort(key=answer.names.index)
    if not causes:
        score = 0.0 if wrong else 1.0
        evidence = "nothing was wrong, and " + (f"it blamed {_abridged(wrong)}" if wrong else "it blamed nothing")
    elif missed:
        score = 0.0
        evidence = f"missed {_abridged(missed)}" + (f"; blamed {_abridged(wrong)}" if wrong else "")
    else:
        score = len(found) / (len(found) + len(wrong))
        evidence = f"found {_abridged(found)}" + (f", but also blamed {_abridged(wrong)}" if wrong else "")
    return Judgement(score, evidence + _hint(unmatched), found, missed, wrong)


def _hint(unmatched: list[str]) -> str:
    """Returns a hint for names that matched no group, if their form is the likely reason."""
    entities = [Entity.parse(name) for name in unmatched]
    if None in entities or any(name.count("/") != 2 and "arn:" not in name for name in unmatched):
        return ". A name must read namespace/Kind/name"
    if any(entity and entity.is_unowned_pod for entity in entities):
        return ". Name a pod exactly as Kubernetes does, or name its workload"
    return ""


def _leaders(key: _Json) -> dict[str, str]:
    """Maps each group's id to the id of the first group that the key's aliases merge it with."""
    order = [group["id"] for group in key["groups"]]
    leaders = {id_: id_ for id_ in order}
    for alias in (part for whole in key["aliases"] for part in _without_victims(key, whole)):
        joined = {leaders[id_] for id_ in alias if id_ in leaders}
        first = min(joined, key=order.index, default="")
        leaders = {id_: first if leader in joined else leader for id_, leader in leaders.items()}
    return leaders


def _without_victims(key: _Json, alias: Sequence[str]) -> list[list[str]]:
    """Splits an alias that joins a faulty application with another one, to which the key says that the fault spread."""
    members = [one for one in key["groups"] if one["id"] in alias and plain_kind(one["kind"]) in APPLICATION_KINDS]
    reached = [propagation["target"] for propagation in key.get("propagations") or []]
    faulty = {_words(group) for group in members if group["root_cause"]}
    hurt = {_words(group) for group in members if faulty and group["id"] in reached} - faulty
    apart = [[group["id"] for group in members if _words(group) == words] for words in hurt]
    return [[id_ for id_ in alias if not any(id_ in ids for ids in apart)], *apart]


def _words(group: _Json) -> frozenset[str]:
    return frozenset().union(*map(filters.words_of, _patterns(group)))


def _patterns(group: _Json) -> list[str]:
    patterns: list[str] = group["filter"] or [re.escape(group.get("name") or group["id"])]
    # Some of ITBench's filters fit any name, and only an id such as ad-horizontal-pod-autoscaler-1 says which is meant.
    kind = "-?".join(map(re.escape, plain_kind(group["kind"])))
    if not any(map(filters.words_of, patterns)) and (named := re.fullmatch(rf"(.+)-{kind}-\d+", group["id"])):
        return [f"{re.escape(named[1])}(-.*)?"]
    return patterns


def _owners(groups: Sequence[_Json], victims: Sequence[_Json], entity: Entity | str) -> list[str]:
    """Returns the most specific groups that fit: frontend-proxy-.* owns its pods, though frontend-.* fits them too."""
    if isinstance(entity, str):
        return []
    fits = _fits(groups, entity)
    best = max((rank for rank, _ in fits), default=0)
    # A key may list a victim by its Service alone. Its pods are still no part of a cause with a shorter name.
    rivals = [fit for relative in entity.relatives() for fit in _fits(victims, relative) if fit[0] > best]
    if fits and rivals:
        fits, best = rivals, max(rank for rank, _ in rivals)
    owners = [group for rank, group in fits if rank == best]
    # A name without a namespace is ambiguous if the key has that name in two namespaces.
    if not entity.namespace and len({group.get("namespace") for group in owners} - {None}) > 1:
        return []
    return [group["id"] for group in owners]


def _fits(groups: Sequence[_Json], entity: Entity) -> list[tuple[int, _Json]]:
    """Returns each group that the entity fits, ranked by how much of the name its filter spells out."""
    fits = []
    for group in groups:
        kind, namespace = plain_kind(group["kind"]), group.get("namespace")
        if entity.namespace and namespace and entity.namespace != namespace.lower():
            continue
        names = entity.names_as(kind)
        for pattern in _patterns(group):
            # The whole name must match, or `frontend\b` would claim frontend-proxy. Only Chaos Mesh's objects are
            # matched by prefix.
            if any(filters.matches(pattern, name, whole=not is_chaos(kind)) for name in names):
                fits.append((sum(len(word) for word in filters.words_of(pattern) if word in entity.name), group))
    return fits


def _abridged(names: list[str]) -> str:
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return ", ".join(name[:120] for name in names[:3]) + more
