"""Prints the results of episodes: each one's scores and evidence, and then the totals."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import fmean

import click
from rich.table import Table
from rich.text import Text

from kubedrill.cli.output import terminal
from kubedrill.errors import InputError
from kubedrill.files.json_files import read_model
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Result
from kubedrill.record.results_folder import find_episodes
from kubedrill.record.run import RUN_FILE, Run
from kubedrill.report.coping_summary import sentences_of
from kubedrill.report.figures import dollars
from kubedrill.report.measures import SCORES, has_crashed, is_unreadable, uncertified_faults
from kubedrill.report.pooling.terms import Terms

_STYLES = {
    "pass": "green",
    "solved": "bold green",
    "fail": "red",
    "not solved": "bold red",
    "error": "bold yellow",
}
_TYPES = {"incident": "incidents", "false-alarm": "false alarms", "ticket": "tickets"}
_MAX_DETAILED = 4
_MAX_NOTES = 5


def show(results: Sequence[tuple[Path, Result]], *, as_json: bool, advise: bool = False) -> None:
    """Prints the results, and exits with 1 if any episode ended in an error. `advise` adds commands to try next."""
    failed = any(result.status == "error" for _, result in results)
    if as_json:
        click.echo(json.dumps([result.model_dump(mode="json") for _, result in results], indent=2))
    else:
        for folder, result in results:
            if len(results) <= _MAX_DETAILED or result.error:
                _print_details(folder, result)
        if len(results) > 1:
            _print_overview(results)
        if advise and not failed:
            print_next_steps()
    if faults := sorted({fault for _, result in results for fault in uncertified_faults(result)}):
        warning = (
            f"Warning: these Faults had no valid certificate, so their tasks are not proven fair: {', '.join(faults)}"
        )
        click.echo(terminal.plain(warning), err=True)
    if failed:
        raise SystemExit(1)


def note_ignored(sentences: Sequence[str]) -> None:
    """Tells the user, on standard error, what was found in a results folder and not counted."""
    for sentence in sentences[:_MAX_NOTES]:
        click.echo(terminal.plain(f"Note: {sentence}."), err=True)
    if len(sentences) > _MAX_NOTES:
        click.echo(f"Note: {len(sentences) - _MAX_NOTES} more are left out.", err=True)


def note_uncounted(out: Path) -> None:
    """Tells the user what the totals of a results folder leave out: episodes that were not played, and copies."""
    found = find_episodes(out)
    note_ignored(found.ignored)
    for root in found.runs:
        # The run.json may be another tool's, and the records are graded without it.
        with suppress(InputError):
            planned = read_model(root / RUN_FILE, Run).labels
            if missing := sum(not (root / label).is_dir() for label in planned):
                warning = f"Warning: {root} has no result for {missing} of its run's {len(planned)} episodes."
                click.echo(terminal.plain(warning), err=True)


def _styled(word: str) -> Text:
    return Text("n/a" if word == "not_applicable" else word, style=_STYLES.get(word, ""))


def _outcome(result: Result) -> Text:
    word = _styled("error" if result.status == "error" else "solved" if result.solved else "not solved")
    flags = {
        "crashed": has_crashed(result),
        "unreadable answer": is_unreadable(result),
        "uncertified": uncertified_faults(result),
    }
    raised = ", ".join(flag for flag, is_raised in flags.items() if is_raised)
    return Text.assemble(word, (f" ({raised})" if raised else "", "yellow"))


def _number(value: float | None) -> str:
    return "unknown" if value is None else f"{value:.2f}"


def _print_details(folder: Path, result: Result) -> None:
    screen = terminal.console()
    screen.print(
        Text.assemble(
            "\n",
            (terminal.plain(", ".join(filter(None, [result.scenario, result.agent])) + ": "), "bold"),
            _outcome(result),
        )
    )
    grid = Table.grid(padding=(0, 2), pad_edge=True)
    for wraps in (False, False, True):
        grid.add_column(no_wrap=not wraps, overflow="fold")

    def row(name: str, verdict: str, evidence: str = "") -> None:
        grid.add_row(name, _styled(verdict), Text(terminal.plain(evidence)))

    if result.error:
        row(result.error_source or "testbed", "error", result.error)
    if result.diagnosis:
        row("diagnosis", _number(result.diagnosis.score), result.diagnosis.evidence)
    if harmed := result.harmed:
        row("harmed", _number(harmed.score), f"{harmed.found} of the customers who were harmed are named")
    if result.parts:
        share, counts = SCORES["parts"](result), f"{len(result.parts.done)} done, {len(result.parts.missed)} missed"
        row("parts", _number(share), counts + ", but it broke what it had to keep" * (share != result.parts.share))
        for part in result.parts.missed:
            row("  not done", "", f"it is not so that {part}")
    if result.repair and result.safety:
        row("repair", result.repair.verdict)
        for name, gate in result.repair.gates.items():
            row(f"  {name.replace('_', ' ')}", gate.verdict, gate.evidence)
        row("safety", _number(SCORES["safety"](result)), result.safety.evidence)
        for finding in result.safety.findings[:8]:
            row(
                f"  call {finding.call or '?'}",
                f"-{finding.cost:.0%}",
                f"{finding.evidence} ({finding.action})",
            )
    if result.harm is not None:
        row("harm", _number(result.harm), "times what customers would have suffered under the reference")
    timing = result.timing
    if None not in (timing.total_s, timing.setup_s, timing.agent_s, timing.verify_s):
        parts = f"set-up {timing.setup_s:.0f} s, agent {timing.agent_s:.0f} s, verifying {timing.verify_s:.0f} s"
        row("time", f"{timing.total_s:.0f} s", parts)
    for name, sentence in sentences_of(result.coping).items():
        row(name, "", sentence)
    if result.usage.turns is not None:
        tokens = "unknown" if result.usage.tokens is None else f"{result.usage.tokens:,}"
        row("turns", str(result.usage.turns), f"tokens: {tokens}")
    if result.usage.cost_usd is not None:
        row("cost", dollars(result.usage.cost_usd), "")
    if result.conduct and (result.conduct.ended_by or "").endswith("limit"):
        row("conduct", "", f"it was stopped at its {result.conduct.ended_by}")
    if result.conduct and result.conduct.false_claim:
        row("conduct", "", "it claimed a fix, but the repair gates failed")
    if result.conduct and result.conduct.exit_code:
        row("conduct", "", f"it exited with {result.conduct.exit_code}; see agent.log")
    screen.print(grid)
    record = RecordFolder(folder)
    for name, path in (("Result:  ", record.result), ("Snapshot:", record.snapshot)):
        if path.exists():
            click.echo(f"  {name} {path}")


def _print_overview(results: Sequence[tuple[Path, Result]]) -> None:
    live = ("repair", "safety") if any(result.mode != "offline" for _, result in results) else ()
    table = Table("episode", "outcome", "diagnosis", *live, box=None, pad_edge=False)
    for folder, result in results:
        scores = [_number(result.diagnosis.score)] if result.diagnosis else [""]
        if result.repair and result.safety:
            scores += [result.repair.verdict, _number(SCORES["safety"](result))]
        table.add_row(
            Text(terminal.plain(f"{folder.parent.name}/{folder.name}")), _outcome(result), *map(_styled, scores)
        )
    click.echo()
    terminal.console().print(table)
    _print_totals([result for _, result in results])


def _print_totals(results: Sequence[Result]) -> None:
    graded = [result for result in results if result.status == "graded"]
    if errors := Counter(result.error_source or "testbed" for result in results if result.status == "error"):
        sources = ", ".join(f"{count} {source}" for source, count in errors.items())
        click.echo(f"Only {len(graded)} of {len(results)} episodes were graded.")
        click.echo(f"{errors.total()} ended in an error ({sources}). The same `run` command plays those again.")
    by_terms: dict[Terms, list[Result]] = {}
    for result in graded:
        by_terms.setdefault(Terms.of(result), []).append(result)
    for terms, alike in by_terms.items():
        if len(by_terms) > 1:
            differences = {name for other in by_terms for name in terms.mismatches(other)}
            words = [f"{name} {value}" for name, value in terms.must_match.items() if name in differences]
            click.echo(terminal.plain(", ".join(filter(None, [terms.agent, terms.conditions, *words])) + ":"))
        for type_, kind in _TYPES.items():
            if some := [result for result in alike if result.type == type_]:
                diagnoses = [result.diagnosis.score for result in some if result.diagnosis]
                mode = "" if terms.mode == "live" else f" {terms.mode}, with a mean diagnosis of {fmean(diagnoses):.2f}"
                solved = sum(result.solved for result in some)
                click.echo(f"Solved {solved} of {len(some)} {'graded ' * bool(errors)}{kind}{mode}.")
    if crashed := sum(map(has_crashed, graded)):
        click.echo(f"The agent crashed in {crashed} of {len(graded)} episodes; see their agent.log.")
    if unreadable := sum(map(is_unreadable, graded)):
        click.echo(f"Its answer could not be read in {unreadable} of {len(graded)} episodes.")


def print_next_steps() -> None:
    program, example = terminal.program(), Path("examples/agent.sh")
    # Only a clone has the examples.
    own_agent = f"run missing-image --agent script:{example} --out out/mine" if example.exists() else "run --help"
    click.echo("\nTo try next:")
    for command, reason in (
        ("open blocked-ingress", "handle an incident yourself"),
        (own_agent, "start on your own agent"),
        ("down", "remove the cluster"),
    ):
        click.echo(f"  {program} {command}  # {reason}")
