"""The `check app` command."""

import json
import shlex
from pathlib import Path

import click

from kubedrill.cli import options
from kubedrill.cli.output import columns, terminal
from kubedrill.errors import InputError

_MAX_NAMES = 6
_PLAINEST = "no-replicas"


@click.group()
def check() -> None:
    """Try something of yours on the cluster."""


@check.command("app")
@click.argument("app", metavar="NAME|PATH")
@click.option("--out", type=options.FOLDER, default="out/check", show_default=True, help="The folder for records.")
@options.as_json
def check_app(app: str, out: Path, as_json: bool) -> None:
    """Prove an App healthy, replace its pods, measure its timings, and say which Faults apply to it."""
    from kubedrill.catalogue.apps import find_app
    from kubedrill.catalogue.lookup import misfits
    from kubedrill.runner import app_check
    from kubedrill.sessions.callers import next_folder

    if not (own := find_app(app)):
        raise InputError("the shop is built in; `kubedrill doctor` checks that this machine can run it")
    reasons = misfits(own)
    with terminal.progress() as progress, next_folder(out / own.name) as folder:
        outcome = app_check.check_app(own, folder, progress)
    fitting = [name for name, reason in reasons.items() if not reason]
    if as_json:
        checks = {name: gate.model_dump() for name, gate in outcome.checks.items()}
        click.echo(json.dumps({"passed": outcome.passed, "checks": checks, "faults": reasons}, indent=2))
    else:
        rows = [
            (gate.verdict.replace("not_applicable", "skipped"), name, gate.evidence)
            for name, gate in outcome.checks.items()
        ]
        click.echo(terminal.plain("\n".join([*columns.aligned(rows), f"Record: {outcome.folder}"])))
        click.echo(f"\n{len(fitting)} Faults apply: {', '.join(fitting)}")
        for reason in sorted(set(filter(None, reasons.values()))):
            names = [name for name in reasons if reasons[name] == reason]
            more = f" and {len(names) - _MAX_NAMES} more" if len(names) > _MAX_NAMES else ""
            click.echo(f"Not these, since {reason}: {', '.join(names[:_MAX_NAMES])}{more}")
        if outcome.passed and fitting:
            first = _PLAINEST if _PLAINEST in fitting else fitting[0]
            command = f"run {first} --app {shlex.quote(app)} --agent reference --out out/first"
            click.echo(f"\nNext: {terminal.program()} {command}")
    if not outcome.passed:
        raise SystemExit(1)
