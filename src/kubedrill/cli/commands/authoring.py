"""The `new` and `validate` commands, for authors of Faults and Apps."""

import json
import shlex
from pathlib import Path

import click

from kubedrill.cli import options
from kubedrill.cli.output import terminal
from kubedrill.errors import InputError


@click.group()
def new() -> None:
    """Create a file from a template."""


@new.command()
@click.argument("name")
@click.option("--out", type=click.Path(path_type=Path), default=".", help="The file, or the folder for NAME.yaml.")
def fault(name: str, out: Path) -> None:
    """Write a working Fault, with comments on what to change."""
    from kubedrill.catalogue.scaffolding.fault import write_fault

    path = shlex.quote(str(write_fault(name, out)))
    click.echo(f"Wrote {path}. Edit it, then:")
    for command in ("validate", "certify"):
        click.echo(f"  {terminal.program()} {command} {path}")


@new.command("app")
@click.argument("name")
@click.option(
    "--from-chart", "chart", required=True, type=click.Path(exists=True, path_type=Path), help="A Helm chart."
)
@click.option(
    "--values",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A file of values for the chart. It may be given several times.",
)
@click.option("--out", type=options.FOLDER, help="The App's folder.  [default: NAME]")
def new_app(name: str, chart: Path, values: tuple[Path, ...], out: Path | None) -> None:
    """Draft an App from a Helm chart, with comments on what is left to do."""
    from kubedrill.catalogue.scaffolding.app import write_draft

    draft = write_draft(name, chart, values, out or Path(name))
    for line in draft.left_out:
        click.echo(terminal.plain(f"{line}."))
    folder = shlex.quote(str(draft.file.parent))
    if draft.refusals:
        listed = "".join(f"\n  {refusal}." for refusal in draft.refusals)
        raise InputError(f"{draft.file} is written, and cannot run in one confined namespace as it is:{listed}")
    click.echo(f"Wrote {draft.file}. Give it your customers' journeys, then:")
    for command in ("validate", "check app"):
        click.echo(f"  {terminal.program()} {command} {folder}")


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@options.app
@options.as_json
def validate(files: tuple[Path, ...], app: str | None, as_json: bool) -> None:
    """Check Apps, Faults, Scenarios and approval policies, with no cluster.

    A FILE may be a folder of them, or a shipped App's name. Every problem is reported at once, and the exit code
    is then 2.
    """
    from kubedrill.catalogue.apps import find_app, shipped_apps
    from kubedrill.catalogue.listing import known_specs
    from kubedrill.catalogue.validation import examine
    from kubedrill.files.yaml_files import FileError, Located
    from kubedrill.model.problems import Problem

    own, shipped = find_app(app), {Path(name): file.parent for name, file in shipped_apps().items()}
    files = tuple(path if path.exists() else shipped.get(path, path) for path in files)
    checked = examine(files, known_specs(own), own)
    read = [file for _, file in checked.resources] + [located.file for located in checked.problems]
    read += checked.policies + [one.file for one in checked.apps]
    empty = [path for path in files if not any(file.is_relative_to(path) for file in read)]
    problems = checked.problems + [Located(path, None, Problem((), "it holds no Fault or Scenario")) for path in empty]
    if as_json:
        rows = [
            {"file": str(one.file), "line": one.line, "field": one.problem.field, "message": one.problem.message}
            for one in problems
        ]
        click.echo(json.dumps({"valid": not problems, "problems": rows}, indent=2))
    else:
        faulty = dict.fromkeys(located.file for located in problems)
        for resource, file in [*((one.resource, one.file) for one in checked.apps), *checked.resources]:
            if file not in faulty:
                click.echo(terminal.plain(f"{file}: the {resource.kind} {resource.name} is valid"))
        for file in checked.policies:
            if file not in faulty:
                click.echo(terminal.plain(f"{file}: the approval policy is valid"))
        for file in faulty:
            report = FileError(file, [located for located in problems if located.file == file])
            click.echo(terminal.plain(str(report)), err=True)
    if problems:
        raise SystemExit(2)
