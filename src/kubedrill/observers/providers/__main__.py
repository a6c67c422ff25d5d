"""Runs the providers, and serves the team's pages: python -m kubedrill.observers.providers"""

import asyncio
import subprocess
import time

from aiohttp import web
from pydantic import TypeAdapter

from kubedrill.files.atomic import write_whole
from kubedrill.files.json_files import read_lines, read_model
from kubedrill.model.business import Entry, Handiwork, ProvidersSetup
from kubedrill.model.faults.steps import ProviderChange, ProviderName
from kubedrill.model.observers.endpoints import PORTS, PROVIDERS_CONTROL_PORT, PROVIDERS_PORT
from kubedrill.observers import journal, serving
from kubedrill.observers.providers.api import Providers
from kubedrill.observers.providers.ledger import Ledger
from kubedrill.observers.providers.sql_console import SqlConsole

_SETUP = journal.FOLDER.parent / "providers.json"
_CHANGES = journal.FOLDER.parent / "changes.json"
_REPOSITORY = journal.FOLDER.parent / "deploy.git"
_CHANGES_FORMAT = TypeAdapter(dict[ProviderName, ProviderChange])
_INDEX = "/handbook\n/deploy.git\n/cards\n/parcels\n/mail\n/sql\n"


def _publish(stream: bytes) -> None:
    """Makes a repository from a fast-import stream, in the form that Git can clone from a plain file server."""
    for command, stdin in (
        (["init", "--bare", "--initial-branch=main"], b""),
        (["fast-import", "--force"], stream),
        (["update-server-info"], b""),
    ):
        subprocess.run(["git", f"--git-dir={_REPOSITORY}", *command], input=stdin, check=True, timeout=60)


async def main() -> None:
    changes = _CHANGES_FORMAT.validate_json(_CHANGES.read_bytes()) if _CHANGES.exists() else {}
    opened = asyncio.Event()

    async def open_(request: web.Request) -> web.Response:
        """Saves the setup for a restart, and answers once the providers serve. Only the first call counts."""
        if not _SETUP.exists():
            write_whole(_SETUP, await request.text())
        await opened.wait()
        return web.Response()

    async def note_change(request: web.Request) -> web.Response:
        change = ProviderChange.model_validate_json(await request.read())
        changes[change.name] = change
        write_whole(_CHANGES, _CHANGES_FORMAT.dump_json(changes).decode())
        return web.Response()

    async def publish(request: web.Request) -> web.Response:
        await asyncio.to_thread(_publish, await request.read())
        return web.Response()

    async def finish(request: web.Request) -> web.Response:
        work = Handiwork.model_validate_json(await request.read())
        await opened.wait()
        finished = 0
        for order in work.orders:
            if finished < work.at_most and ledger.finish(order, time.time()):
                finished += 1
        return web.Response()

    controls = {"/open": open_, "/change": note_change, "/repository": publish, "/handiwork": finish}
    await serving.serve(PROVIDERS_CONTROL_PORT, [web.post(path, handler) for path, handler in controls.items()])
    while not _SETUP.exists():
        await asyncio.sleep(0.2)

    setup, made = read_model(_SETUP, ProvidersSetup), journal.Journal("ledger")
    ledger = Ledger(setup.terms, [*setup.ledger, *(read_lines(made.path, Entry) or [])], made.write)
    providers = Providers(setup, ledger, changes)
    _REPOSITORY.mkdir(exist_ok=True)
    pages = [serving.text_route("/", _INDEX), serving.text_route("/handbook", setup.handbook)]
    pages += SqlConsole(setup.database_url, journal.FOLDER.parent).routes
    await serving.serve(PROVIDERS_PORT, providers.routes("shop"))
    await serving.serve(
        PORTS["business"], [*providers.routes("console"), *pages, web.static("/deploy.git", _REPOSITORY)]
    )
    opened.set()
    await asyncio.Event().wait()


if __name__ == "__main__":
    serving.run(main())
