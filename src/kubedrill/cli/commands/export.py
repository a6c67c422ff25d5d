"""The `export` commands."""

import json
import shlex
from pathlib import Path

import click

from kubedrill.cli import completion, options
from kubedrill.cli.output import terminal
from kubedrill.errors import InputError

_PLUGIN = "kubedrill.harbor.plugin"


@click.group()
def export() -> None:
    """Write tasks in another tool's format."""


@export.command()
@click.argument("scenario", shell_complete=completion.tasks)
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="The file to write.  [default: standard output]"
)
def chaostoolkit(scenario: str, out: Path | None) -> None:
    """Write SCENARIO as an experiment that `chaos run` plays against an open shop.

    The cluster is needed only if the experiment names an image.
    """
    from kubedrill.catalogue.lookup import find_task
    from kubedrill.export.chaostoolkit import experiment_of, names_an_image

    # Whatever its scope, an experiment has only the rights of the open shop's kubeconfig.
    task = find_task(scenario, allow_cluster_scope=True)
    plan = task.dry_run()
    if names_an_image(plan):
        from kubedrill.runner.live.client import Testbed

        with terminal.progress() as progress:
            plan = task.plan_for(Testbed.up(progress, task.faults).site)
    text = json.dumps(experiment_of(plan), indent=2)
    if out is None:
        click.echo(text)
        return
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(f"{text}\n", "utf-8")
    except OSError as error:
        raise InputError(f"cannot write {out}: {error.strerror}") from None
    then = shlex.join(["chaos", "run", str(out)])
    click.echo(f"Wrote {out}. To run it: {terminal.program()} open false-alarm, source its env, then {then}")


@export.command()
@click.argument("tasks", metavar="TASK...", nargs=-1, required=True, shell_complete=completion.files)
@click.option("--out", required=True, type=options.FOLDER, help="The folder for Harbor's tasks.")
@click.option("--live", is_flag=True, help="Write tasks that Harbor plays on the cluster.")
@click.option("--time-limit", type=options.SECONDS, help="The agent's time, with --live.  [default: 1800]")
@options.app
def harbor(tasks: tuple[str, ...], out: Path, live: bool, time_limit: int | None, app: str | None) -> None:
    """Write tasks in Harbor's format, each with a verifier and a reference solution.

    TASK is a folder that `capture` wrote, one task in it, or `sample`. With --live, it is a Fault, a Scenario or a
    suite.
    """
    from kubedrill.catalogue.apps import find_app
    from kubedrill.catalogue.lookup import find_tasks
    from kubedrill.catalogue.offline_tasks import find_offline_tasks
    from kubedrill.export.harbor import export_live_tasks, export_tasks
    from kubedrill.model.episode import TIME_LIMIT_S

    command = ["harbor", "run", "--path", str(out), "--agent", "oracle"]
    if live:
        folders = export_live_tasks(find_tasks(tasks, app=find_app(app)), out, time_limit or TIME_LIMIT_S)
        command += ["--env", f"{_PLUGIN}:LiveEnvironment", "--verifier", f"{_PLUGIN}:LiveVerifier"]
        command += ["--environment-kwarg", f"app={app}"] if app else []
    elif time_limit or app:
        raise InputError("--time-limit and --app are for live tasks; give --live too")
    elif found := find_offline_tasks(tasks):
        folders = export_tasks(found, out)
    else:
        raise InputError(f"{tasks[0]} holds no captured task; make one with `kubedrill capture`, or give --live")
    click.echo(f"Wrote {len(folders)} to {out}. To try them: {shlex.join(command)}")
