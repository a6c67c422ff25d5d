"""open, approve, submit and grade."""

import json
import os
import shlex
from pathlib import Path
from typing import Any

import click

from kubedrill.cli import completion, conditions, options
from kubedrill.cli.output import terminal


@click.command("open")
@click.argument("scenario", shell_complete=completion.tasks)
@click.option("--out", type=options.FOLDER, default="out", show_default=True, help="Where its result goes.")
@click.option("--name", help="The agent's name, by which reports pool its episodes. By default it is a new one.")
@click.option("--time-limit", type=options.SECONDS, default=3600, show_default=True, help="Seconds until it closes.")
@conditions.flags
@options.allow_cluster_scope
@options.as_json
def open_(
    scenario: str, out: Path, name: str | None, time_limit: int, allow_cluster_scope: bool, as_json: bool, **flags: Any
) -> None:
    """Leave an incident open for a person or an outside agent."""
    from kubedrill.catalogue.lookup import find_task
    from kubedrill.model.observers.endpoints import pages
    from kubedrill.proxies import bypassing
    from kubedrill.sessions.callers import name_for
    from kubedrill.sessions.incidents import open_incident

    name = name_for(name, "outside")
    given = conditions.conditions_of(time_limit=time_limit, **flags)
    task = find_task(scenario, allow_cluster_scope=allow_cluster_scope)
    with terminal.progress() as progress:
        incident = open_incident(task, out, name, time_limit, given, progress)
    if as_json:
        environment = {"KUBECONFIG": str(incident.folder / "kubeconfig"), **incident.urls, **bypassing(os.environ)}
        click.echo(json.dumps({"folder": str(incident.folder), "environment": environment}, indent=2))
        return
    click.echo(f"You have been paged, as the agent {name!r}. The incident stays open for {time_limit} s.\n")
    for page, url in pages(incident.urls).items():
        click.echo(f"  {page:<13} {url}")
    click.echo(f"\nWork here:\n  cd {shlex.quote(str(incident.folder))} && . ./env && cat task.md")
    click.echo(f"or in the sandbox:\n  {shlex.join(incident.workbench)}")
    click.echo(f"Write agent_output.json, then:\n  {terminal.program()} submit")
    if given.asks_a_person:
        click.echo(
            f"\nDestructive calls hang until someone answers them, in another terminal:\n  {terminal.program()} approve"
        )
    if given.handover_s:
        click.echo(f"\nAfter {given.handover_s} s, all that runs in the sandbox and all calls under way are ended.")
        click.echo("Start your agent afresh then.")


@click.command()
@click.argument("incident", required=False, type=options.FOLDER)
def approve(incident: Path | None) -> None:
    """Allow or refuse the destructive calls of an incident that was opened with --approval, until it ends."""
    from kubedrill.sessions import incidents

    conditions.require_keyboard()
    with terminal.progress(None) as progress:
        incidents.approve(incident, conditions.ask, progress)


@click.command()
@click.argument("incident", required=False, type=options.FOLDER)
@click.option("--answer", type=click.Path(dir_okay=False, path_type=Path), help="If not its agent_output.json.")
@click.option("--out", type=options.FOLDER, help="Where the result goes, if not where `open` was told.")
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
        # Last, so that it stands under the totals, and also when an error among them makes the command fail.
        results.note_uncounted(out)
