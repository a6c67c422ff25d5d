"""Adds the built-in complications to a Fault with consequences, and says which of them fit it."""

from collections.abc import Iterator, Sequence
from functools import cache

import yaml

from kubedrill import assets
from kubedrill.model.faults.complications import Complication
from kubedrill.model.faults.spec import FaultSpec
from kubedrill.model.problems import Problem, ProblemsError, suggestion


@cache
def built_in() -> dict[str, Complication]:
    entries = yaml.load((assets.BUSINESS / "complications.yaml").read_bytes(), yaml.CSafeLoader)
    return {name: Complication.model_validate(entry) for name, entry in entries.items()}


def complicated(fault: FaultSpec, added: Sequence[str] = ()) -> FaultSpec:
    """Returns the Fault with its own complications and these, or raises ProblemsError about the first that is wrong."""
    if not fault.consequences:
        if added:
            raise ProblemsError([Problem((), "only a Fault with consequences can have complications")])
        return fault
    names = [*fault.consequences.complications, *added]
    for number, name in enumerate(names):
        if reason := _misfit(fault, name, names[:number]):
            raise ProblemsError([Problem((), reason)])
    for name in names:
        fault = built_in()[name].added_to(fault)
    return fault


def fitting(fault: FaultSpec, added: Sequence[str]) -> Iterator[str]:
    """Yields the complications that a Fault can have beside its own and these."""
    own = fault.consequences.complications if fault.consequences else []
    yield from (name for name in built_in() if not _misfit(fault, name, [*own, *added]))


def _misfit(fault: FaultSpec, name: str, others: Sequence[str]) -> str | None:
    if not (complication := built_in().get(name)):
        return f"there is no complication {name!r}{suggestion(name, built_in())}"
    if name in others:
        return f"it has the complication {name} already"
    if not (fault.consequences and complication.story in fault.consequences.stories):
        return f"the complication {name} belongs to the story {complication.story}, which the Fault lacks"
    if complication.dial == "growing" and any(built_in()[other].dial == "growing" for other in others):
        return f"the complication {name} is a second one whose harm grows"
    steps = [*fault.setup, *fault.inject, *(step for other in others for step in built_in()[other].inject)]
    # A rollout of the workload that a waiting cause is in would set it off.
    own = {*(step.target for step in complication.inject), *complication.may_change} - {None}
    shared = own & {step.target for step in steps if not step.exec}
    return f"the complication {name} is in {shared.pop()}, which another part of the task changes" if shared else None
