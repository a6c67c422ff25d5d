"""The deletion of a collection, as the deletion of each object that it held."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from kubedrill.model.base import KubeObject
from kubedrill.record.actions import Action

_TERM = re.compile(r"\s*(!?)\s*([\w./-]+)\s*(?:(==?|!=)\s*([\w.-]*)|\s(in|notin)\s*\(([^)]*)\))?\s*")


def one_by_one(actions: Iterable[Action], objects: Sequence[KubeObject]) -> Iterator[Action]:
    """One that selects none of these objects, or does so by their fields, stays as it is."""
    for action in actions:
        # Of a repeated parameter, the API server takes the first.
        query, names = dict(reversed(action.call.query)), []
        if action.verb == "delete" and action.name is None and not query.get("fieldSelector"):
            held = [obj["metadata"] for obj in objects if obj["kind"] == action.kind]
            names = [
                metadata["name"]
                for metadata in held
                if metadata["namespace"] == action.namespace
                and selects(query.get("labelSelector", ""), metadata.get("labels", {}))
            ]
        yield from [replace(action, name=name) for name in names] or [action]


def selects(selector: str, labels: Mapping[str, str]) -> bool:
    """A term that cannot be read here is taken to hold."""
    terms = (_TERM.fullmatch(term) for term in re.findall(r"(?:[^,(]|\([^)]*\))+", selector))
    for absent, key, comparison, value, membership, values in (term.groups() for term in terms if term):
        among = [value] if comparison else [one.strip() for one in values.split(",")] if membership else None
        holds = key in labels if among is None else labels.get(key) in among
        if holds == bool(absent or comparison == "!=" or membership == "notin"):
            return False
    return True
