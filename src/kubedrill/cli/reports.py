"""report and compare."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kubedrill.cli import options, terminal
from kubedrill.errors import InputError

if TYPE_CHECKING:
    from kubedrill.report.comparison import Comparison
    from kubedrill.report.tables import Table

_RUN = click.Path(exists=True, file_okay=False, path_type=Path)
_FILE = click.Path(dir_okay=False, path_type=Path)
_SHOWN = 30


@click.command()
@click.argument("outs", metavar="OUT...", nargs=-1, required=True, type=_RUN)
@click.option("--html", type=_FILE, help="Where the page goes.  [default: report.html in the first OUT]")
@click.option("--csv", type=_FILE, help="Write a line for each episode there, or with --public for each agent.")
@click.option("--public", is_flag=True, help="Leave out all that would give a held-out task away.")
@options.as_json
def report(outs: tuple[Path, ...], html: Path | None, csv: Path | None, public: bool, as_json: bool) -> None:
    """Show the runs in each OUT side by side, and build one HTML file of them. The shards of a run are merged."""
    from kubedrill.report import page, sheets
    from kubedrill.report.entries import find_entries
    from kubedrill.report.summary import summarise
    from kubedrill.report.tables import tables_of

    html = html or outs[0] / "report.html"
    if Path("-") in (html, csv) or (csv and csv.resolve() == html.resolve()):
        raise InputError("--html and --csv each need a file of their own; for standard output there is --json")
    entries = find_entries(outs, public=public)
    summary, shown = summarise(entries), [] if public else entries
    _write(html, page.render(summary, shown))
    if csv:
        _write(csv, [sheets.as_csv(sheets.agent_lines(summary) if public else sheets.episode_lines(entries))])
    if as_json:
        episodes = {} if public else {"episodes": sheets.episode_lines(entries)}
        click.echo(json.dumps(summary.model_dump(mode="json") | episodes, indent=2))
        return
    for mode in dict.fromkeys(row.mode for row in summary.agents):
        for table in tables_of(summary, mode):
            _print(table)
    click.echo(terminal.plain(f"The report is in {html}" + (f", and the table in {csv}" if csv else "")))


@click.command()
@click.argument("baseline", type=_RUN)
@click.argument("out", type=_RUN)
@options.as_json
def compare(baseline: Path, out: Path, as_json: bool) -> None:
    """Exit with 1 if the run in OUT is worse than BASELINE beyond the noise, and 2 if they are not comparable."""
    from kubedrill.report import comparison

    found = comparison.compare(baseline, out)
    click.echo(found.model_dump_json(indent=2) if as_json else terminal.plain("\n".join(_verdict(found))))
    if not found.passed:
        raise SystemExit(1)


def _write(path: Path, pieces: Iterable[str]) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # JSON can spell half a character, which UTF-8 cannot.
        with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
            file.writelines(pieces)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _print(table: "Table") -> None:
    from rich.table import Table as Grid
    from rich.text import Text

    grid = Grid(box=None, pad_edge=False)
    for name in ("", *table.columns):
        grid.add_column(Text(terminal.plain(name)), overflow="fold")
    for name, cells in table.rows.items():
        texts = [(terminal.plain(cell.text), (f" ({cell.detail})" if cell.detail else "", "dim")) for cell in cells]
        grid.add_row(Text(terminal.plain(name)), *(Text.assemble(*parts) for parts in texts))
    terminal.console().print(Text(table.title, "bold"), Text(table.note, "dim"), grid, "", sep="\n")


def _verdict(found: "Comparison") -> Iterable[str]:
    outcome = "Passed: no drop beyond the noise" if found.passed else "Failed: a drop beyond the noise"
    yield f"{outcome}, for {found.new} against {found.baseline} on {found.tasks} tasks."
    for name, change in found.measures.items():
        mark = f" <= {found.level:.2g}  dropped" if change.dropped else f" > {found.level:.2g}"
        yield f"  {name:<10} {change.baseline:.2f} -> {change.new:.2f}  p = {change.p:.2g}{mark}"
    worse: dict[str, list[str]] = {}
    for one in found.worse:
        worse.setdefault(one.scenario, []).append(f"{one.measure} {one.baseline:.2f} -> {one.new:.2f}")
    if worse:
        yield f"Scenarios that got worse: {len(worse)}" + (", and --json lists them all" if len(worse) > _SHOWN else "")
        yield from (f"  {scenario}: {', '.join(changes)}" for scenario, changes in list(worse.items())[:_SHOWN])
    if found.smallest_visible_drop is None:
        yield "No drop in solved could have been seen: that takes a baseline with more solved tasks or repeats."
    else:
        yield f"The smallest even drop in solved that it could have seen is {found.smallest_visible_drop:.2f}."
    if found.left_out:
        yield f"Episodes that ended in an error or were not played, and are left out: {found.left_out}."
