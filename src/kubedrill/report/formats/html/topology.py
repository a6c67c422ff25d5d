"""Lays out the graph of which component calls which, with the root causes and the agent's answer marked."""

from collections.abc import Iterable
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from kubedrill.model.base import Data
from kubedrill.model.plan import Plan
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Diagnosis
from kubedrill.scoring.entities import Entity

WIDTH, BOX_WIDTH, BOX_HEIGHT = 1000, 150, 24

_ROW = 54
_SHIFTS = (0, -0.06, 0, 0.1, -0.14, 0.06)
_SHOWN = 30


class _Dependency(Data):
    source: str
    target: str


class _Graph(Data):
    dependencies: list[_Dependency] = []


@dataclass(frozen=True)
class Node:
    name: str
    x: int
    y: int
    marks: list[str]
    """The verdicts on the objects of this component, each "found", "missed" or "wrong"."""


@dataclass(frozen=True)
class Topology:
    nodes: list[Node]
    edges: list[tuple[Node, Node]]
    height: int


def verdicts_of(diagnosis: Diagnosis) -> list[tuple[str, str]]:
    """Returns each root cause and each wrongly blamed object, with its mark."""
    named = {"found": diagnosis.found, "missed": diagnosis.missed, "wrong": diagnosis.wrong}
    return [(name, mark) for mark, names in named.items() for name in names[:_SHOWN]]


def topology_of(record: RecordFolder, plan: Plan | None, diagnosis: Diagnosis) -> Topology | None:
    graph = (
        _Graph.model_validate(plan.app.topology(plan.namespaces.shop)) if plan else record.load("topology.json", _Graph)
    )
    if not graph or not graph.dependencies:
        return None
    callers: dict[str, list[str]] = {}
    for edge in graph.dependencies:
        callers.setdefault(edge.source, [])
        callers.setdefault(edge.target, []).append(edge.source)
    rows = _rows(callers)
    places = [(_place_of(name, callers), mark) for name, mark in verdicts_of(diagnosis)]
    nodes = {
        name: Node(
            name,
            # Rows are shifted alternately, or the calls that pass over a row would run behind its boxes.
            x=int(WIDTH * (place + 0.5 + _SHIFTS[depth % len(_SHIFTS)]) / len(row)),
            y=BOX_HEIGHT // 2 + 2 + depth * _ROW,
            marks=[mark for where, mark in places if where == name],
        )
        for depth, row in enumerate(rows)
        for place, name in enumerate(row)
    }
    edges = [(nodes[edge.source], nodes[edge.target]) for edge in graph.dependencies]
    return Topology(list(nodes.values()), edges, height=(len(rows) - 1) * _ROW + BOX_HEIGHT + 4)


def _rows(callers: dict[str, list[str]]) -> list[list[str]]:
    """Sorts the components into rows, each below all that call it.

    A graph of ITBench's may have cycles, which are cut.
    """
    callers = {name: list(some) for name, some in callers.items()}
    while True:
        try:
            order = list(TopologicalSorter(callers).static_order())
            break
        except CycleError as cycle:
            caller, callee = cycle.args[1][:2]
            callers[callee].remove(caller)
    depths: dict[str, int] = {}
    for name in order:
        depths[name] = max((depths[caller] + 1 for caller in callers[name]), default=0)
    return [[name for name in order if depths[name] == depth] for depth in range(max(depths.values()) + 1)]


def _place_of(name: str, components: Iterable[str]) -> str | None:
    """Returns the component that an object is, or is named after. `name` is Kind/name, with or without a namespace."""
    entity = Entity.parse(name) or Entity.parse(f"/{name}")
    fits = [one for one in components if entity and f"-{one.lower()}-" in f"-{entity.name}-"]
    return max(fits, key=len, default=None)
