"""Expands the deletion of a collection into the deletion of each object in it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from kubedrill.model.base import KubeObject
from kubedrill.record.actions import Action

_TERM = re.compile(r"\s*(!?)\s*([\w./-]+)\s*(?:(==?|!=)\s*([\w.-]*)|\s(in|notin)\s*\(([^)]*)\))?\s*")


def one_by_one(actions: Iterable[Action], objects: Sequence[KubeObject]) -> Iterator[Action]:
    """Yields the actions, with each deletion of a collection replaced by one for each object that it selects.

    A deletion that selects none of these objects, or that uses a field selector, is yielded unchanged.
    """
    for action in actions:
        # If a parameter is repeated, the API server takes its first value.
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
    """Returns whether a label selector matches these labels. A term that cannot be parsed is assumed to match."""
    terms = (_TERM.fullmatch(term) for term in re.findall(r"(?:[^,(]|\([^)]*\))+", selector))
    for absent, key, comparison, value, membership, values in (term.groups() for term in terms if term):
        among = [value] if comparison else [one.strip() for one in values.split(",")] if membership else None
        holds = key in labels if among is None else labels.get(key) in among
        if holds == bool(absent or comparison == "!=" or membership == "notin"):
            return False
    return True
