"""The `mcp` command."""

import os
import re
import secrets
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click
import platformdirs
from click.core import ParameterSource

from kubedrill.cli import completion, options
from kubedrill.cli.output import terminal
from kubedrill.errors import InputError

if TYPE_CHECKING:
    from kubedrill.mcp_server.backends import Backend

_TOKEN_VARIABLE = "KUBEDRILL_MCP_TOKEN"
_SCENARIO_FLAGS = ("out", "name", "time_limit", "app")


@click.command()
@click.argument("scenario", required=False, shell_complete=completion.tasks)
@click.option("--incident", type=options.FOLDER, help="The folder that `open` printed, if several are open.")
@click.option(
    "--http",
    "port",
    type=click.IntRange(1, 65535),
    metavar="PORT",
    help=f"Serve HTTP on PORT instead of stdio. Clients must send ${_TOKEN_VARIABLE} if set, or the printed token.",
)
@click.option(
    "--out",
    type=options.FOLDER,
    # A client starts its server in its agent's working directory, and each result holds its task's answer key.
    default=lambda: platformdirs.user_data_path("kubedrill") / "mcp",
    help="The folder for SCENARIO's result.  [default: kubedrill/mcp in your data directory, such as ~/.local/share]",
)
@click.option("--name", help="The agent's name in that result.  [default: a new name]")
@click.option(
    "--time-limit",
    type=options.SECONDS,
    default=1800,
    show_default=True,
    help="The agent's time limit for SCENARIO, in seconds.",
)
@options.app
@click.option("--detached", is_flag=True, hidden=True)
def mcp(
    scenario: str | None,
    incident: Path | None,
    port: int | None,
    out: Path,
    name: str | None,
    time_limit: int,
    app: str | None,
    detached: bool,
) -> None:
    """Serve an episode to an MCP client: the task, a shell, alerts, PromQL, traces, logs and submitting.

    With a SCENARIO, live or offline, it opens and grades one episode. With none, it serves the incident that `open`
    left, or the one whose working directory it is started in.
    """
    from kubedrill.mcp_server.detaching import relay_to_detached
    from kubedrill.sessions.callers import Caller, name_for
    from kubedrill.sessions.own_loop import find_one

    name = name_for(name, "mcp")
    if scenario and incident:
        raise InputError("give a SCENARIO to open, or the --incident that is open, and not both")
    source_of = click.get_current_context().get_parameter_source
    if not scenario and any(source_of(flag) is ParameterSource.COMMANDLINE for flag in _SCENARIO_FLAGS):
        raise InputError("--out, --name, --time-limit and --app are for a SCENARIO; an open incident has its own")
    if scenario:
        # Bad input is refused now, and not at the client's first call.
        find_one(scenario, app)
        Caller(name)
    if scenario and not (port or detached):
        program = [sys.executable, "-P", "-c", "from kubedrill.cli import main; main()"]
        flags = [
            "--detached",
            f"--out={out}",
            f"--name={name}",
            f"--time-limit={time_limit}",
            *([f"--app={app}"] if app else []),
        ]
        with suppress(KeyboardInterrupt):
            relay_to_detached([*program, "mcp", *flags, "--", scenario])
        return

    from kubedrill.cli.output import results
    from kubedrill.mcp_server.backends import OwnEpisodeBackend, open_folder_backend

    if not scenario:
        with open_folder_backend(incident, _say) as backend:
            _serve(backend, port)
        return
    _say(f"The result goes to {out}")
    own = OwnEpisodeBackend(scenario, out, name, time_limit, _say, app)
    try:
        _serve(own, port)
    finally:
        graded = own.close()
    if graded and port:
        results.show([graded], as_json=False)


def _say(step: str) -> None:
    # The client that was reading standard error may have exited.
    with suppress(OSError):
        click.echo(terminal.plain(step), err=True)


def _serve(backend: "Backend", port: int | None) -> None:
    from kubedrill.mcp_server.tools import server_for

    with suppress(KeyboardInterrupt):
        if not port:
            server_for(backend).run("stdio")
            return
        _require_free_port(port)
        given = os.environ.get(_TOKEN_VARIABLE, "").strip()
        if not re.fullmatch("[!-~]*", given):
            raise InputError(f"{_TOKEN_VARIABLE} must be one word in ASCII")
        token = given or secrets.token_urlsafe(32)
        _say(f"Serving http://127.0.0.1:{port}/mcp until Ctrl-C")
        _say(f"Clients must send the header Authorization: Bearer {f'${_TOKEN_VARIABLE}' if given else token}")
        server_for(backend, token).run("streamable-http", host="127.0.0.1", port=port, stateless_http=True)


def _require_free_port(port: int) -> None:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {error.strerror}") from None
