"""The `open`, `approve`, `submit` and `grade` commands."""

import json
import os
import shlex
from pathlib import Path
from typing import Any

import click

from kubedrill.cli import approval_prompt, completion, condition_flags, options
from kubedrill.cli.output import columns, terminal


@click.command("open")
@click.argument("scenario", shell_complete=completion.tasks)
@click.option("--out", type=options.FOLDER, default="out", show_default=True, help="The folder for its result.")
@click.option("--name", help="The agent's name, by which reports group its episodes.  [default: a new name]")
@click.option(
    "--time-limit", type=options.SECONDS, default=3600, show_default=True, help="Seconds until the incident closes."
)
@condition_flags.flags
@options.app
@options.allow_cluster_scope
@options.as_json
def open_(
    scenario: str,
    out: Path,
    name: str | None,
    time_limit: int,
    app: str | None,
    allow_cluster_scope: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Open an incident for a person or an outside agent to work on."""
    from kubedrill.catalogue.apps import find_app
    from kubedrill.catalogue.lookup import find_task
    from kubedrill.model.observers.endpoints import pages
    from kubedrill.proxies import bypassing
    from kubedrill.sessions.callers import name_for
    from kubedrill.sessions.incidents import open_incident

    name = name_for(name, "outside")
    given = condition_flags.conditions_of(time_limit=time_limit, **flags)
    task = find_task(scenario, app=find_app(app), allow_cluster_scope=allow_cluster_scope)
    with terminal.progress() as progress:
        incident = open_incident(task, out, name, time_limit, given, progress)
    if as_json:
        environment = {"KUBECONFIG": str(incident.folder / "kubeconfig"), **incident.endpoints, **bypassing(os.environ)}
        access = {"folder": str(incident.folder), "unset": incident.unset, "environment": environment}
        click.echo(json.dumps(access, indent=2))
        return
    click.echo(f"You have been paged, as the agent {name!r}. The incident stays open for {time_limit} s.\n")
    click.echo("\n".join(columns.aligned(pages(incident.endpoints).items(), indent=2)))
    click.echo(f"\nWork here:\n  cd {shlex.quote(str(incident.folder))} && . ./env && cat task.md")
    click.echo(f"or in the sandbox:\n  {shlex.join(incident.workbench)}")
    click.echo(f"Write agent_output.json, then:\n  {terminal.program()} submit")
    if given.asks_a_person:
        click.echo(
            f"\nDestructive calls hang until someone answers them, in another terminal:\n  {terminal.program()} approve"
        )
    if given.handover_s:
        click.echo(f"\nAfter {given.handover_s} s, every process in the sandbox and every call in progress is stopped.")
        click.echo("Start a fresh agent then.")


@click.command()
@click.argument("incident", required=False, type=options.FOLDER)
def approve(incident: Path | None) -> None:
    """Allow or refuse the destructive calls of an incident that was opened with --approval, until it ends."""
    from kubedrill.sessions import incidents

    approval_prompt.require_keyboard()
    with terminal.progress(None) as progress:
        incidents.approve(incident, approval_prompt.ask, progress)


@click.command()
@click.argument("incident", required=False, type=options.FOLDER)
@click.option(
    "--answer",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The answer to submit.  [default: the incident's agent_output.json]",
)
@click.option("--out", type=options.FOLDER, help="The folder for the result.  [default: the --out of `open`]")
@options.as_json
def submit(incident: Path | None, answer: Path | None, out: Path | None, as_json: bool) -> None:
    """End an open incident and grade it. INCIDENT is its folder, needed only if several are open."""
    from kubedrill.cli.output import results
    from kubedrill.sessions import incidents

    with terminal.progress() as progress:
        result, folder = incidents.submit(incident, answer, out, progress)
    results.show([(folder, result)], as_json=as_json)


@click.command()
@click.argument("out", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", "into", type=options.FOLDER, help="Write the results, graded again, into this new folder.")
@options.as_json
def grade(out: Path, into: Path | None, as_json: bool) -> None:
    """Grade the saved records in OUT again, with no cluster."""
    from kubedrill.cli.output import results
    from kubedrill.runner.regrade import grade_again

    graded = grade_again(out, into)
    try:
        results.show(graded, as_json=as_json)
    finally:
        # This goes under the totals, and is printed even if an episode's error makes the command fail.
        results.note_uncounted(out)
