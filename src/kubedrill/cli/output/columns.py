"""Aligns short lists in columns. A row is never wrapped, so that `grep` finds it whole and a URL can be copied."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from kubedrill.cli.output import terminal

if TYPE_CHECKING:
    from kubedrill.record.result import Gate

_UNLIMITED_WIDTH = 1_000_000


def aligned(rows: Iterable[Sequence[str]], *, indent: int = 0) -> list[str]:
    """Returns the rows as lines of plain text, with each column as wide as its widest cell."""
    from rich.table import Table

    grid = Table.grid(padding=(0, 2))
    for row in rows:
        grid.add_row(*map(terminal.plain, row))
    if not grid.row_count:
        return []
    screen = terminal.console()
    lines = screen.render_lines(grid, screen.options.update_width(_UNLIMITED_WIDTH), pad=False)
    return [" " * indent + "".join(segment.text for segment in line).rstrip() for line in lines]


def of_checks(checks: Mapping[str, "Gate"], *, indent: int = 0) -> list[str]:
    """Returns a line for each check, with its verdict, its name and its evidence."""
    rows = ((gate.verdict.replace("not_applicable", "skipped"), name, gate.evidence) for name, gate in checks.items())
    return aligned(rows, indent=indent)
