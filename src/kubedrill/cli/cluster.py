"""up, down and doctor."""

import json
import shlex
from dataclasses import asdict

import click

from kubedrill.cli import completion, terminal


@click.command()
@click.argument("faults", metavar="[FAULT...]", nargs=-1, shell_complete=completion.faults)
def up(faults: tuple[str, ...]) -> None:
    """Make the cluster and start the operator, or bring them up to date.

    It also builds the releases of each FAULT, which an Episode made with kubectl needs.
    """
    from kubedrill.suite.catalogue import find_faults
    from kubedrill.suite.episodes import Testbed

    # Nothing is played here, so the scope does not matter.
    found = [fault for fault, _ in find_faults(faults, allow_cluster_scope=True)]
    with terminal.progress() as progress:
        cluster = Testbed.up(progress, found).cluster
    click.echo("The cluster is up. To look around:")
    click.echo(f"  {shlex.join(cluster.kubectl.command('get', 'pods', '--all-namespaces'))}")
    click.echo(f"Next: {terminal.program()} run connection-hog --agent triage --out out/first")


@click.command()
def down() -> None:
    """Remove the cluster. Downloads and images stay cached."""
    from kubedrill import cluster as clusters

    with terminal.progress() as progress:
        clusters.down(progress)
    click.echo("The cluster is down.")


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print only JSON on standard output.")
def doctor(as_json: bool) -> None:
    """Prove that DNS, NetworkPolicy, memory limits and volumes work."""
    from kubedrill import cluster as clusters
    from kubedrill.cluster.doctor import examine

    with terminal.progress() as progress:
        checks = examine(clusters.up(progress), progress)
    passed = all(check.passed for check in checks)
    if as_json:
        click.echo(json.dumps({"passed": passed, "checks": [asdict(check) for check in checks]}, indent=2))
    else:
        for check in checks:
            click.echo(f"{'pass' if check.passed else 'FAIL'}  {check.name:<15} {check.evidence}")
        if not passed:
            click.echo("Scores from this cluster cannot be trusted. To make a new one: kubedrill down")
    if not passed:
        raise SystemExit(1)
