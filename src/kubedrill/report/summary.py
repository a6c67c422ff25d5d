"""Computes the figures of a report. These models are also the output of `report --json`."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Literal, get_args

from kubedrill.model.base import Data
from kubedrill.model.conditions.spec import ActiveConditions
from kubedrill.model.scenarios.spec import Difficulty
from kubedrill.record.result import Mode
from kubedrill.report.caveats import warnings_of
from kubedrill.report.coping_summary import totals_of
from kubedrill.report.counts import Counts, counts_of
from kubedrill.report.failure_reasons import Failure, failure_of
from kubedrill.report.measures import COSTS, LOGARITHMS, OUTCOMES, SCORES, Measure
from kubedrill.report.pooling.entries import Entry, SavedEpisode, TaskKey, by_task
from kubedrill.report.statistics.intervals import Mean, TaskMean, mean_of, pass_all, pass_at, skewed_mean_of
from kubedrill.report.verdicts import PairVerdict, verdicts_on

_SHARE, _DIFFERENCE = (0, 1), (-1, 1)
_MAX_K = 10


class AtK(Data):
    k: int
    pass_at_k: Mean | None
    pass_hat_k: Mean | None


class AtLevel(Data):
    level: int
    solved: Mean | None
    harm: Mean | None


class AgentSummary(Data):
    """The figures of one entry.

    Its means are over the incidents and tickets. False alarms are kept apart, since doing nothing nearly solves one.
    """

    label: str
    agent: str
    agent_digest: str | None
    """The digest of the agent's code and settings, or None in a public report."""
    mode: Mode
    conditions: ActiveConditions
    time_limit_s: int | None
    sandboxed: bool | None
    versions: dict[str, list[str]]
    counts: Counts
    means: dict[str, Mean | None]
    solved_bounds: tuple[float, float] | None
    """The share solved if the ungraded episodes had all failed, and if they had all passed. None if all are graded."""
    cost_per_solved_usd: float | None
    """The cost of all incidents and tickets over those that were solved. None unless each gave its cost."""
    false_alarms: Mean | None
    at_k: list[AtK]
    by_family: dict[str, Mean | None]
    by_difficulty: dict[str, Mean | None]
    by_level: list[AtLevel]
    solved_within_turns: list[tuple[int, float]]
    failures: dict[Failure, int]
    coping: dict[str, float]
    """The totals of each count under production conditions, over the graded episodes."""


class Difference(Data):
    """The first agent's scores minus the second's, on the incidents and tickets that both played with no error."""

    first: str
    second: str
    mode: Mode
    means: dict[str, Mean | None]
    tasks_with_errors: int
    """The tasks in common that are left out, because an episode of either agent ended in an error."""


class Unpaired(Data):
    """Two agents of one mode whose scores cannot be compared."""

    first: str
    second: str
    mode: Mode
    reason: str


class Summary(Data):
    version: Literal[1] = 1
    warnings: list[str]
    """What a reader must know before trusting the figures."""
    agents: list[AgentSummary]
    differences: list[Difference]
    unpaired: list[Unpaired]
    verdicts: list[PairVerdict]


def summarise(entries: Sequence[Entry], *, public: bool) -> Summary:
    peers = [(first, second) for first, second in combinations(entries, 2) if first.terms.mode == second.terms.mode]
    pairs = [_pair(first, second) for first, second in peers]
    return Summary(
        warnings=warnings_of(entries),
        agents=[_summarise_entry(entry, public=public) for entry in entries],
        differences=[pair for pair in pairs if isinstance(pair, Difference)],
        unpaired=[pair for pair in pairs if isinstance(pair, Unpaired)],
        verdicts=[
            one
            for first, second in peers
            if not first.terms.mismatches(second.terms)
            for one in verdicts_on(second, first)
        ],
    )


def _summarise_entry(entry: Entry, *, public: bool) -> AgentSummary:
    incidents, results = entry.incidents, [episode.result for episode in entry.graded]
    families = [(family, episode) for episode in incidents for family in episode.facts.families or ["no family"]]
    difficulties = [(episode.facts.difficulty or "unrated", episode) for episode in incidents]
    provenances = [result.provenance for result in results if result.provenance]
    failures = Counter(map(failure_of, results))

    def solved(some: Iterable[SavedEpisode]) -> Mean | None:
        return _mean(list(some), SCORES["solved"], _SHARE)

    return AgentSummary(
        label=entry.label,
        agent=entry.name if public else entry.terms.agent,
        agent_digest=None if public else entry.terms.agent_digest,
        mode=entry.terms.mode,
        conditions=entry.conditions,
        time_limit_s=entry.terms.time_limit_s,
        sandboxed=all(one.sandboxed for one in provenances) if provenances else None,
        versions={
            name: sorted({one.versions[name] for one in provenances if name in one.versions})
            for name in dict.fromkeys(name for one in provenances for name in one.versions)
        },
        counts=counts_of(entry),
        means={name: _mean(incidents, measure, _SHARE) for name, measure in SCORES.items()}
        | {name: _skewed_mean(incidents, measure) for name, measure in COSTS.items()}
        | {"reward": _mean(incidents, OUTCOMES["reward"], _SHARE), "harm": _harm(incidents)},
        solved_bounds=_solved_bounds(entry),
        cost_per_solved_usd=_cost_per_solved(incidents),
        false_alarms=solved(entry.false_alarms),
        at_k=_at_k(incidents),
        by_family={
            name: solved(episode for family, episode in families if family == name) for name in sorted(dict(families))
        },
        by_difficulty={
            name: solved(episode for difficulty, episode in difficulties if difficulty == name)
            for name in (*get_args(Difficulty), "unrated")
            if name in dict(difficulties)
        },
        by_level=list(_by_level(incidents)),
        solved_within_turns=_within_turns(incidents),
        failures={reason: failures[reason] for reason in get_args(Failure)},
        coping=totals_of(result.coping for result in results),
    )


def _faults(episodes: Iterable[SavedEpisode]) -> dict[TaskKey, list[str]]:
    return {episode.task: episode.facts.faults for episode in episodes}


def _over_tasks(
    values: Mapping[TaskKey, float], faults: Mapping[TaskKey, list[str]], bounds: tuple[float, float] | None
) -> Mean | None:
    return mean_of([TaskMean(value, faults[task]) for task, value in values.items()], bounds)


def _task_means(episodes: Sequence[SavedEpisode], measure: Measure) -> dict[TaskKey, float]:
    return {task: fmean(values) for task, values in by_task(episodes, measure).items()}


def _mean(episodes: Sequence[SavedEpisode], measure: Measure, bounds: tuple[float, float] | None) -> Mean | None:
    return _over_tasks(_task_means(episodes, measure), _faults(episodes), bounds)


def _skewed_mean(episodes: Sequence[SavedEpisode], measure: Measure) -> Mean | None:
    faults = _faults(episodes)
    return skewed_mean_of([TaskMean(value, faults[task]) for task, value in _task_means(episodes, measure).items()])


def _harm(episodes: Sequence[SavedEpisode]) -> Mean | None:
    """Returns the geometric mean, since `harm` is a ratio, and one failed repair can make it a hundred times larger."""
    logs = _mean(episodes, LOGARITHMS["harm"], None)
    return logs and logs.exponentiated()


def _by_level(episodes: Sequence[SavedEpisode]) -> Iterator[AtLevel]:
    for level in sorted({episode.facts.level for episode in episodes if episode.facts.level}):
        some = [episode for episode in episodes if episode.facts.level == level]
        yield AtLevel(level=level, solved=_mean(some, SCORES["solved"], _SHARE), harm=_harm(some))


def _cost_per_solved(episodes: Sequence[SavedEpisode]) -> float | None:
    solved = sum(_task_means(episodes, SCORES["solved"]).values())
    if not solved or any(episode.result.usage.cost_usd is None for episode in episodes):
        return None
    return sum(_task_means(episodes, COSTS["cost_usd"]).values()) / solved


def _at_k(episodes: Sequence[SavedEpisode]) -> list[AtK]:
    repeats, faults = by_task(episodes, SCORES["solved"]), _faults(episodes)

    def chance(formula: Callable[[int, int, int], float], k: int) -> Mean | None:
        values = {task: formula(k, int(sum(some)), len(some)) for task, some in repeats.items() if len(some) >= k}
        return _over_tasks(values, faults, _SHARE)

    most = min(_MAX_K, max(map(len, repeats.values()), default=0))
    return [AtK(k=k, pass_at_k=chance(pass_at, k), pass_hat_k=chance(pass_all, k)) for k in range(1, most + 1)]


def _within_turns(episodes: Sequence[SavedEpisode]) -> list[tuple[int, float]]:
    """Returns, for each number of turns that was used, the share of all episodes solved within that many."""
    reported = [(episode, episode.result.usage.turns) for episode in episodes if episode.result.usage.turns is not None]
    repeats = Counter(episode.task for episode in episodes)
    points, share = {}, 0.0
    for episode, turns in sorted(reported, key=lambda pair: pair[1]):
        share += episode.result.solved / repeats[episode.task] / len(repeats)
        points[turns] = round(share, 4)
    return list(points.items())


def _solved_bounds(entry: Entry) -> tuple[float, float] | None:
    """Returns the lowest and highest share solved that the ungraded episodes allow.

    A task with no graded episode is taken for an incident, since only a result says what type it is.
    """
    false_alarms = {episode.result.scenario for episode in entry.false_alarms}
    ungraded = Counter(name for name in entry.ungraded if name not in false_alarms)
    if not ungraded:
        return None
    due = ungraded + Counter(episode.result.scenario for episode in entry.incidents)
    solved = Counter(episode.result.scenario for episode in entry.incidents if episode.result.solved)
    low = fmean(solved[name] / due[name] for name in due)
    return low, fmean((solved[name] + ungraded[name]) / due[name] for name in due)


def _pair(first: Entry, second: Entry) -> Difference | Unpaired:
    def unpaired(reason: str) -> Unpaired:
        return Unpaired(first=first.label, second=second.label, mode=first.terms.mode, reason=reason)

    if first.graded and second.graded and (mismatches := first.terms.mismatches(second.terms)):
        return unpaired(f"they differ in {' and '.join(mismatches)}")
    # Errors are not random. An agent whose failures end in errors would win on the repeats that are left.
    with_errors = {episode.result.scenario for entry in (first, second) for episode in entry.errors}
    ours, theirs = ([p for p in entry.incidents if p.result.scenario not in with_errors] for entry in (first, second))
    means = {}
    for name, measure in SCORES.items():
        one, other = _task_means(ours, measure), _task_means(theirs, measure)
        shared = {task: value - other[task] for task, value in one.items() if task in other}
        means[name] = _over_tasks(shared, _faults(ours), _DIFFERENCE)
    left_out = with_errors.intersection(
        *({p.result.scenario for p in (*e.incidents, *e.errors)} for e in (first, second))
    )
    if not means["solved"]:
        return unpaired("each task in common has an error" if left_out else "no graded incident or ticket in common")
    return Difference(
        first=first.label, second=second.label, mode=first.terms.mode, means=means, tasks_with_errors=len(left_out)
    )
