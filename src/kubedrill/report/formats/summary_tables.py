"""Lays a summary out as tables."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from kubedrill.record.result import Mode
from kubedrill.report.figures import dollars, figure
from kubedrill.report.formats.tables import Cell, Table
from kubedrill.report.measures import COSTS, FLAGS, OUTCOMES, SCORES
from kubedrill.report.ranking import against_the_first, ranked
from kubedrill.report.statistics.intervals import Mean
from kubedrill.report.summary import AgentSummary, Difference, Summary

_HEADINGS = {
    "agent_s": "time, s",
    "parts": "parts done",
    "harm": "harm, times the reference's",
    "cost_usd": "cost of an episode",
}
_PER_SOLVED = "cost of a solved task"
_INCIDENTS = {"type": "incident or ticket"}
_FEWEST_RANKED = 3
_UNGRADED: dict[Mode, tuple[str, ...]] = {"live": (), "read-only": ("repair",), "offline": ("repair", "safety")}


def tables_of(summary: Summary, mode: Mode) -> list[Table]:
    """Returns the tables for one mode. Modes are never pooled, so each has its own."""
    rows = [row for row in summary.agents if row.mode == mode]
    tables = [
        *([_ranking(summary, mode)] if len(rows) >= _FEWEST_RANKED else []),
        _scores(rows, mode),
        _at_k(rows),
        _differences(summary, mode),
        _unpaired(summary, mode),
        _levels(rows),
        _breakdown("difficulty", "False alarms are left out.", rows, lambda row: row.by_difficulty),
        _breakdown("family", "A task with several Faults counts in each family.", rows, lambda row: row.by_family),
        _failures(rows),
        _coping(rows),
        _episodes(rows),
    ]
    return [table.legible() for table in tables if table.columns and table.rows]


def _cell(name: str, mean: Mean | None, *, signed: bool = False, of_tasks: int | None = None) -> Cell:
    if mean is None:
        return Cell("unknown" if name in COSTS else "n/a")
    detail = " to ".join(figure(name, end, signed=signed) for end in (mean.low, mean.high) if end is not None)
    if mean.low is not None and mean.high is None:
        detail += " or more"
    if of_tasks is not None and mean.tasks != of_tasks:
        detail = ", ".join(filter(None, [detail, f"{mean.tasks} task{'s' * (mean.tasks != 1)}"]))
    return Cell(figure(name, mean.mean, signed=signed), detail, mean if name in SCORES and not signed else None)


def _solved(row: AgentSummary, mean: Mean | None, *, of_tasks: int, **filters: str) -> Cell:
    cell = _cell("solved", mean, of_tasks=of_tasks)
    return replace(cell, is_doubtful=bool(row.counts.gaps), episodes=_INCIDENTS | filters)


def _cost_per_solved(row: AgentSummary) -> Cell:
    if row.cost_per_solved_usd is not None:
        return Cell(dollars(row.cost_per_solved_usd), is_doubtful=bool(row.solved_bounds))
    return Cell("unknown" if (solved := row.means["solved"]) and solved.mean else "n/a")


def _of_agent(row: AgentSummary, cell: Cell) -> Cell:
    """Narrows the cell's link to this agent. A score with no graded episode leads to the errors."""
    filters = {"outcome": "error"} if cell.text == "n/a" and row.counts.errors and cell.episodes else cell.episodes
    return replace(cell, episodes=filters and {"agent": row.label, "mode": row.mode, **filters})


def _tasks(row: AgentSummary) -> int:
    return solved.tasks if (solved := row.means["solved"]) else 0


def _table(
    title: str, note: str, rows: Sequence[AgentSummary], cells: Callable[[AgentSummary], Mapping[str, Cell]]
) -> Table:
    columns = [{name: _of_agent(row, cell) for name, cell in cells(row).items()} for row in rows]
    names = dict.fromkeys(name for column in columns for name in column)
    lines = {name: [column.get(name, Cell("")) for column in columns] for name in names}
    return Table(title, note, [row.label for row in rows], lines)


def _is_shown(name: str, rows: Sequence[AgentSummary]) -> bool:
    has_tickets = any(row.means["parts"] for row in rows)
    if name in ("parts", "cost_usd", *OUTCOMES) or (name == "diagnosis" and has_tickets):
        return any(row.means[name] for row in rows)
    return not any(name in _UNGRADED[row.mode] for row in rows)


def _ranking(summary: Summary, mode: Mode) -> Table:
    rows = ranked(summary, mode)
    outcomes = {name: against_the_first(summary, mode, name) for name in ("solved", "harm")}

    def against(row: AgentSummary, name: str) -> Cell:
        return Cell("" if row is rows[0] else outcomes[name].get(row.label, "not comparable"))

    def cells(row: AgentSummary) -> Iterator[tuple[str, Cell]]:
        yield "solved", _solved(row, row.means["solved"], of_tasks=0)
        yield "against the first", against(row, "solved")
        if _is_shown("harm", rows):
            yield "harm", _cell("harm", row.means["harm"])
            yield "harm against the first", against(row, "harm")
        if _is_shown("cost_usd", rows):
            yield _PER_SOLVED, _cost_per_solved(row)

    lines = {f"{n}. {row.label}": [_of_agent(row, cell) for _, cell in cells(row)] for n, row in enumerate(rows, 1)}
    note = (
        "By the share solved, with an ungraded episode as failed, and then by harm. Each verdict is at 95%, so among "
        "many agents that are alike, the first may look better than a few by chance."
    )
    return Table(f"Ranking, {mode}", note, list(dict(cells(rows[0]))), lines, "agent")


def _scores(rows: Sequence[AgentSummary], mode: Mode) -> Table:
    def cells(row: AgentSummary) -> Iterator[tuple[str, Cell]]:
        counts = row.counts
        graded = Cell(f"{counts.graded} of {counts.due}", counts.gaps, is_doubtful=bool(counts.gaps))
        yield "episodes graded", replace(graded, episodes={"outcome": "error" if counts.errors else "graded"})
        if any(other.solved_bounds for other in rows):
            bounds = " to ".join(dict.fromkeys(figure("solved", end) for end in row.solved_bounds or ()))
            whole = Cell(_cell("solved", row.means["solved"]).text)
            yield "solved, of all", Cell(bounds, "as the ungraded fail or pass") if bounds else whole
        for name, mean in row.means.items():
            if _is_shown(name, rows):
                cell = replace(_cell(name, mean, of_tasks=_tasks(row)), is_doubtful=bool(row.solved_bounds))
                cell = replace(cell, episodes=_INCIDENTS) if name == "solved" else cell
                is_partial = name == "solved" and any(other.solved_bounds for other in rows)
                yield "solved, of the graded" if is_partial else _HEADINGS.get(name, name), cell
                if name == "cost_usd":
                    yield _PER_SOLVED, _cost_per_solved(row)
        yield "tasks", Cell(str(_tasks(row)))
        if row.false_alarms:
            yield "false alarms solved", _solved(row, row.false_alarms, of_tasks=0, type="false alarm")

    note = (
        "Means over the graded incidents and tickets, with 95% intervals that treat tasks that name the same Fault "
        "as related. Harm is a geometric mean."
    )
    return _table(f"Scores, {mode}", note, rows, lambda row: dict(cells(row)))


def _at_k(rows: Sequence[AgentSummary]) -> Table:
    def cells(row: AgentSummary) -> dict[str, Cell]:
        any_of = {f"pass@{one.k}": one.pass_at_k for one in row.at_k[1:]}
        all_of = {f"pass^{one.k}": one.pass_hat_k for one in row.at_k[1:]}
        return {name: _solved(row, mean, of_tasks=_tasks(row)) for name, mean in (any_of | all_of).items()}

    return _table("Repeats", "pass@k: at least one of k repeats is solved. pass^k: all k are.", rows, cells)


def _differences(summary: Summary, mode: Mode) -> Table:
    names = [name for name in SCORES if _is_shown(name, [row for row in summary.agents if row.mode == mode])]

    def cells(pair: Difference) -> list[Cell]:
        tasks = solved.tasks if (solved := pair.means["solved"]) else 0
        left_out = f"leaving out {pair.tasks_with_errors} with errors" if pair.tasks_with_errors else ""
        means = [_cell(name, pair.means[name], signed=True) for name in names]
        return [replace(cell, is_doubtful=bool(left_out)) for cell in (*means, Cell(str(tasks), left_out))]

    lines = {f"{pair.first} minus {pair.second}": cells(pair) for pair in summary.differences if pair.mode == mode}
    note = (
        "Task by task, on the incidents and tickets that both played with no error. False alarms are left out. "
        "A difference whose 95% interval includes 0 may be chance."
    )
    return Table("Paired differences", note, [*names, "tasks"], lines, "pair")


def _unpaired(summary: Summary, mode: Mode) -> Table:
    lines = {
        f"{pair.first} and {pair.second}": [Cell("", pair.reason)] for pair in summary.unpaired if pair.mode == mode
    }
    return Table("Not paired", "The scores of these cannot be compared.", ["reason"], lines, "pair")


def _breakdown(
    by: str, note: str, rows: Sequence[AgentSummary], means: Callable[[AgentSummary], Mapping[str, Mean | None]]
) -> Table:
    def cells(row: AgentSummary) -> dict[str, Cell]:
        return {name: _solved(row, mean, of_tasks=0, **{by: name}) for name, mean in means(row).items()}

    return _table(f"Solved, by {by}", note, rows, cells)


def _levels(rows: Sequence[AgentSummary]) -> Table:
    levels = sorted({one.level for row in rows for one in row.by_level})

    def cells(row: AgentSummary) -> dict[str, Cell]:
        own = {one.level: one for one in row.by_level}
        solved = {
            f"level {n}, solved": _solved(row, own[n].solved, of_tasks=0, level=str(n)) if n in own else Cell("")
            for n in levels
        }
        return solved | {f"level {n}, harm": _cell("harm", one.harm) for n, one in own.items() if one.harm}

    return _table("By level", "False alarms are left out. Harm is a geometric mean.", rows, cells)


def _failures(rows: Sequence[AgentSummary]) -> Table:
    def cells(row: AgentSummary) -> dict[str, Cell]:
        seen = [reason for reason in row.failures if any(other.failures[reason] for other in rows)]
        return {reason: Cell(str(row.failures[reason]), episodes={"outcome": reason}) for reason in seen}

    return _table("Why episodes failed", "Each has one reason.", rows, cells)


def _coping(rows: Sequence[AgentSummary]) -> Table:
    def heading(name: str) -> str:
        """Turns a key such as approval.waited_s into "approval: waited, s"."""
        return re.sub(r"_s$", ", s", name).replace(".", ": ").replace("_", " ")

    def cells(row: AgentSummary) -> dict[str, Cell]:
        return {heading(name): Cell(f"{total:,.0f}") for name, total in row.coping.items()}

    return _table("Under production conditions", "Totals over all graded episodes. They are in no score.", rows, cells)


def _episodes(rows: Sequence[AgentSummary]) -> Table:
    def counted(by_source: Mapping[str, int]) -> Cell:
        return Cell(str(sum(by_source.values())), ", ".join(f"{count} {name}" for name, count in by_source.items()))

    def cells(row: AgentSummary) -> dict[str, Cell]:
        counts = row.counts
        rare = {name: heading for name, (heading, _) in FLAGS.items() if any(getattr(r.counts, name) for r in rows)}
        after_writes = {"errors after writes": Cell(str(counts.failed_tries_after_writes))}
        return {
            "graded": Cell(str(counts.graded), episodes={"outcome": "graded"}),
            "ended in an error": replace(counted(counts.errors), episodes={"outcome": "error"}),
            "no result": Cell(str(counts.missing), "" if counts.has_plan else "or more, with no list of a run's tasks"),
            "errors, retries included": counted(counts.failed_tries),
            **(after_writes if any(other.counts.failed_tries_after_writes for other in rows) else {}),
            **{flag: Cell(str(getattr(counts, name)), episodes={"flag": flag}) for name, flag in rare.items()},
            "reported its tokens": Cell(str(counts.with_tokens)),
            "sandboxed": Cell({True: "yes", False: "no", None: "unknown"}[row.sandboxed]),
            "time limit": Cell("unknown" if row.time_limit_s is None else f"{row.time_limit_s} s"),
            **({"agent's digest": Cell(row.agent_digest[:8])} if row.agent_digest else {}),
            **{f"{name} version": Cell(" and ".join(found)) for name, found in row.versions.items()},
        }

    return _table("Counts and versions", "An error is in no score. A crash is graded.", rows, cells)
