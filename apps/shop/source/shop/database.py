"""The pool of connections to PostgreSQL. It fills on demand, so a service starts without the database."""

import asyncio
from functools import cache
from typing import Any

import asyncpg
from prometheus_client import Gauge

from shop import settings
from shop.server import in_background
from shop.telemetry import client_call

_FAILURES = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError, OSError)
_connections = Gauge("db_pool_connections", "Connections in the pool", ["state"])


@cache
def _pool() -> asyncio.Future[Any]:
    opening: asyncio.Future[Any] = asyncio.ensure_future(
        asyncpg.create_pool(
            host=settings.text("DB_HOST"),
            port=int(settings.number("DB_PORT")),
            database=settings.text("DB_NAME"),
            user=settings.text("DB_USER"),
            password=settings.text("DB_PASSWORD"),
            server_settings={"application_name": settings.text("OTEL_SERVICE_NAME")},
            ssl=False,
            min_size=0,
            max_size=int(settings.number("DB_POOL_SIZE")),
            timeout=settings.number("DB_TIMEOUT_S"),
            # PgBouncer pools by transaction, so a connection has no session to prepare in or to reset.
            statement_cache_size=0,
            reset=_no_reset,
        )
    )
    return opening


async def _no_reset(connection: Any) -> None:
    return


@in_background
async def _retire_connections() -> None:
    pool = await _pool()
    _connections.labels("max").set_function(pool.get_max_size)
    _connections.labels("idle").set_function(pool.get_idle_size)
    _connections.labels("used").set_function(lambda: pool.get_size() - pool.get_idle_size())
    while True:
        await asyncio.sleep(settings.connection_lifetime_s())
        await pool.expire_connections()


async def query(sql: str, *arguments: object) -> list[dict[str, Any]]:
    timeout_s = settings.number("DB_TIMEOUT_S")
    attributes = {"db.system.name": "postgresql", "db.query.text": sql}
    with client_call(sql.split(maxsplit=1)[0], settings.text("DB_HOST"), attributes, _FAILURES):
        async with (await _pool()).acquire(timeout=timeout_s) as connection:
            try:
                return [dict(row) for row in await connection.fetch(sql, *arguments, timeout=timeout_s)]
            except TimeoutError:
                # Waiting for the server to confirm a cancellation could take as long again.
                connection.terminate()
                raise
