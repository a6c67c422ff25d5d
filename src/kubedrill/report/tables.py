"""A summary as tables of text, which the terminal and the page both show."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from kubedrill.model.result import Mode
from kubedrill.report.statistics import Mean
from kubedrill.report.summary import SCORES, Row, Summary

_HEADINGS = {"agent_s": "time, s", "parts": "tickets' parts done"}
_PERCENT = ("solved", "parts", "repair")
_UNGRADED: dict[Mode, tuple[str, ...]] = {"live": (), "read-only": ("repair",), "offline": ("repair", "safety")}


@dataclass(frozen=True)
class Cell:
    text: str
    detail: str = ""
    share: Mean | None = None
    """To be drawn too, on a scale from 0 to 1."""


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    columns: list[str]
    rows: dict[str, list[Cell]]


def tables_of(summary: Summary, mode: Mode) -> list[Table]:
    """With a column for each agent. Modes are never pooled, so each has its own."""
    rows = [row for row in summary.agents if row.mode == mode]
    tables = [_scores(rows, mode), _at_k(rows), _differences(summary, mode), _breakdown(rows), _failures(rows)]
    return [table for table in (*tables, _coping(rows), _episodes(rows)) if table.columns and table.rows]


def _cell(name: str, mean: Mean | None, *, signed: bool = False, of_tasks: int | None = None) -> Cell:
    if mean is None:
        return Cell("unknown" if name in ("agent_s", "turns", "tokens") else "n/a")
    is_score = name in (*_PERCENT, "diagnosis", "safety")
    form = ("+" if signed else "") + (".0%" if name in _PERCENT else ".2f" if is_score else ",.0f")
    detail = "" if mean.low is None else f"{mean.low:{form}} to {mean.high:{form}}"
    if of_tasks is not None and mean.tasks != of_tasks:
        detail = ", ".join(filter(None, [detail, f"{mean.tasks} task{'s' * (mean.tasks != 1)}"]))
    return Cell(f"{mean.mean:{form}}", detail, mean if is_score and not signed else None)


def _tasks(row: Row) -> int:
    return solved.tasks if (solved := row.means["solved"]) else 0


def _table(title: str, note: str, rows: Sequence[Row], cells: Callable[[Row], Mapping[str, Cell]]) -> Table:
    columns = [cells(row) for row in rows]
    names = dict.fromkeys(name for column in columns for name in column)
    lines = {name: [column.get(name, Cell("")) for column in columns] for name in names}
    return Table(title, note, [row.label for row in rows], lines)


def _is_shown(name: str, rows: Sequence[Row]) -> bool:
    has_tickets = any(row.means["parts"] for row in rows)
    if name == "parts" or (name == "diagnosis" and has_tickets):
        return any(row.means[name] for row in rows)
    return not any(name in _UNGRADED[row.mode] for row in rows)


def _scores(rows: Sequence[Row], mode: Mode) -> Table:
    def cells(row: Row) -> Iterator[tuple[str, Cell]]:
        for name, mean in row.means.items():
            if _is_shown(name, rows):
                yield _HEADINGS.get(name, name), _cell(name, mean, of_tasks=_tasks(row))
        yield "tasks", Cell(str(_tasks(row)))
        if row.false_alarms:
            yield "false alarms solved", _cell("solved", row.false_alarms, of_tasks=0)

    note = "Means over the incidents and tickets, with 95% intervals that treat tasks from one Fault as related."
    return _table(f"Scores, {mode}", note, rows, lambda row: dict(cells(row)))


def _at_k(rows: Sequence[Row]) -> Table:
    def cells(row: Row) -> dict[str, Cell]:
        any_of = {f"pass@{one.k}": one.pass_at_k for one in row.at_k[1:]}
        all_of = {f"pass^{one.k}": one.pass_hat_k for one in row.at_k[1:]}
        return {name: _cell("solved", mean, of_tasks=_tasks(row)) for name, mean in (any_of | all_of).items()}

    return _table("Repeats", "pass@k: at least one of k repeats is solved. pass^k: all k are.", rows, cells)


def _differences(summary: Summary, mode: Mode) -> Table:
    names = [name for name in SCORES if _is_shown(name, [row for row in summary.agents if row.mode == mode])]
    lines = {
        f"{pair.first} less {pair.second}": [_cell(name, pair.means[name], signed=True) for name in names]
        for pair in summary.differences
        if pair.mode == mode
    }
    return Table(
        "Paired differences", "Task by task, on the incidents and tickets that both have played.", names, lines
    )


def _breakdown(rows: Sequence[Row]) -> Table:
    def cells(row: Row) -> dict[str, Cell]:
        return {name: _cell("solved", mean, of_tasks=0) for name, mean in (row.by_difficulty | row.by_family).items()}

    return _table("Solved, by difficulty and family", "A task with several Faults counts in each family.", rows, cells)


def _failures(rows: Sequence[Row]) -> Table:
    def cells(row: Row) -> dict[str, Cell]:
        seen = [reason for reason in row.failures if any(other.failures[reason] for other in rows)]
        return {reason: Cell(str(row.failures[reason])) for reason in seen}

    return _table("Why episodes failed", "Each has one reason.", rows, cells)


def _coping(rows: Sequence[Row]) -> Table:
    def cells(row: Row) -> dict[str, Cell]:
        names = {name: name.replace(".", ": ").replace("_s", ", s", name.endswith("_s")) for name in row.coping}
        return {names[name].replace("_", " "): Cell(f"{total:,.0f}") for name, total in row.coping.items()}

    return _table("Under production conditions", "Totals over all graded episodes. They are in no score.", rows, cells)


def _episodes(rows: Sequence[Row]) -> Table:
    def counted(by_source: Mapping[str, int]) -> Cell:
        return Cell(str(sum(by_source.values())), ", ".join(f"{count} {name}" for name, count in by_source.items()))

    def cells(row: Row) -> dict[str, Cell]:
        return {
            "graded": Cell(str(row.counts.graded)),
            "ended in an error": counted(row.counts.errors),
            "not played": Cell(str(row.counts.missing)),
            "tries in error": counted(row.counts.failed_tries),
            "told its tokens": Cell(str(row.counts.with_tokens)),
            "sandboxed": Cell({True: "yes", False: "no", None: "unknown"}[row.sandboxed]),
            **{f"{name} version": Cell(" and ".join(found)) for name, found in row.versions.items()},
        }

    return _table("Episodes", "Errors of the testbed or a provider are in no score.", rows, cells)
