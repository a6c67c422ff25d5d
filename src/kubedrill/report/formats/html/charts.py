"""Places the points of the charts that show agents' results against the level and against cost."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from kubedrill.report.figures import dollars
from kubedrill.report.statistics.intervals import Mean
from kubedrill.report.summary import AgentSummary, AtLevel

MAX_LINES = 8
"""The number of colours that can be told apart."""

_LEFT, _STEP, _TOP, _BOTTOM = 64, 43, 10, 170
_SHARES = {"0%": 0, "50%": 0.5, "100%": 1}
_LEAST_USD = 1e-4


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    low: float
    high: float


@dataclass(frozen=True)
class Chart:
    title: str
    ticks: dict[str, float]
    """The height of each label on the vertical axis."""
    x_ticks: dict[str, float]
    lines: dict[str, list[Point]]


def against_cost(rows: Sequence[AgentSummary]) -> Chart | None:
    """Returns the share solved against the cost of an episode, on a logarithmic scale, or None if no cost is known."""
    known = {
        row.label: (math.log10(max(cost.mean, _LEAST_USD)), solved)
        for row in rows
        if (cost := row.means["cost_usd"]) and (solved := row.means["solved"])
    }
    if not known:
        return None
    first, last = (math.floor(end(power for power, _ in known.values())) for end in (min, max))

    def x(power: float) -> float:
        return round(_x(1 + 9 * (power - first) / (last + 1 - first)), 1)

    return Chart(
        "Solved against the cost of an episode",
        {text: _y(share) for text, share in _SHARES.items()},
        {dollars(10.0**power): x(power) for power in range(first, last + 2)},
        {label: [_point(x(power), solved, float)] for label, (power, solved) in known.items()},
    )


def against_level(rows: Sequence[AgentSummary]) -> list[Chart]:
    harms = [one.harm.mean for row in rows for one in row.by_level if one.harm]
    decades = max(1, math.ceil(math.log10(max([1, *harms]))))
    powers = {f"{10**power:,}": power / decades for power in range(decades + 1)}
    charts = [
        _chart("Solved against the level", rows, _SHARES, lambda one: one.solved, float),
        _chart("Harm against the level", rows, powers, lambda one: one.harm, lambda v: math.log10(max(1, v)) / decades),
    ]
    return [chart for chart in charts if any(chart.lines.values())]


def _chart(
    title: str,
    rows: Sequence[AgentSummary],
    ticks: Mapping[str, float],
    measure: Callable[[AtLevel], Mean | None],
    share_of: Callable[[float], float],
) -> Chart:
    # The agents' intervals stand side by side.
    lines = {
        row.label: [
            _point(_x(one.level) + 3 * number, mean, share_of) for one in row.by_level if (mean := measure(one))
        ]
        for number, row in enumerate(rows)
    }
    levels = {str(level): _x(level) for level in range(1, 11)}
    return Chart(title, {text: _y(share) for text, share in ticks.items()}, levels, lines)


def _point(x: float, mean: Mean, share_of: Callable[[float], float]) -> Point:
    ends = (mean.mean if value is None else value for value in (mean.mean, mean.low, mean.high))
    return Point(x, *(_y(share_of(value)) for value in ends))


def _x(level: float) -> float:
    return _LEFT + _STEP * (level - 1)


def _y(share: float) -> float:
    return round(_BOTTOM - (_BOTTOM - _TOP) * min(1, share), 1)
