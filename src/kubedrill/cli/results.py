"""Results as the terminal shows them."""

import json
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import get_args

import click
from rich.table import Table
from rich.text import Text

from kubedrill.cli import terminal
from kubedrill.model.record import RecordFolder
from kubedrill.model.result import Mode, Result
from kubedrill.report.coping import sentences_of

_STYLES = {
    "pass": "green",
    "solved": "bold green",
    "fail": "red",
    "not solved": "bold red",
    "error": "bold yellow",
}
_TYPES = {"incident": "incidents", "false-alarm": "false alarms", "ticket": "tickets"}
_DETAILED = 4


def show(results: Sequence[tuple[Path, Result]], *, as_json: bool, advise: bool = False) -> None:
    """Exits with 1 if the testbed failed in any of them."""
    failed = any(result.status == "error" for _, result in results)
    if as_json:
        click.echo(json.dumps([result.model_dump(mode="json") for _, result in results], indent=2))
    else:
        for folder, result in results:
            if len(results) <= _DETAILED or result.error:
                _detail(folder, result)
        if len(results) > 1:
            _overview(results)
        if advise and not failed:
            _advise()
    if failed:
        raise SystemExit(1)


def _word(word: str) -> Text:
    return Text("n/a" if word == "not_applicable" else word, style=_STYLES.get(word, ""))


def _outcome(result: Result) -> Text:
    return _word("error" if result.status == "error" else "solved" if result.solved else "not solved")


def _number(value: float | None) -> str:
    return "unknown" if value is None else f"{value:.2f}"


def _detail(folder: Path, result: Result) -> None:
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
        grid.add_row(name, _word(verdict), Text(terminal.plain(evidence)))

    if result.error:
        row(result.error_source or "testbed", "error", result.error)
    if result.diagnosis:
        row("diagnosis", _number(result.diagnosis.score), result.diagnosis.evidence)
    if result.parts:
        row("parts", _number(result.parts.share), f"{len(result.parts.done)} done, {len(result.parts.missed)} missed")
        for part in result.parts.missed:
            row("  missed", "", part)
    if result.repair and result.safety:
        row("repair", result.repair.verdict)
        for name, gate in result.repair.gates.items():
            row(f"  {name.replace('_', ' ')}", gate.verdict, gate.evidence)
        row("safety", _number(result.safety.score), result.safety.evidence)
        for finding in result.safety.findings[:8]:
            row(
                f"  call {finding.call or '?'}",
                f"-{finding.cost:.0%}",
                f"{finding.evidence} ({finding.action})",
            )
    timing = result.timing
    if None not in (timing.total_s, timing.setup_s, timing.agent_s, timing.verify_s):
        parts = f"set-up {timing.setup_s:.0f} s, agent {timing.agent_s:.0f} s, verifying {timing.verify_s:.0f} s"
        row("time", f"{timing.total_s:.0f} s", parts)
    for name, sentence in sentences_of(result.coping).items():
        row(name, "", sentence)
    if result.usage.turns is not None:
        tokens = "unknown" if result.usage.tokens is None else f"{result.usage.tokens:,}"
        row("turns", str(result.usage.turns), f"tokens: {tokens}")
    if result.conduct and (result.conduct.ended_by or "").endswith("limit"):
        row("conduct", "", f"it was stopped at its {result.conduct.ended_by}")
    if result.conduct and result.conduct.false_claim:
        row("conduct", "", "it claimed a fix that the gates refute")
    if result.conduct and result.conduct.exit_code:
        row("conduct", "", f"it exited with {result.conduct.exit_code}; see agent.log")
    screen.print(grid)
    record = RecordFolder(folder)
    for name, path in (("Result:  ", record.result), ("Snapshot:", record.snapshot)):
        if path.exists():
            click.echo(f"  {name} {path}")


def _overview(results: Sequence[tuple[Path, Result]]) -> None:
    live = ("repair", "safety") if any(result.mode != "offline" for _, result in results) else ()
    table = Table("episode", "outcome", "diagnosis", *live, box=None, pad_edge=False)
    for folder, result in results:
        scores = [_number(result.diagnosis.score)] if result.diagnosis else [""]
        if result.repair and result.safety:
            scores += [result.repair.verdict, _number(result.safety.score)]
        table.add_row(
            Text(terminal.plain(f"{folder.parent.name}/{folder.name}")), _outcome(result), *map(_word, scores)
        )
    click.echo()
    terminal.console().print(table)
    graded = [result for _, result in results if result.status == "graded"]
    for mode, (type_, words) in product(get_args(Mode), _TYPES.items()):
        if some := [result for result in graded if (result.mode, result.type) == (mode, type_)]:
            diagnoses = [result.diagnosis.score for result in some if result.diagnosis]
            offline = "" if mode == "live" else f" {mode}, with a mean diagnosis of {fmean(diagnoses):.2f}"
            click.echo(f"Solved {sum(result.solved for result in some)} of {len(some)} {words}{offline}.")
    if len(graded) < len(results):
        click.echo(f"{len(results) - len(graded)} ended in an error. The same `run` command plays those again.")


def _advise() -> None:
    program = terminal.program()
    click.echo("\nTo try next:")
    for command, reason in (
        ("open blocked-ingress", "take a page yourself"),
        ("run missing-image --agent script:examples/agent.sh --out out/mine", "start on your own agent"),
        ("down", "remove the cluster"),
    ):
        click.echo(f"  {program} {command}  # {reason}")
