"""mcp."""

import socket
from contextlib import ExitStack, suppress
from pathlib import Path

import click

from kubedrill.cli import completion, options, terminal
from kubedrill.errors import InputError


@click.command()
@click.argument("scenario", required=False, shell_complete=completion.tasks)
@click.option("--incident", type=options.FOLDER, help="The folder that `open` printed, if several are open.")
@click.option("--http", "port", type=click.IntRange(1, 65535), metavar="PORT", help="Serve there, and not on stdio.")
@click.option("--out", type=options.FOLDER, default="out", show_default=True, help="Where SCENARIO's result goes.")
@click.option("--name", default="mcp", show_default=True, help="The agent's name in that result.")
@click.option("--time-limit", type=options.SECONDS, default=1800, show_default=True, help="Its seconds for SCENARIO.")
def mcp(scenario: str | None, incident: Path | None, port: int | None, out: Path, name: str, time_limit: int) -> None:
    """Serve an episode to an MCP client: the task, a shell, alerts, PromQL, traces, logs and submitting.

    With a SCENARIO, live or offline, it opens and grades one episode. With none, it serves the incident that `open`
    left, or the one whose working directory it is started in.
    """
    from kubedrill.cli import results
    from kubedrill.mcp_server.desks import Desk, OwnDesk, folder_desk
    from kubedrill.mcp_server.tools import server_for
    from kubedrill.suite.own_loop import find_one

    def progress(step: str) -> None:
        click.echo(terminal.plain(step), err=True)

    if scenario and incident:
        raise InputError("give a SCENARIO to open, or the --incident that is open, and not both")
    if port:
        _require_free(port)
    own = OwnDesk(scenario, out, name, time_limit, progress) if scenario and find_one(scenario) else None
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        desk: Desk = own or stack.enter_context(folder_desk(incident, progress))
        if port:
            progress(f"Serving http://127.0.0.1:{port}/mcp until Ctrl-C")
            server_for(desk).run("streamable-http", host="127.0.0.1", port=port, stateless_http=True)
        else:
            server_for(desk).run("stdio")
    if own and (graded := own.close()) and port:
        results.show([graded], as_json=False)


def _require_free(port: int) -> None:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {error.strerror}") from None
