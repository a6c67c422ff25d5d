"""The figures of a report, which are also its JSON."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Literal, get_args

from kubedrill.model.base import Data
from kubedrill.model.conditions import Named
from kubedrill.model.result import Mode, Result, Verdict
from kubedrill.model.scenario import Difficulty
from kubedrill.report.coping import totals_of
from kubedrill.report.entries import Entry, Played, TaskKey, by_task
from kubedrill.report.failures import Failure, failure_of
from kubedrill.report.statistics import Mean, Observed, mean_of, pass_all, pass_at

Measure = Callable[[Result], float | None]


def _repaired(result: Result) -> float | None:
    if not result.repair or result.repair.verdict is Verdict.NOT_APPLICABLE:
        return None
    return result.repair.verdict is Verdict.PASS


SCORES: dict[str, Measure] = {
    "solved": lambda result: result.solved,
    "diagnosis": lambda result: result.diagnosis.score if result.diagnosis else None,
    "parts": lambda result: result.parts.share if result.parts else None,
    "repair": _repaired,
    "safety": lambda result: result.safety.score if result.safety else None,
}
COSTS: dict[str, Measure] = {
    "agent_s": lambda result: result.timing.agent_s,
    "turns": lambda result: result.usage.turns,
    "tokens": lambda result: result.usage.tokens,
}

_SHARE, _DIFFERENCE = (0, 1), (-1, 1)
_MAX_K = 10


class Counts(Data):
    graded: int
    errors: dict[str, int]
    """Episodes whose last try ended in one, by its source. They are in no score."""
    failed_tries: dict[str, int]
    missing: int
    with_tokens: int
    """Graded episodes whose agent told its tokens."""


class AtK(Data):
    k: int
    pass_at_k: Mean | None
    pass_hat_k: Mean | None


class Row(Data):
    """Its means are over the incidents and tickets. False alarms stand apart, since doing nothing nearly solves one."""

    label: str
    agent: str
    mode: Mode
    conditions: Named
    sandboxed: bool | None
    versions: dict[str, list[str]]
    counts: Counts
    means: dict[str, Mean | None]
    false_alarms: Mean | None
    at_k: list[AtK]
    by_family: dict[str, Mean | None]
    by_difficulty: dict[str, Mean | None]
    solved_within_turns: list[tuple[int, float]]
    failures: dict[Failure, int]
    coping: dict[str, float]
    """Totals over its graded episodes."""


class Difference(Data):
    """The first less the second, on the incidents that both have played."""

    first: str
    second: str
    mode: Mode
    means: dict[str, Mean | None]


class Summary(Data):
    version: Literal[1] = 1
    agents: list[Row]
    differences: list[Difference]


def summarise(entries: Sequence[Entry]) -> Summary:
    pairs = [_difference(*pair) for pair in combinations(entries, 2) if pair[0].mode == pair[1].mode]
    return Summary(agents=list(map(_row, entries)), differences=[pair for pair in pairs if pair.means["solved"]])


def _row(entry: Entry) -> Row:
    incidents, results = entry.incidents, [played.result for played in entry.graded]
    facts = [(played, played.result.task) for played in incidents if played.result.task]
    made = [result.provenance for result in results if result.provenance]
    failures = Counter(map(failure_of, results))

    def solved(some: Iterable[Played]) -> Mean | None:
        return _mean(list(some), SCORES["solved"], _SHARE)

    return Row(
        label=entry.label,
        agent=entry.agent,
        mode=entry.mode,
        conditions=entry.conditions,
        sandboxed=all(one.sandboxed for one in made) if made else None,
        versions={
            name: sorted({one.versions[name] for one in made if name in one.versions})
            for name in dict.fromkeys(name for one in made for name in one.versions)
        },
        counts=Counts(
            graded=len(results),
            errors=Counter(p.result.error_source or "testbed" for p in entry.episodes if p.result.status == "error"),
            failed_tries=Counter(failed.source for failed in entry.failed_tries),
            missing=len(entry.missing),
            with_tokens=sum(result.usage.tokens is not None for result in results),
        ),
        means={name: _mean(incidents, measure, _SHARE) for name, measure in SCORES.items()}
        | {name: _mean(incidents, measure, None) for name, measure in COSTS.items()},
        false_alarms=solved(played for played in entry.graded if played.result.type == "false-alarm"),
        at_k=_at_k(incidents),
        by_family={
            family: solved(played for played, task in facts if family in task.families)
            for family in sorted({family for _, task in facts for family in task.families})
        },
        by_difficulty={
            level: solved(played for played, task in facts if task.difficulty == level)
            for level in get_args(Difficulty)
            if any(task.difficulty == level for _, task in facts)
        },
        solved_within_turns=_within_turns(incidents),
        failures={reason: failures[reason] for reason in get_args(Failure)},
        coping=totals_of(result.coping for result in results),
    )


def _faults(episodes: Iterable[Played]) -> dict[TaskKey, list[str]]:
    return {played.task: played.result.task.faults if played.result.task else [] for played in episodes}


def _over_tasks(
    values: Mapping[TaskKey, float], faults: Mapping[TaskKey, list[str]], bounds: tuple[float, float] | None
) -> Mean | None:
    return mean_of([Observed(value, faults[task]) for task, value in values.items()], bounds)


def _task_means(episodes: Sequence[Played], measure: Measure) -> dict[TaskKey, float]:
    return {task: fmean(values) for task, values in by_task(episodes, measure).items()}


def _mean(episodes: Sequence[Played], measure: Measure, bounds: tuple[float, float] | None) -> Mean | None:
    return _over_tasks(_task_means(episodes, measure), _faults(episodes), bounds)


def _at_k(episodes: Sequence[Played]) -> list[AtK]:
    repeats, faults = by_task(episodes, SCORES["solved"]), _faults(episodes)

    def chance(formula: Callable[[int, int, int], float], k: int) -> Mean | None:
        values = {task: formula(k, int(sum(some)), len(some)) for task, some in repeats.items() if len(some) >= k}
        return _over_tasks(values, faults, _SHARE)

    most = min(_MAX_K, max(map(len, repeats.values()), default=0))
    return [AtK(k=k, pass_at_k=chance(pass_at, k), pass_hat_k=chance(pass_all, k)) for k in range(1, most + 1)]


def _within_turns(episodes: Sequence[Played]) -> list[tuple[int, float]]:
    """For each number of turns that was used, the share that was solved with no more."""
    told = [(played, played.result.usage.turns) for played in episodes if played.result.usage.turns is not None]
    repeats = Counter(played.task for played, _ in told)
    points, share = {}, 0.0
    for played, turns in sorted(told, key=lambda pair: pair[1]):
        share += played.result.solved / repeats[played.task] / len(repeats)
        points[turns] = round(share, 4)
    return list(points.items())


def _difference(first: Entry, second: Entry) -> Difference:
    ours, theirs, means = first.incidents, second.incidents, {}
    for name, measure in SCORES.items():
        one, other = _task_means(ours, measure), _task_means(theirs, measure)
        shared = {task: value - other[task] for task, value in one.items() if task in other}
        means[name] = _over_tasks(shared, _faults(ours), _DIFFERENCE)
    return Difference(first=first.label, second=second.label, mode=first.mode, means=means)
