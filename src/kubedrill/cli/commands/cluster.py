"""The `up`, `down` and `doctor` commands."""

import json
import shlex
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from kubedrill.cli import completion, options
from kubedrill.cli.output import columns, terminal
from kubedrill.errors import InputError, KubedrillError

if TYPE_CHECKING:
    from kubedrill.cluster import Cluster
    from kubedrill.cluster.doctor import DoctorCheck


@click.command()
@click.argument("faults", metavar="[FAULT...]", nargs=-1, shell_complete=completion.faults)
@click.option(
    "--slots",
    type=click.IntRange(1, 64),
    help="How many episodes the cluster holds at once. It lasts until `down`.  [default: what fits]",
)
@click.option("--context", metavar="NAME", help="Install into this context of your kubeconfig, and create no cluster.")
@click.option(
    "--registry", metavar="HOST", help="With --context: the registry that the cluster's nodes pull images from."
)
@click.option("--allow-cluster-scope", is_flag=True, help="With --context: let Faults change cluster-scoped objects.")
@click.option("--yes", is_flag=True, help="With --context: install without asking.")
@options.app
def up(
    app: str | None,
    faults: tuple[str, ...],
    slots: int | None,
    context: str | None,
    registry: str | None,
    allow_cluster_scope: bool,
    yes: bool,
) -> None:
    """Create the cluster and start the operator, or bring them up to date.

    It also builds the release images of each FAULT, which an Episode created with kubectl needs. With --app it
    mirrors that App's images, and applies the App.
    """
    from kubedrill import cluster as clusters
    from kubedrill.catalogue.apps import find_app
    from kubedrill.catalogue.lookup import find_faults
    from kubedrill.cluster import capacity
    from kubedrill.runner.live.client import Testbed

    own = find_app(app)
    # No Fault is injected here, so its scope does not matter.
    found = [fault for fault, _ in find_faults(faults, app=own, allow_cluster_scope=True)]
    if context and registry:
        _install_into(context, registry, allow_cluster_scope=allow_cluster_scope, yes=yes)
    elif context or registry or allow_cluster_scope or yes:
        raise InputError("to install into a cluster of yours, give both --context NAME and --registry HOST")
    with terminal.progress() as progress:
        if slots:
            capacity.set_slots(clusters.up(progress), slots)
        cluster = Testbed.up(progress, found, own).cluster
        if own:
            cluster.kubectl.apply([own.resource.as_json()], "--server-side", "--force-conflicts")
    click.echo(f"The cluster is up, with {capacity.slots(cluster)} slots for episodes. To look around:")
    click.echo(f"  {shlex.join(cluster.kubectl.command('get', 'pods', '--all-namespaces'))}")
    if advice := capacity.inotify_advice(cluster):
        click.echo(advice)
    click.echo(f"Next: {terminal.program()} run connection-hog --agent triage --out out/first")


def _install_into(context: str, registry: str, *, allow_cluster_scope: bool, yes: bool) -> None:
    from kubedrill import cluster as clusters
    from kubedrill.cluster import external, install
    from kubedrill.cluster.doctor import run_checks

    request = external.ExternalClusterRequest.of(context, registry, allow_cluster_scope=allow_cluster_scope)
    if not (yes or sys.stdin.isatty()):
        raise InputError(
            "installing into your cluster needs confirmation, and there is no terminal to ask at; give --yes"
        )

    def say(step: str) -> None:
        # There is no spinner, because it would be drawn over the question.
        click.echo(terminal.plain(step), err=True)

    def approve(cluster: "Cluster") -> None:
        install.require_free_names(cluster)
        checks = run_checks(cluster, say)
        _print_checks(checks)
        if not all(check.passed for check in checks):
            raise KubedrillError(f"scores from {context} could not be trusted, so nothing was installed")
        for warning in external.kubelet_warnings(cluster):
            click.echo(warning)
        click.echo(
            "kubedrill installs four CRDs, an operator with the rights of cluster-admin, a small pod on each node,\n"
            "and roles, priority classes and admission policies for its own namespaces. Agents run code in those\n"
            "namespaces, and can pass data out through any name that your DNS resolves."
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
    """Check that DNS, NetworkPolicy, memory limits and volumes work, and recommend a value for --parallel."""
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
        _print_checks(checks)
        renew = "" if cluster.context else " To make a new one: kubedrill down"
        click.echo(
            f"The cluster has room for --parallel {parallel}."
            if passed
            else f"Scores from this cluster cannot be trusted.{renew}"
        )
        if advice := capacity.inotify_advice(cluster):
            click.echo(advice)
    if not passed:
        raise SystemExit(1)


def _print_checks(checks: list["DoctorCheck"]) -> None:
    rows = [("pass" if check.passed else "FAIL", check.name, check.evidence) for check in checks]
    click.echo("\n".join(columns.aligned(rows)))
