"""The `report` and `compare` commands."""

import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kubedrill.cli import options
from kubedrill.cli.output import columns, terminal
from kubedrill.errors import InputError

if TYPE_CHECKING:
    from kubedrill.report.comparison import Comparison
    from kubedrill.report.pooling.entries import Entry
    from kubedrill.report.summary import Summary

_RUN = click.Path(exists=True, file_okay=False, path_type=Path)
_FILE = click.Path(dir_okay=False, path_type=Path)
_MAX_LISTED = 30


@click.command()
@click.argument("outs", metavar="OUT...", nargs=-1, required=True, type=_RUN)
@click.option("--html", type=_FILE, help="The HTML file.  [default: report.html or report-public.html in OUT]")
@click.option(
    "--csv", type=_FILE, help="Write a CSV file with a line for each episode, or with --public for each agent."
)
@click.option("--public", is_flag=True, help="Leave out all that would give away a held-out task or an agent's set-up.")
@click.option("--name", "names", multiple=True, metavar="OUT=NAME", help="Show the agent in that folder as NAME.")
@options.as_json
def report(
    outs: tuple[Path, ...], html: Path | None, csv: Path | None, public: bool, names: tuple[str, ...], as_json: bool
) -> None:
    """Show the runs in each OUT side by side, and write them as an HTML report. The shards of a run are merged."""
    from kubedrill.cli.output import results
    from kubedrill.cli.output.report_summary import print_summary
    from kubedrill.report.formats import csv_lines
    from kubedrill.report.pooling.entries import find_entries
    from kubedrill.report.pooling.labels import label
    from kubedrill.report.summary import summarise

    page = html or outs[0] / ("report-public.html" if public else "report.html")
    if Path("-") in (page, csv) or (csv and csv.resolve() == page.resolve()):
        raise InputError("--html and --csv each need a file of their own; for standard output there is --json")
    entries, ignored = find_entries(outs)
    results.note_ignored(ignored)
    label(entries, dict(map(_parse_name, names)), public=public)
    summary = summarise(entries, public=public)
    lines = (
        {} if public else {"episodes": csv_lines.episode_lines(entries), "missing": csv_lines.missing_lines(entries)}
    )
    if as_json:
        click.echo(json.dumps(summary.model_dump(mode="json") | lines, indent=2))
    else:
        print_summary(summary)
    if csv:
        _write(
            csv, csv_lines.as_csv(csv_lines.agent_lines(summary) if public else lines["episodes"] + lines["missing"])
        )
    try:
        _write_page(page, summary, [] if public else entries)
    except InputError as error:
        if html or not as_json:
            raise InputError(f"{error}; give --html another file") from None
        # The JSON is what was asked for, and an archive of results may well be read-only.
        click.echo(terminal.plain(f"No page was written: {error}."), err=True)
    if not as_json:
        click.echo(terminal.plain(f"The report is in {page}" + (f", and the table in {csv}" if csv else "")))
    for entry in entries if public else []:
        if entry.name != entry.terms.agent:
            click.echo(terminal.plain(f"{entry.label} stands for the agent in {entry.folders[0]}"), err=True)


@click.command()
@click.argument("baseline", type=_RUN)
@click.argument("out", type=_RUN)
@options.as_json
def compare(baseline: Path, out: Path, as_json: bool) -> None:
    """Say whether the run in OUT is better than the one in BASELINE, and test whether it has got worse.

    The exit code is 1 if it is significantly worse on these tasks, and 2 if the runs cannot be compared.
    """
    from kubedrill.report import comparison

    found = comparison.compare(baseline, out)
    click.echo(found.model_dump_json(indent=2) if as_json else terminal.plain("\n".join(_verdict(found))))
    if not found.passed:
        raise SystemExit(1)


def _parse_name(text: str) -> tuple[Path, str]:
    folder, _, name = text.rpartition("=")
    if not (folder and name.strip()):
        raise InputError(f"--name takes OUT=NAME, such as out/mine='My agent', not {text!r}")
    # Path.expanduser raises for the home of an unknown user, where this leaves a path that names no run.
    return Path(os.path.expanduser(folder)), name.strip()  # noqa: PTH111


def _write_page(path: Path, summary: "Summary", entries: Sequence["Entry"]) -> None:
    from kubedrill.report.formats.html import page

    if entries and page.is_public(path):
        raise InputError(f"{path} is a public report, and the full one would give its tasks away")
    _write(path, page.render(summary, entries))


def _write(path: Path, text: str) -> None:
    from kubedrill.files.atomic import write_whole

    try:
        if path.exists() and not path.is_file():
            # A pipe or a device, such as /dev/null, must not be replaced.
            path.write_text(text, "utf-8", newline="")
        else:
            write_whole(path.resolve(), text)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _verdict(found: "Comparison") -> Iterable[str]:
    yield "On new tasks like these:"
    yield from (f"  {verdict.sentence[0].upper()}{verdict.sentence[1:]}" for verdict in found.verdicts)
    outcome = "Passed: no drop beyond the noise" if found.passed else "Failed: a drop beyond the noise"
    left_out = f", with {found.left_out} episodes left out for lack of a grade" if found.left_out else ""
    yield f"{outcome}, for {found.new} against {found.baseline} on these {found.tasks} tasks{left_out}."
    yield from found.warnings[:_MAX_LISTED]
    rows = []
    for name, change in found.measures.items():
        word = "rose too little to fail" if not change.dropped else "rose" if name == "harm" else "dropped"
        mark = f" <= {found.level:.2g}  {word}" if change.p <= found.level else f" > {found.level:.2g}"
        rows.append((name, f"{change.baseline:.2f} -> {change.new:.2f}", f"p = {change.p:.2g}{mark}"))
    yield from columns.aligned(rows, indent=2)
    worse: dict[str, list[str]] = {}
    for one in found.worse:
        worse.setdefault(one.scenario, []).append(f"{one.measure} {one.baseline:.2f} -> {one.new:.2f}")
    if worse:
        yield f"Scenarios that got worse: {len(worse)}" + (
            ", and --json lists them all" if len(worse) > _MAX_LISTED else ""
        )
        yield from (f"  {scenario}: {', '.join(changes)}" for scenario, changes in list(worse.items())[:_MAX_LISTED])
    if found.smallest_visible_drop is None:
        yield "No drop in solved could have been seen: that takes a baseline with more solved tasks or repeats."
    else:
        yield f"The smallest evenly spread drop in solved that it could have seen is {found.smallest_visible_drop:.2f}."
