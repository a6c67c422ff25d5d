"""A parsed query, and how each kind is evaluated."""

import math
import operator
import statistics
import time
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from kubedrill.observers.collector.logql.stages import ORDERS, Entry, Stage
from kubedrill.observers.collector.logql.values import QueryError

Line = tuple[int, Mapping[str, str], str]
"""A line as it is stored: its time in nanoseconds, its stream's labels, and its text."""
Labels = tuple[tuple[str, str], ...]
Vector = dict[Labels, float]

COUNTING = ("count_over_time", "rate", "bytes_over_time", "bytes_rate")
_REDUCERS: dict[str, Callable[[Sequence[float]], float]] = {
    "sum": math.fsum, "avg": statistics.fmean, "min": min, "max": max, "count": len, "stddev": statistics.pstdev,
    "first": operator.itemgetter(0), "last": operator.itemgetter(-1),
    "rate": math.fsum, "bytes": math.fsum, "bytes_rate": math.fsum, "absent": len,
}  # fmt: skip
_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul,
    "/": lambda left, right: left / right if right else math.nan,
    "%": lambda left, right: math.fmod(left, right) if right else math.nan,
}  # fmt: skip


@dataclass(frozen=True)
class Source:
    """The lines that a query reads, and the time by which it must be done."""

    lines: Sequence[Line]
    deadline: float

    def select(self, selects: Callable[[Mapping[str, str]], bool], start_ns: int, end_ns: int) -> Iterator[Line]:
        """Yields the lines of the streams that are selected, between the two times."""
        selected: dict[int, bool] = {}
        for line in self.lines:
            at_ns, stream, _ = line
            # All the lines of a stream share one dictionary.
            if id(stream) not in selected:
                self.require_time()
                selected[id(stream)] = selects(stream)
            if selected[id(stream)] and start_ns <= at_ns <= end_ns:
                yield line

    def require_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise QueryError("the query took too long; narrow its range or its selector, or take a longer step")


@dataclass(frozen=True)
class LogQuery:
    matchers: Sequence[tuple[str, Callable[[str], bool]]]
    stages: Sequence[Stage] = ()

    def selects(self, labels: Mapping[str, str]) -> bool:
        return all(matches(labels.get(label, "")) for label, matches in self.matchers)

    def entries(self, source: Source, start_ns: int, end_ns: int) -> Iterator[Entry]:
        for at_ns, stream, text in source.select(self.selects, start_ns, end_ns):
            source.require_time()
            entry = Entry(at_ns, text, dict(stream), stream)
            if all(stage(entry) for stage in self.stages):
                yield entry


@dataclass(frozen=True)
class Grouping:
    names: frozenset[str] = frozenset()
    without: bool = False

    def of(self, labels: Iterable[tuple[str, str]]) -> Labels:
        return tuple(sorted(pair for pair in labels if (pair[0] in self.names) is not self.without))


EVERY_LABEL = Grouping(without=True)


@dataclass(frozen=True)
class Constant:
    value: float
    is_scalar: bool

    def at(self, source: Source, times_ns: Sequence[int]) -> list[Vector]:
        return [{(): self.value} for _ in times_ns]


@dataclass(frozen=True)
class OverTime:
    function: str
    query: LogQuery
    range_s: float
    offset_s: float = 0
    quantile: float = 0
    grouping: Grouping = EVERY_LABEL

    def at(self, source: Source, times_ns: Sequence[int]) -> list[Vector]:
        ends, range_ns = [at - int(self.offset_s * 1e9) for at in times_ns], int(self.range_s * 1e9)
        series: dict[Labels, list[tuple[int, float]]] = defaultdict(list)
        for entry in self.query.entries(source, ends[0] - range_ns, ends[-1]):
            value = len(entry.line.encode(errors="replace")) if self.function.startswith("bytes") else entry.value
            series[self.grouping.of(entry.labels.items())].append((entry.at_ns, value))
        vectors: list[Vector] = [{} for _ in ends]
        for labels, samples in series.items():
            times, values = zip(*sorted(samples), strict=True)
            for step in range(bisect_left(ends, times[0]), bisect_left(ends, times[-1] + range_ns)):
                source.require_time()
                # A window holds its end, and not its start.
                if window := values[bisect_right(times, ends[step] - range_ns) : bisect_right(times, ends[step])]:
                    vectors[step][labels] = self._reduce(window)
        return [{} if found else {(): 1} for found in vectors] if self.function == "absent_over_time" else vectors

    def _reduce(self, values: Sequence[float]) -> float:
        if self.function == "quantile_over_time":
            ranked, place = sorted(values), min(1, self.quantile) * (len(values) - 1)
            return ranked[math.floor(place)] * (1 - place % 1) + ranked[math.ceil(place)] * (place % 1)
        total = _REDUCERS[self.function.removesuffix("_over_time")](values)
        return total / self.range_s if self.function.endswith("rate") else total


@dataclass(frozen=True)
class Aggregate:
    function: str
    operand: "Expression"
    grouping: Grouping
    count: int = 0

    def at(self, source: Source, times_ns: Sequence[int]) -> list[Vector]:
        operand = self.operand
        # After `| json`, nearly every line is a series of its own. A sum of counts need not keep those apart.
        if self.function == "sum" and isinstance(operand, OverTime) and operand.function in COUNTING:
            return replace(operand, grouping=self.grouping).at(source, times_ns)
        return [self._of(vector) for vector in operand.at(source, times_ns)]

    def _of(self, vector: Vector) -> Vector:
        ranked = sorted(vector.items(), key=lambda item: item[1], reverse=self.function in ("topk", "sort_desc"))
        groups: dict[Labels, Vector] = defaultdict(dict)
        for labels, value in ranked:
            groups[self.grouping.of(labels)][labels] = value
        if self.function in _REDUCERS:
            return {labels: _REDUCERS[self.function](list(group.values())) for labels, group in groups.items()}
        return dict(item for group in groups.values() for item in list(group.items())[: self.count or None])


@dataclass(frozen=True)
class Binary:
    sign: str
    left: "Expression"
    right: "Expression"
    as_bool: bool = False
    matching: Grouping = EVERY_LABEL

    def at(self, source: Source, times_ns: Sequence[int]) -> list[Vector]:
        sides = zip(self.left.at(source, times_ns), self.right.at(source, times_ns), strict=True)
        return [self._of(left, right) for left, right in sides]

    def _of(self, left: Vector, right: Vector) -> Vector:
        key, others = self.matching.of, {self.matching.of(labels): value for labels, value in right.items()}
        if self.sign == "or":
            taken = set(map(key, left))
            return left | {labels: value for labels, value in right.items() if key(labels) not in taken}
        if self.sign in ("and", "unless"):
            return {labels: value for labels, value in left.items() if (key(labels) in others) is (self.sign == "and")}
        if is_scalar(self.right):
            pairs = [(labels, value, right[()], value) for labels, value in left.items()]
        elif is_scalar(self.left):
            pairs = [(labels, left[()], value, value) for labels, value in right.items()]
        else:
            pairs = [(key(one), value, others[key(one)], value) for one, value in left.items() if key(one) in others]
        if self.sign in _ARITHMETIC:
            return {labels: _ARITHMETIC[self.sign](a, b) for labels, a, b, _ in pairs}
        if self.as_bool or is_scalar(self):
            return {labels: float(ORDERS[self.sign](a, b)) for labels, a, b, _ in pairs}
        return {labels: kept for labels, a, b, kept in pairs if ORDERS[self.sign](a, b)}


Expression = Constant | OverTime | Aggregate | Binary


def is_scalar(expression: Expression) -> bool:
    if isinstance(expression, Binary):
        return is_scalar(expression.left) and is_scalar(expression.right)
    return isinstance(expression, Constant) and expression.is_scalar
