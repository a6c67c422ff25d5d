"""Valkey, which holds the carts and the queue of orders to ship."""

import asyncio
from contextlib import suppress
from functools import cache
from typing import Any

from valkey.asyncio import Valkey
from valkey.exceptions import ValkeyError

from shop import settings
from shop.server import in_background
from shop.telemetry import client_call

QUEUE = "queue:shipments"


@cache
def _client() -> Valkey:
    return Valkey(
        host=settings.text("VALKEY_HOST"),
        port=int(settings.number("VALKEY_PORT")),
        socket_timeout=settings.number("VALKEY_TIMEOUT_S"),
        socket_connect_timeout=settings.number("CONNECT_TIMEOUT_S"),
        decode_responses=True,
    )


@in_background
async def _retire_connections() -> None:
    retired = _client()
    while True:
        await asyncio.sleep(settings.connection_lifetime_s())
        # A client is closed one lifetime after its last command began, when none can still be running.
        previous, retired = retired, _client()
        _client.cache_clear()
        if previous is not retired:
            with suppress(ValkeyError, OSError):
                await previous.aclose()


async def command(name: str, *arguments: str | int | float) -> Any:
    attributes = {"db.system.name": "valkey", "db.query.text": f"{name} {arguments[0]}"}
    with client_call(name, settings.text("VALKEY_HOST"), attributes, (ValkeyError, OSError)):
        return await _client().execute_command(name, *arguments)  # type: ignore[no-untyped-call]
