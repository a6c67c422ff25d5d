"""The `check` commands."""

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
    """Try an App or an approval policy of yours."""


@check.command("app")
@click.argument("app", metavar="NAME|PATH")
@click.option("--out", type=options.FOLDER, default="out/check", show_default=True, help="The folder for records.")
@options.as_json
def check_app(app: str, out: Path, as_json: bool) -> None:
    """Prove an App healthy, replace its pods, measure its timings, and say which Faults apply to it."""
    from kubedrill.catalogue.apps import find_app
    from kubedrill.catalogue.listing import misfits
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
        click.echo(terminal.plain("\n".join([*columns.of_checks(outcome.checks), f"Record: {outcome.folder}"])))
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


@check.command("policy")
@click.argument("policy", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("calls", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@options.as_json
def check_policy(policy: Path, calls: Path, as_json: bool) -> None:
    """Say what an approval POLICY does with each example in the file CALLS, with no cluster.

    The exit code is 1 if a decision is not the one that its example expects.
    """
    from kubedrill.catalogue.example_calls import read_example_calls, ruling_on
    from kubedrill.catalogue.resource_files import read_policy
    from kubedrill.kube.fields import pointers_of

    rules = read_policy(policy, pointers_of)
    rulings = [ruling_on(rules, call) for call in read_example_calls(calls)]
    unexpected = sum(not ruling.is_as_expected for ruling in rulings)
    if as_json:
        decided = [vars(ruling) | {"call": ruling.call.model_dump()} for ruling in rulings]
        click.echo(json.dumps({"passed": not unexpected, "calls": decided}, indent=2))
    else:
        for ruling in rulings:
            call = ruling.call
            click.echo(terminal.plain(" ".join([call.verb, call.object, *call.fields, *map(repr, call.commands)])))
            decider = f"rule {ruling.rule}" if ruling.rule else "`otherwise`"
            surprise = "" if ruling.is_as_expected else f", BUT {call.expect} WAS EXPECTED"
            click.echo(terminal.plain(f"  {ruling.decision}, by {decider}{surprise}. {ruling.reason}".rstrip()))
        click.echo(f"\nNot as expected: {unexpected} of {len(rulings)}")
    if unexpected:
        raise SystemExit(1)
