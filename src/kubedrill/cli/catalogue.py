"""list."""

import json

import click

from kubedrill.cli import options


@click.command("list")
@options.as_json
def list_(as_json: bool) -> None:
    """Show the catalogue of Faults."""
    from kubedrill.suite.catalogue import shipped_faults

    faults = [
        {"name": name, "family": fault.spec.family, "deep": fault.spec.deep, "summary": fault.spec.summary}
        for name, fault in sorted(shipped_faults().items())
    ]
    if as_json:
        click.echo(json.dumps(faults, indent=2))
        return
    for fault in faults:
        click.echo(f"{fault['name']:<18} {fault['family']:<9} {'deep' if fault['deep'] else '':<5} {fault['summary']}")
