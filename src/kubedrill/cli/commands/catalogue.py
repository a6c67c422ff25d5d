"""The `list` and `certify` commands."""

import json
from pathlib import Path

import click

from kubedrill.cli import completion, options
from kubedrill.cli.output import columns, terminal


@click.command("list")
@options.app
@options.as_json
def list_(app: str | None, as_json: bool) -> None:
    """Show the Faults that apply to the shop, or to an App."""
    from kubedrill.catalogue.apps import find_app
    from kubedrill.catalogue.certificates import current_certificate
    from kubedrill.catalogue.listing import catalogue_of, rights_needed

    own = find_app(app)
    faults = catalogue_of(own)
    rows = [
        {
            "name": name,
            "family": fault.spec.family,
            "deep": fault.spec.deep,
            "consequences": fault.spec.consequences is not None,
            "certified": current_certificate(fault, file, own) is not None,
            "summary": fault.spec.summary,
        }
        for name, (fault, file) in faults.items()
    ]
    if as_json:
        click.echo(
            json.dumps(
                [row | {"needs": rights_needed(faults[str(row["name"])][0].spec, own)} for row in rows], indent=2
            )
        )
        return
    # A field that is true is shown by its name, and one that is false is left blank.
    cells = ([field if value is True else str(value or "") for field, value in row.items()] for row in rows)
    click.echo("\n".join(columns.aligned(cells)))


@click.command()
@click.argument("faults", metavar="[FAULT]...", nargs=-1, shell_complete=completion.faults)
@click.option(
    "--stale",
    is_flag=True,
    help="Certify only Faults with no current certificate. With no FAULT, look at the whole catalogue.",
)
@click.option("--thorough", is_flag=True, help="Also try the generic shortcuts, and a fix made five minutes late.")
@click.option("--only", metavar="CHECK", help="Run only this check, and write no certificate.")
@click.option("--keep", is_flag=True, help="With --only: leave its shop running.")
@click.option("--out", type=options.FOLDER, default="out/certify", show_default=True, help="The folder for records.")
@click.option(
    "--seed",
    type=click.IntRange(0, 2**53 - 1),
    default=0,
    help="Pick the Fault's parameters with this seed, and write no certificate.",
)
@options.parallel(default=2)
@options.app
@options.allow_cluster_scope
@options.as_json
def certify(
    faults: tuple[str, ...],
    stale: bool,
    thorough: bool,
    only: str | None,
    keep: bool,
    out: Path,
    seed: int,
    parallel: int,
    app: str | None,
    allow_cluster_scope: bool,
    as_json: bool,
) -> None:
    """Prove that each FAULT and its grading are sound, and write its certificate.

    A FAULT is a name, a file or a folder. The same command resumes a run that was stopped.
    """
    from kubedrill.catalogue.apps import find_app
    from kubedrill.catalogue.listing import catalogue_of
    from kubedrill.catalogue.lookup import find_faults
    from kubedrill.certification import certify as certification

    if keep and not only:
        raise click.UsageError("--keep needs --only CHECK, since the shops of all the checks would not fit at once")
    if not (faults or stale):
        raise click.UsageError("give a FAULT, or --stale to renew the catalogue's stale certificates")
    if stale and (only or seed):
        raise click.UsageError("--only and --seed write no certificate, so they cannot go with --stale")
    own = find_app(app)
    found = find_faults(faults or list(catalogue_of(own)), app=own, allow_cluster_scope=allow_cluster_scope)
    with terminal.progress() as progress:
        outcomes = certification.certify(
            found, certification.Options(out, thorough, only, keep, parallel, seed, stale, own), progress
        )
    if as_json:
        rows = [
            {"name": o.fault, "passed": o.passed, "checks": {name: c.model_dump() for name, c in o.checks.items()}}
            for o in outcomes
        ]
        click.echo(json.dumps(rows, indent=2))
    elif not outcomes:
        click.echo("Every certificate is current.")
    for outcome in [] if as_json else outcomes:
        click.echo(f"\n{outcome.fault}")
        for line in columns.of_checks(outcome.checks, indent=2):
            click.echo(line)
        click.echo(f"  Certificate: {outcome.certificate}" if outcome.certificate else f"  Records: {outcome.folder}")
    if not all(outcome.passed for outcome in outcomes):
        raise SystemExit(1)
