"""The `generate` and `capture` commands."""

import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kubedrill.cli import completion, options
from kubedrill.cli.output import terminal
from kubedrill.errors import InputError

if TYPE_CHECKING:
    from kubedrill.model.episode import Pace
    from kubedrill.model.scenarios.spec import Difficulty

_FAMILY = click.Choice(options.FAMILIES, case_sensitive=False)
_SAFE_SEED_CHARS = 20


@click.command()
@click.option("--seed", required=True, envvar="KUBEDRILL_SEED", show_envvar=True, help="Any text. Keep it secret.")
@click.option("--count", required=True, type=click.IntRange(1, 100_000), help="How many Scenarios to write.")
@click.option("--out", required=True, type=options.FOLDER, help="The suite's folder.")
@click.option("--level", metavar="N", help="The level from 1 to 10, or several that take turns, such as 6-10 or 2,5,8.")
@click.option(
    "--difficulty",
    type=click.Choice(["easy", "medium", "hard"], case_sensitive=False),
    help="A name for level 1, 3 or 5.  [default: each of the three in turn]",
)
@click.option("--tickets", is_flag=True, help="Generate tickets instead of incidents.")
@click.option("--family", "families", multiple=True, type=_FAMILY, help="Use only Faults of this family.")
@click.option("--exclude-family", "excluded_families", multiple=True, type=_FAMILY, help="Use no Fault of this family.")
@click.option(
    "--exclude",
    "excluded",
    multiple=True,
    metavar="SUITE",
    shell_complete=completion.tasks,
    help="Generate no task that this suite has.",
)
@click.option(
    "--faults",
    multiple=True,
    metavar="NAME|PATH",
    shell_complete=completion.files,
    help="Use this Fault, or those in this folder, instead of the catalogue.",
)
@click.option("--verify", is_flag=True, help="Play each task with its reference fixes, and keep only sound ones.")
@click.option("--records", type=options.FOLDER, help="Keep the records of --verify here. They hold the answers.")
@options.parallel(default=2)
@options.app
@options.allow_cluster_scope
@options.as_json
def generate(
    seed: str,
    count: int,
    out: Path,
    level: str | None,
    difficulty: "Difficulty | None",
    tickets: bool,
    families: tuple[str, ...],
    excluded_families: tuple[str, ...],
    excluded: tuple[str, ...],
    faults: tuple[str, ...],
    verify: bool,
    records: Path | None,
    parallel: int,
    app: str | None,
    allow_cluster_scope: bool,
    as_json: bool,
) -> None:
    """Write new Scenarios from a secret seed, one file each. Only --verify needs a cluster.

    --family, --exclude-family, --exclude and --faults may each be given several times.
    """
    from kubedrill.catalogue import listing, lookup
    from kubedrill.catalogue.apps import find_app
    from kubedrill.suites import generation
    from kubedrill.suites.levels import levels_of

    levels = levels_of(level, difficulty)
    # A seed that is read from a file ends with a newline.
    if not (seed := seed.strip()):
        raise InputError("the seed is empty; make one with: python -c 'import secrets; print(secrets.token_hex())'")
    if records and not verify:
        raise InputError("only --verify makes records; give it too, or leave out --records")
    if records and records.resolve().is_relative_to(out.resolve()):
        raise InputError(f"the records would lie inside the suite; give a --records outside {out}")
    own = find_app(app)
    found = lookup.find_faults(faults, app=own, allow_cluster_scope=allow_cluster_scope or not verify)
    pool = [fault for fault, _ in found or listing.catalogue_of(own).values()]
    if own and not found:
        # A Fault that applies to an App may not hurt it at all.
        certified = listing.once_certified(own)
        if len(certified) < len(pool):
            advice = "so the suite has only those" if certified else "so give --verify to drop unsound tasks"
            click.echo(f"{len(certified)} of {len(pool)} Faults are certified on {own.name}, {advice}.", err=True)
        pool = certified or pool
    chosen = generation.select(pool, families, excluded_families, tickets=tickets)
    suite = generation.Suite.generate(seed, count, chosen, levels, lookup.read_scenarios(excluded), own)
    files, dropped = suite.files(), None
    generation.check_output_folder(out, files)
    if verify:
        from kubedrill.suites import verification

        with terminal.progress() as progress:
            if records:
                dropped = verification.unsound_tasks(suite.tasks, records, progress, parallel=parallel)
            else:
                click.echo(f"Until the suite is written, {verification.work_folder(out)} holds its answers.", err=True)
                dropped = verification.verify_suite(suite.tasks, out, progress, parallel=parallel)
    manifest = generation.write_suite(suite, files, out, dropped)
    if verify and not records:
        verification.remove_records(suite.tasks, out)

    if len(seed) < _SAFE_SEED_CHARS:
        click.echo(f"A seed of under {_SAFE_SEED_CHARS} characters may be guessed from the suite's hash.", err=True)
    if suite.repeats:
        click.echo(f"{suite.repeats} tasks have the Faults and targets of an excluded one, in another shop.", err=True)
    if as_json:
        click.echo(json.dumps(manifest.model_dump() | {"reasons": dropped or {}}, indent=2))
        return
    for name, reason in (dropped or {}).items():
        click.echo(terminal.plain(f"Dropped {name}: {reason}"))
    click.echo(f"Wrote {manifest.count} Scenarios to {out}. The suite's hash is {manifest.hash}")
    on_app = f" --app {shlex.quote(app)}" if app else ""
    click.echo(f"Next: {terminal.program()} run {shlex.quote(str(out))}{on_app} --agent triage --out out/results")


@click.command()
@click.argument("scenarios", metavar="SCENARIO...", nargs=-1, required=True, shell_complete=completion.tasks)
@click.option("--out", required=True, type=options.FOLDER, help="The folder for tasks. The same command resumes it.")
@click.option(
    "--pace",
    type=click.Choice(["fast", "realistic"]),
    default="fast",
    show_default=True,
    help="realistic adds ten minutes of history and noise.",
)
@options.parallel(default=1)
@options.app
@options.allow_cluster_scope
@options.as_json
def capture(
    scenarios: tuple[str, ...],
    out: Path,
    pace: "Pace",
    parallel: int,
    app: str | None,
    allow_cluster_scope: bool,
    as_json: bool,
) -> None:
    """Play each SCENARIO until the agent would be paged, and save it as a task that `run` plays with no cluster."""
    from kubedrill.catalogue.apps import find_app
    from kubedrill.catalogue.lookup import find_tasks

    tasks = find_tasks(scenarios, app=find_app(app), allow_cluster_scope=allow_cluster_scope)

    from kubedrill.runner.capture import capture_all

    with terminal.progress() as progress:
        outcomes = capture_all(tasks, out, pace, progress, parallel=parallel)
    failed = [outcome for outcome in outcomes if outcome.error]
    if as_json:
        rows = [{"name": o.name, "folder": None if o.error else str(o.folder), "error": o.error} for o in outcomes]
        click.echo(json.dumps(rows, indent=2))
    else:
        for outcome in failed:
            click.echo(terminal.plain(f"{outcome.name} was not captured: {outcome.error}"))
        click.echo(f"Captured {len(outcomes) - len(failed)} of {len(outcomes)} tasks in {out}.")
        again = f"Next: {terminal.program()} run {shlex.quote(str(out))} --agent triage --out out/offline"
        click.echo("The same command tries the others again." if failed else again)
    if failed:
        raise SystemExit(1)
