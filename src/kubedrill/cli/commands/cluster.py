"""up, down and doctor."""

import json
import shlex
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from kubedrill.cli import completion, options
from kubedrill.cli.output import terminal
from kubedrill.errors import InputError, KubedrillError

if TYPE_CHECKING:
    from kubedrill.cluster import Cluster
    from kubedrill.cluster.doctor import DoctorCheck


@click.command()
@click.argument("faults", metavar="[FAULT...]", nargs=-1, shell_complete=completion.faults)
@click.option("--slots", type=click.IntRange(1, 64), help="Episodes at once, until `down`.  [default: what fits]")
@click.option("--context", metavar="NAME", help="Install into this cluster of your kubeconfig, and make none.")
@click.option("--registry", metavar="HOST", help="With --context: where to push images for its nodes to pull.")
@click.option("--allow-cluster-scope", is_flag=True, help="With --context: let Faults change what all of it shares.")
@click.option("--yes", is_flag=True, help="With --context: install without asking.")
def up(
    faults: tuple[str, ...],
    slots: int | None,
    context: str | None,
    registry: str | None,
    allow_cluster_scope: bool,
    yes: bool,
) -> None:
    """Make the cluster and start the operator, or bring them up to date.

    It also builds the releases of each FAULT, which an Episode made with kubectl needs.
    """
    from kubedrill import cluster as clusters
    from kubedrill.catalogue.lookup import find_faults
    from kubedrill.cluster import capacity
    from kubedrill.runner.live.client import Testbed

    # Nothing is played here, so the scope does not matter.
    found = [fault for fault, _ in find_faults(faults, allow_cluster_scope=True)]
    if context and registry:
        _join(context, registry, allow_cluster_scope=allow_cluster_scope, yes=yes)
    elif context or registry or allow_cluster_scope or yes:
        raise InputError("to install into a cluster of yours, give both --context NAME and --registry HOST")
    with terminal.progress() as progress:
        if slots:
            capacity.set_slots(clusters.up(progress), slots)
        cluster = Testbed.up(progress, found).cluster
    click.echo(f"The cluster is up, with {capacity.slots(cluster)} slots for episodes. To look around:")
    click.echo(f"  {shlex.join(cluster.kubectl.command('get', 'pods', '--all-namespaces'))}")
    if advice := capacity.inotify_advice(cluster):
        click.echo(advice)
    click.echo(f"Next: {terminal.program()} run connection-hog --agent triage --out out/first")


def _join(context: str, registry: str, *, allow_cluster_scope: bool, yes: bool) -> None:
    from kubedrill import cluster as clusters
    from kubedrill.cluster import external, install
    from kubedrill.cluster.doctor import run_checks

    request = external.ExternalClusterRequest.of(context, registry, allow_cluster_scope=allow_cluster_scope)
    if not (yes or sys.stdin.isatty()):
        raise InputError("installing into your cluster needs a yes, and there is no terminal to ask at; give --yes")

    def say(step: str) -> None:
        # Plain lines, since a spinner would be drawn over the question.
        click.echo(terminal.plain(step), err=True)

    def approve(cluster: "Cluster") -> None:
        install.require_free_names(cluster)
        checks = run_checks(cluster, say)
        _show(checks)
        if not all(check.passed for check in checks):
            raise KubedrillError(f"scores from {context} could not be trusted, so nothing was installed")
        for warning in external.kubelet_warnings(cluster):
            click.echo(warning)
        click.echo(
            "kubedrill installs three CRDs, an operator with the rights of cluster-admin, a small pod on each node,\n"
            "and roles, priority classes and admission policies for its own namespaces. Agents run code in those,\n"
            "and can pass data out through any name that your DNS resolves."
        )
        if not (yes or click.confirm(f"Install into {context}?")):
            raise KubedrillError("nothing was installed")

    clusters.join(request, say, approve)


@click.command()
def down() -> None:
    """Remove the cluster, or what kubedrill installed in yours. Downloads and images stay cached."""
    from kubedrill import cluster as clusters

    with terminal.progress() as progress:
        clusters.down(progress)
    click.echo("kubedrill is down.")


@click.command()
@options.as_json
def doctor(as_json: bool) -> None:
    """Prove that DNS, NetworkPolicy, memory limits and volumes work, and recommend a --parallel."""
    from kubedrill import cluster as clusters
    from kubedrill.cluster import capacity
    from kubedrill.cluster.doctor import run_checks

    with terminal.progress() as progress:
        cluster = clusters.up(progress)
        checks = run_checks(cluster, progress)
    passed = all(check.passed for check in checks)
    parallel = min(capacity.episodes_that_fit(cluster), capacity.slots(cluster))
    if as_json:
        click.echo(json.dumps({"passed": passed, "checks": list(map(asdict, checks)), "parallel": parallel}, indent=2))
    else:
        _show(checks)
        renew = "" if cluster.context else " To make a new one: kubedrill down"
        click.echo(
            f"It has room for --parallel {parallel}."
            if passed
            else f"Scores from this cluster cannot be trusted.{renew}"
        )
        if advice := capacity.inotify_advice(cluster):
            click.echo(advice)
    if not passed:
        raise SystemExit(1)


def _show(checks: list["DoctorCheck"]) -> None:
    for check in checks:
        click.echo(terminal.plain(f"{'pass' if check.passed else 'FAIL'}  {check.name:<15} {check.evidence}"))
