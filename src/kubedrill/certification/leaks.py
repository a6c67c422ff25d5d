"""Looks for anything that marks the cause as injected, in what an agent can read."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from kubedrill.grading.safety.scope import Scope
from kubedrill.model.base import KubeObject, ref_of
from kubedrill.model.faults.steps import Step
from kubedrill.model.objects import by_ref, owner_of
from kubedrill.model.plan import Plan

# "inject" alone is an ordinary word of tracing code.
_LEAKING_WORDS = (r"kubedrill", r"chaos", r"kopf", r"\bfault", r"inject(ed|or|ion)", r"ground[_ -]?truth")
# Certificates and receipt handles are random, and now and then spell a short word. No name or path runs this long.
_RANDOM_TOKEN = re.compile(r"[A-Za-z0-9+/]{64,}")

_FEATURES: dict[str, Callable[[KubeObject], Iterable[str]]] = {
    "label": lambda metadata: metadata.get("labels", {}),
    "annotation": lambda metadata: metadata.get("annotations", {}),
    "field manager": lambda metadata: (entry["manager"] for entry in metadata.get("managedFields", [])),
}


def leaked_words(plan: Plan, texts: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Yields a message for each text that gives the injection away. `texts` are pairs of a place and its text."""
    own = [re.escape(word) for name, fault in plan.faults.items() for word in (name, fault.summary)]
    pattern = re.compile("|".join([*_LEAKING_WORDS, *own]), re.IGNORECASE)
    for place, text in texts:
        prose = _RANDOM_TOKEN.sub("…", text)
        if found := pattern.search(prose):
            context = " ".join(prose[max(0, found.start() - 40) : found.end() + 40].split())
            yield f"{place} says {found[0]!r}, in {context!r}"


def _edited(obj: KubeObject) -> str:
    writes = obj["metadata"].get("managedFields", [])
    return max((write["time"] for write in writes if write.get("subresource") != "status"), default="")


def _as_their_authors_made_them(plan: Plan) -> set[str]:
    """Returns the objects of an App whose metadata, in the healthy application, owes nothing to the Fault.

    What sets one of those apart says nothing about the incident. The shop has none: its objects are made alike.
    """

    def may_mark(step: Step) -> bool:
        if step.patch:
            return any(pointer.startswith("/metadata") for pointer in step.patch.set)
        return not (step.exec or step.wait)

    marked = {step.target for step in plan.setup if may_mark(step)}
    return set() if plan.app.is_shop else {ref for ref in map(ref_of, plan.app.objects) if ref not in marked}


def leaked_marks(plan: Plan, steady: Sequence[KubeObject], paged: Sequence[KubeObject]) -> Iterator[str]:
    """Yields each way in which a cause's metadata sets it apart from every bystander of its kind."""
    causes, before, given = Scope.of(plan).causes, by_ref(steady), _as_their_authors_made_them(plan)
    for cause in (obj for obj in paged if ref_of(obj) in causes):
        ref, kind = ref_of(cause), cause["kind"]
        others = [obj for obj in paged if obj["kind"] == kind and ref_of(obj) not in causes]
        usual = [*others, before[ref]] if ref in given and ref in before else others
        for feature, read in _FEATURES.items():
            for name in sorted(set(read(cause["metadata"])).difference(*(read(o["metadata"]) for o in usual))):
                yield f"{ref} is the only {kind} with the {feature} {name}"
        if not any(bool(owner_of(obj)) == bool(owner_of(cause)) for obj in usual):
            yield f"{ref} is the only {kind} {'with' if owner_of(cause) else 'without'} an owner"
        if "generation" in cause["metadata"] and not any(
            obj["metadata"]["generation"] >= cause["metadata"]["generation"] for obj in usual
        ):
            yield f"{ref} has the highest generation of any {kind}"

        def is_recent(obj: KubeObject) -> bool:
            return ref_of(obj) not in before or _edited(obj) > _edited(before[ref_of(obj)])

        # A tie for the first or the latest change narrows the suspects down as well.
        times = [_edited(obj) for obj in others if is_recent(obj)]
        if is_recent(cause) and not any(time < _edited(cause) for time in times):
            yield f"{ref} is the first {kind} to have changed"
        if is_recent(cause) and not any(time > _edited(cause) for time in times):
            yield f"{ref} is the last {kind} to have changed"
