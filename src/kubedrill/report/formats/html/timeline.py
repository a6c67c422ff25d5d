"""Lays out an episode's timeline: the customers' errors and latency, the alerts, and the agent's actions."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from kubedrill.model.conditions.approval import Approval
from kubedrill.record.actions import Action, actions_of
from kubedrill.record.folder import RecordFolder
from kubedrill.record.types import AgentRecord, Moment
from kubedrill.report.formats.html.excerpts import shortened
from kubedrill.report.formats.html.visits import visits_of
from kubedrill.snapshot import layout

LEFT, RIGHT = 76, 984

_POINTS = 80
_SHORTEST_STEP_S = 3
_MAX_EVENTS = 300
# The actions of an episode share this many characters, within the limits for one.
_CONTENT_CHARS, _LEAST_CHARS, _MOST_CHARS = 20_000, 200, 3000
_MOMENTS: tuple[Moment, ...] = ("paged", "answered")
_INTERVALS: tuple[tuple[Moment, Moment, str], ...] = (
    ("steady", "injected", "injection"),
    ("settled", "replaced", "the grader replaces every pod"),
)


@dataclass(frozen=True)
class Event:
    x: float
    second: int
    """The seconds since the agent was paged."""
    text: str
    refused: bool = False
    trouble: str = ""
    """What kept an action from going as asked, in words."""
    is_write: bool = False
    content: str = ""
    """What an action wrote, or the command that it ran."""


@dataclass(frozen=True)
class Timeline:
    """The coordinates of everything on the chart. The heights of `errors` and `latency` run from 0 to 100."""

    errors: list[tuple[float, float]]
    latency: list[tuple[float, float]]
    top_latency_s: float
    ticks: list[Event]
    stretches: list[tuple[float, float, str]]
    moments: list[Event]
    paged_at: float
    recovery: Event | None
    handover: Event | None
    approvals: list[tuple[Event, Approval]]
    alerts: list[Event]
    actions: list[Event]
    more_actions: int
    reads: list[float]


def timeline_of(record: RecordFolder, recovery_s: float | None = None) -> Timeline | None:
    marks = record.marks()
    visits = visits_of(record, since=marks.get("admitted", 0))
    if not visits.at.size or "paged" not in marks:
        return None
    start = min(float(visits.at[0]), *(marks[moment] for moment in ("steady", "paged") if moment in marks))
    length_s = max(float(visits.at[-1]), *marks.values()) - start + 1

    def x(at: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * max(0, at - start) / length_s, 1)

    def event(at: float, text: str) -> Event:
        return Event(x(at), round(at - marks["paged"]), text)

    step_s = max(_SHORTEST_STEP_S, length_s / _POINTS)
    steps, firsts = np.unique((visits.at - start) // step_s, return_index=True)
    middles = {
        x(min(start + (step + 0.5) * step_s, start + length_s)): slice(*bounds)
        for step, bounds in zip(steps.tolist(), pairwise([*firsts.tolist(), None]), strict=True)
    }
    slowest = {place: _p95(visits.duration_s[some]) for place, some in middles.items()}
    top_s = _round_up(max(slowest.values()))
    calls, agent = record.calls() or [], record.load("attempt.json", AgentRecord)
    approvals = record.lines("approvals.jsonl", Approval) or []
    taken = actions_of(calls)
    actions = [_described(event(one.call.at, f"{one.verb} {one.ref}"), one, len(taken)) for one in taken]
    tick_s = int(_round_up(max(10, length_s / 10)))
    seconds = range(
        math.ceil((start - marks["paged"]) / tick_s) * tick_s, int(start + length_s - marks["paged"]), tick_s
    )
    return Timeline(
        errors=[(place, _percent(visits.failed[some].tolist())) for place, some in middles.items()],
        latency=[(place, round(100 * value_s / top_s)) for place, value_s in slowest.items()],
        top_latency_s=top_s,
        ticks=[event(marks["paged"] + second, "") for second in seconds],
        stretches=[(x(marks[a]), x(marks[b]), words) for a, b, words in _INTERVALS if {a, b} <= marks.keys()],
        moments=[event(marks[moment], moment) for moment in _MOMENTS if moment in marks],
        paged_at=marks["paged"],
        recovery=None if recovery_s is None else event(marks["paged"] + recovery_s, "recovered"),
        handover=event(agent.handover.at, "handover") if agent and agent.handover else None,
        approvals=[(event(one.asked_at, ", ".join(one.objects)), one) for one in approvals],
        alerts=[event(at, text) for at, text in sorted(_alerts(record))[:_MAX_EVENTS]],
        actions=actions[:_MAX_EVENTS],
        more_actions=max(0, len(actions) - _MAX_EVENTS),
        reads=sorted({round(x(call.at)) for call in calls}),
    )


def _described(event: Event, action: Action, among: int) -> Event:
    # The body of a deletion holds only its options.
    content = action.command if action.enters else "" if action.verb == "delete" else action.call.body
    content = shortened(content, max(_LEAST_CHARS, min(_MOST_CHARS, _CONTENT_CHARS // among)))
    return replace(event, refused=action.refused, trouble=_trouble(action), is_write=not action.enters, content=content)


def _trouble(action: Action) -> str:
    if action.call.trouble:
        return f"flaky gateway: {action.call.trouble}"
    return f"refused with {action.call.status}" if action.refused else ""


def _alerts(record: RecordFolder) -> Iterable[tuple[float, str]]:
    """Yields the start and the text of each alert that was firing at the page.

    An episode on a reused shop has no snapshot, and so yields nothing.
    """
    for alert in layout.firing_alerts(record.snapshot) if (record.snapshot / "alerts").is_dir() else []:
        labels = alert["labels"]
        text = f"{labels['alertname']} ({labels.get('severity')}): {alert['annotations'].get('summary', '')}"
        yield datetime.fromisoformat(alert["activeAt"]).timestamp(), text


def _p95(values: NDArray[np.float64]) -> float:
    return float(np.quantile(values, 0.95, method="inverted_cdf"))


def _percent(values: list[bool]) -> int:
    return round(100 * sum(values) / len(values))


def _round_up(value: float) -> float:
    """Rounds up to 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(max(value, 0.01)))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= value)
