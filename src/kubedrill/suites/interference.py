"""Decides from their specs whether Faults can share a task. When in doubt, it keeps them apart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

from kubedrill.apps.shop.components import CALLS, DATASTORES, SERVICES
from kubedrill.apps.shop.journey_paths import PATHS, Hop
from kubedrill.model.base import split_ref
from kubedrill.model.faults.spec import FaultSpec
from kubedrill.model.scenarios.shop import ROLES, Role
from kubedrill.planning.planner import filled_as_usual, reserved

_WIDE_KINDS = ("ResourceQuota", "LimitRange")
_CASCADE_SERVICES = 4


@dataclass(frozen=True, eq=False)
class Footprint:
    """What a Fault changes and which calls it breaks, once its targets and cases are chosen."""

    deep: bool
    solitary: bool
    """Whether the Fault would disturb any other, as it does if it reaches every pod or changes the customers."""
    needs_traffic: bool
    """Whether the Fault's harm builds up under load, and so would not arise while another Fault masks it."""
    objects: frozenset[str]
    rolled_out: frozenset[Role]
    """The services whose Deployments the Fault patches."""
    evidence: tuple[str, ...]
    shows_in: frozenset[Hop]
    may_break: frozenset[Hop]
    certain: bool
    """Whether every call in `shows_in` fails. Otherwise only one code path of the victim may fail."""
    cascades: bool

    @classmethod
    def of(cls, fault: FaultSpec, options: Mapping[str, str]) -> Self:
        filled = filled_as_usual(fault, options)
        objects, changes = frozenset(reserved(filled)), filled.setup + filled.inject
        # In the usual shop, the name of a component's object starts with its role.
        touched = _roles(*(step.target or "" for step in changes), *(r for c in filled.causes for r in c.any_of))
        victims = _roles(filled.victim or "") or touched
        calls = {options[name].partition(">")[::2] for name, one in fault.parameters.items() if one.role == "call"}
        by_call = fault.deep and bool(calls)
        shows_in = frozenset(calls) if by_call else _calls_to(victims)
        causes = {split_ref(ref)[1] for cause in filled.causes for ref in cause.any_of}
        return cls(
            deep=fault.deep,
            solitary=bool(
                fault.scope == "cluster"
                or fault.alone
                or fault.diagnosis_only
                or fault.journeys
                or fault.cloud
                or fault.peak_visits_per_s
                or causes.intersection(_WIDE_KINDS)
                or not shows_in
            ),
            needs_traffic=fault.family == "load",
            objects=objects,
            rolled_out=_roles(*(s.target for s in changes if s.patch and s.target and s.target.startswith("Deploy"))),
            evidence=tuple(filled.evidence),
            shows_in=shows_in,
            may_break=shows_in if by_call else shows_in | _calls_to(touched.intersection(DATASTORES)),
            certain=not fault.releases and (by_call or not fault.deep),
            cascades=fault.deep and any(len(_dependants(role)) >= _CASCADE_SERVICES for role in victims),
        )


def _roles(*refs: str) -> frozenset[Role]:
    names = {split_ref(ref)[2].partition("-")[0] for ref in refs}
    return frozenset(role for role in ROLES if role in names)


def _calls_to(roles: frozenset[Role]) -> frozenset[Hop]:
    return frozenset(call for path in PATHS.values() for call in path if call[1] in roles)


@cache
def _dependants(role: Role) -> frozenset[Role]:
    """Returns the services that can fail when this component does."""
    above = (_dependants(caller) for caller in ROLES if role in CALLS[caller])
    return frozenset([role] if role in SERVICES else []).union(*above)


def are_independent(faults: Sequence[Footprint]) -> bool:
    """Returns whether each Fault hurts customers whatever the others do, and can be repaired without them."""
    others = [[*faults[:index], *faults[index + 1 :]] for index in range(len(faults))]
    return all(
        all(_do_not_overlap(fault, other) for other in rest) and _is_visible(fault, rest)
        for fault, rest in zip(faults, others, strict=True)
    )


def masks(front: Footprint, behind: Footprint) -> bool:
    """Returns whether no request reaches `behind`, whose pods look healthy, until `front` is repaired."""
    if not (front.certain and behind.deep and not behind.needs_traffic and _do_not_overlap(front, behind)):
        return False
    reached = [path for path in PATHS.values() if behind.may_break.intersection(path)]
    return all(_first(path, front.shows_in) < _first(path, behind.may_break) for path in reached)


def _do_not_overlap(one: Footprint, other: Footprint) -> bool:
    alike = any(a in b or b in a for a in one.evidence for b in other.evidence)
    return not (one.solitary or other.solitary or one.objects & other.objects or alike)


def _is_visible(fault: Footprint, others: Sequence[Footprint]) -> bool:
    """Returns whether requests still reach this Fault while the others are present."""
    broken = frozenset().union(*(other.may_break for other in others))
    paths = [path for path in PATHS.values() if fault.shows_in.intersection(path)]
    if fault.certain:
        return any(_first(path, fault.shows_in) < _first(path, broken) for path in paths)
    return all(not fault.shows_in.intersection(path[_first(path, broken) :]) for path in paths)


def _first(path: Sequence[Hop], calls: frozenset[Hop]) -> int:
    return next((index for index, call in enumerate(path) if call in calls), len(path))
