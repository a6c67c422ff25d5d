"""Resolves names for the observers, which must go on working when the cluster's DNS does not."""

import asyncio
import socket
from contextlib import suppress

from aiohttp import ThreadedResolver
from aiohttp.abc import AbstractResolver, ResolveResult


class LastKnownResolver(AbstractResolver):
    """Answers at once with the last address that a name had, and looks it up again in the background."""

    def __init__(self) -> None:
        self._system = ThreadedResolver()
        self._known: dict[tuple[str, int], list[ResolveResult]] = {}
        self._lookup: asyncio.Task[None] | None = None

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        if (host, port) not in self._known:
            self._known[host, port] = await self._system.resolve(host, port, socket.AF_INET)
        elif self._lookup is None or self._lookup.done():
            self._lookup = asyncio.create_task(self._refresh(host, port))
        return self._known[host, port]

    async def learn(self, host: str, port: int) -> None:
        """Retries a name until it resolves.

        This is for a name that does not exist yet, and that may first be needed when DNS is already broken.
        """
        while (host, port) not in self._known:
            await self._refresh(host, port)

    async def _refresh(self, host: str, port: int) -> None:
        with suppress(OSError):
            self._known[host, port] = await self._system.resolve(host, port, socket.AF_INET)
        await asyncio.sleep(1)

    async def close(self) -> None:
        await self._system.close()
