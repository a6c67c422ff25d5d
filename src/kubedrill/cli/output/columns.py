"""Aligns short lists in columns. A row is never wrapped, so that `grep` finds it whole and a URL can be copied."""

from collections.abc import Iterable, Sequence

from kubedrill.cli.output import terminal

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
