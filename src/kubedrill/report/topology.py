"""Which component calls which, laid out in columns, with the cause and the answer marked."""

from collections.abc import Iterable
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from kubedrill.model.base import Data
from kubedrill.model.plan import Plan
from kubedrill.model.record import RecordFolder
from kubedrill.model.result import Diagnosis
from kubedrill.scoring.entities import Entity
from kubedrill.snapshot import layout

WIDTH, BOX_WIDTH, BOX_HEIGHT = 1000, 140, 26

_ROW = 40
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
    """Of found, missed and wrong."""


@dataclass(frozen=True)
class Topology:
    nodes: list[Node]
    edges: list[tuple[Node, Node]]
    height: int


def verdicts_of(diagnosis: Diagnosis) -> list[tuple[str, str]]:
    """Each cause and each wrong answer, with its mark."""
    named = {"found": diagnosis.found, "missed": diagnosis.missed, "wrong": diagnosis.wrong}
    return [(name, mark) for mark, names in named.items() for name in names[:_SHOWN]]


def topology_of(record: RecordFolder, diagnosis: Diagnosis) -> Topology | None:
    plan = record.load("plan.json", Plan)
    graph = _Graph.model_validate(layout.topology(plan)) if plan else record.load("topology.json", _Graph)
    if not graph or not graph.dependencies:
        return None
    callers: dict[str, list[str]] = {}
    for edge in graph.dependencies:
        callers.setdefault(edge.source, [])
        callers.setdefault(edge.target, []).append(edge.source)
    columns = _columns(callers)
    places = [(_place_of(name, callers), mark) for name, mark in verdicts_of(diagnosis)]
    height = _ROW * max(map(len, columns))
    nodes = {
        name: Node(
            name,
            x=2 + depth * (WIDTH - BOX_WIDTH - 4) // max(1, len(columns) - 1),
            y=int((row + 0.5) * height / len(column)),
            marks=[mark for place, mark in places if place == name],
        )
        for depth, column in enumerate(columns)
        for row, name in enumerate(column)
    }
    return Topology(list(nodes.values()), [(nodes[e.source], nodes[e.target]) for e in graph.dependencies], height)


def _columns(callers: dict[str, list[str]]) -> list[list[str]]:
    """Each to the right of all that call it. A graph of ITBench's may have cycles, which are cut."""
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
    """The component that an object is, or is named after. A cause is Kind/name, and an answer has a namespace too."""
    entity = Entity.parse(name) or Entity.parse(f"/{name}")
    fits = [one for one in components if entity and f"-{one.lower()}-" in f"-{entity.name}-"]
    return max(fits, key=len, default=None)
