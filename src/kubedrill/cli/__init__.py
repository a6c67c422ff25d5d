"""The `kubedrill` command. It registers the subcommands, and turns an error into a message and an exit code.

Each subcommand imports what it needs only when it runs, so that --help stays quick.
"""

import signal
from typing import Any

import click

from kubedrill.cli.commands import (
    authoring,
    catalogue,
    check,
    cluster,
    episodes,
    export,
    mcp,
    reports,
    run,
    scoring,
    suites,
)
from kubedrill.cli.output import terminal
from kubedrill.cli.output.streams import tolerate_closed_output
from kubedrill.errors import InputError, KubedrillError, is_bad_path, is_disk_full


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        tolerate_closed_output()
        try:
            return super().invoke(ctx)
        except KubedrillError as error:
            click.echo(f"Error: {terminal.plain(str(error))}", err=True)
            ctx.exit(error.exit_code)
        except OSError as error:
            if is_bad_path(error):
                click.echo(terminal.plain(f"Error: cannot use {error.filename}: {error.strerror}"), err=True)
                ctx.exit(InputError.exit_code)
            if not is_disk_full(error):
                raise
            click.echo(
                f"Error: {terminal.plain(str(error))}. Free some space, and run the same command again", err=True
            )
            ctx.exit(1)


@click.group(cls=_Commands)
@click.version_option(package_name="kubedrill")
def main() -> None:
    """Break a real shop on Kubernetes, page an agent, and grade what it did."""
    # SIGTERM acts as Ctrl-C does, so that the command deletes its Episodes before it exits.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # So does SIGHUP, unless nohup has set it to be ignored.
    if signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
        signal.signal(signal.SIGHUP, signal.default_int_handler)


main.add_command(cluster.up)
main.add_command(cluster.down)
main.add_command(cluster.doctor)
main.add_command(catalogue.list_)
main.add_command(run.run)
main.add_command(episodes.open_)
main.add_command(episodes.approve)
main.add_command(episodes.submit)
main.add_command(mcp.mcp)
main.add_command(episodes.grade)
main.add_command(reports.report)
main.add_command(reports.compare)
main.add_command(suites.generate)
main.add_command(suites.capture)
main.add_command(scoring.score)
main.add_command(authoring.new)
main.add_command(authoring.validate)
main.add_command(check.check)
main.add_command(catalogue.certify)
main.add_command(export.export)
