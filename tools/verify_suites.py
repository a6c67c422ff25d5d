"""Puts shipped suites through the test of `generate --verify`, and notes the outcome in their manifests.

Run `python -m tools.verify_suites OUT SUITE...`. The same command resumes a run that was stopped. `generate` itself
cannot do this, since a seed gives other tasks once the catalogue has grown. No task is dropped, because results name
a suite by its hash.
"""

from collections.abc import Mapping
from pathlib import Path

import click

from kubedrill.assets import ROOT
from kubedrill.catalogue.lookup import find_tasks
from kubedrill.cli.output import terminal
from kubedrill.files.atomic import write_whole
from kubedrill.files.json_files import read_model
from kubedrill.record.suite_manifest import MANIFEST_FILE, Manifest
from kubedrill.suites.verification import unsound_tasks


def note_outcome(suite: Path, flaws: Mapping[str, str]) -> bool:
    """Marks a suite as verified if none of its tasks has a flaw, and returns whether it is."""
    manifest = read_model(suite / MANIFEST_FILE, Manifest)
    noted = manifest.model_copy(update={"verified": flaws.keys().isdisjoint(manifest.tasks)})
    write_whole(suite / MANIFEST_FILE, noted.model_dump_json(indent=2) + "\n")
    return noted.verified


@click.command()
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.argument("suites", nargs=-1, required=True, type=click.Choice(["smoke", "public", "ladder"]))
@click.option("--parallel", type=click.IntRange(min=1), default=2)
def main(out: Path, suites: tuple[str, ...], parallel: int) -> None:
    with terminal.progress() as progress:
        flaws = unsound_tasks(find_tasks(suites), out, progress, parallel=parallel)
    for task, reason in flaws.items():
        click.echo(f"{task} is unsound: {reason}")
    for suite in suites:
        click.echo(f"{suite} is {'' if note_outcome(ROOT / 'scenarios' / suite, flaws) else 'not '}verified.")
    raise SystemExit(bool(flaws))


if __name__ == "__main__":
    main()
