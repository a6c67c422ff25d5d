"""Prints a report's tables. A narrow terminal gets them in several parts, so that no agent or figure is dropped."""

from rich.table import Table as Grid
from rich.text import Text

from kubedrill.cli.output import terminal
from kubedrill.report.formats.summary_tables import tables_of
from kubedrill.report.formats.tables import Cell, Table
from kubedrill.report.ranking import headline_verdicts
from kubedrill.report.summary import Summary

# This includes the padding. In narrower columns rich breaks figures in two, and then drops whole columns.
_COLUMN_WIDTH = 13


def print_summary(summary: Summary) -> None:
    screen = terminal.console()
    for mode in dict.fromkeys(row.mode for row in summary.agents):
        for table in tables_of(summary, mode):
            screen.print(Text(table.title, "bold"))
            if table.has_many_pairs:
                screen.print(
                    Text(f"The HTML report and --json have the {len(table.rows)} pairs.\n", "dim"), soft_wrap=True
                )
                continue
            screen.print(Text(table.note, "dim"))
            for grid in _grids(table, columns_at_once=max(1, screen.width // _COLUMN_WIDTH - 1)):
                screen.print(grid, "")
        for verdict in headline_verdicts(summary, mode):
            screen.print(Text(terminal.plain(verdict.sentence), "bold"), soft_wrap=True)
    # The warnings come last, because the end is what stays on the screen.
    for warning in summary.warnings:
        screen.print(Text(terminal.plain(f"Warning: {warning}"), "yellow"), soft_wrap=True)


def _grids(table: Table, columns_at_once: int) -> list[Grid]:
    columns, rows = table.columns, table.rows
    grids = []
    for first in range(0, len(columns), columns_at_once):
        some, grid = slice(first, first + columns_at_once), Grid(box=None, pad_edge=False)
        for name in ("", *columns[some]):
            grid.add_column(Text(terminal.plain(name)), overflow="fold")
        for name, cells in rows.items():
            grid.add_row(Text(terminal.plain(name)), *map(_text, cells[some]))
        grids.append(grid)
    return grids


def _text(cell: Cell) -> Text:
    detail = f" ({cell.detail})" if cell.text and cell.detail else cell.detail
    return Text.assemble((terminal.plain(cell.text), "yellow" if cell.is_doubtful else ""), (detail, "dim"))
