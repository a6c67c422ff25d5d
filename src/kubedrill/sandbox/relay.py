"""Carries TCP connections from a container with no network to the host, over its standard input and output.

Both ends use this file. It is sent whole to the container's Python, so it imports only the standard library.
The container's end names a route only by its number, so an agent that takes that end over can reach nothing else.
"""

import asyncio
import fcntl
import ipaddress
import itertools
import json
import signal
import socket
import struct
import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial

READY, OPEN, DATA, END, ABORT = range(5)

_HEADER = struct.Struct("!BII")
_PIECE_BYTES = 65536
# A reader that has stopped would otherwise hold up every other connection, or fill the memory.
_BACKLOG_BYTES = 32 * 1024 * 1024
_SIOCSIFADDR = 0x8916


class Link:
    """One end of the relay, which multiplexes numbered TCP connections over a single pair of streams."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self.sockets: dict[int, asyncio.StreamWriter] = {}
        self._half_closed: set[int] = set()

    async def send(self, kind: int, number: int = 0, data: bytes = b"") -> None:
        self._writer.write(_HEADER.pack(kind, number, len(data)) + data)
        await self._writer.drain()

    async def requests(self) -> AsyncIterator[tuple[int, int, bytes]]:
        """Yields the READY and OPEN messages until the other end has gone, and delivers the rest to their sockets."""
        with suppress(asyncio.IncompleteReadError):
            while True:
                kind, number, size = _HEADER.unpack(await self._reader.readexactly(_HEADER.size))
                if size > _PIECE_BYTES:
                    return
                data = await self._reader.readexactly(size)
                if kind in (READY, OPEN):
                    yield kind, number, data
                elif number in self.sockets:
                    await self._deliver(kind, number, data)

    async def pump(self, number: int, source: asyncio.StreamReader) -> None:
        """Sends everything that a socket receives to the other end."""
        with suppress(OSError):
            try:
                while data := await source.read(_PIECE_BYTES):
                    await self.send(DATA, number, data)
            except OSError:
                await self.abort(number)
            else:
                await self.send(END, number)
                self._end_half(number)

    async def abort(self, number: int) -> None:
        self._drop(number)
        await self.send(ABORT, number)

    async def _deliver(self, kind: int, number: int, data: bytes) -> None:
        sink = self.sockets[number]
        if kind == ABORT:
            self._drop(number)
        elif sink.is_closing() or sink.transport.get_write_buffer_size() > _BACKLOG_BYTES:
            await self.abort(number)
        elif kind == END:
            with suppress(OSError):
                sink.write_eof()
            self._end_half(number)
        else:
            sink.write(data)

    def _end_half(self, number: int) -> None:
        self._half_closed ^= {number}
        if number not in self._half_closed and number in self.sockets:
            self.sockets.pop(number).close()

    def _drop(self, number: int) -> None:
        if sink := self.sockets.pop(number, None):
            sink.transport.abort()


async def _listen(routes: list[tuple[str, int]]) -> None:
    loop, reader = asyncio.get_running_loop(), asyncio.StreamReader()
    await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), sys.stdin.buffer)
    pipe, protocol = await loop.connect_write_pipe(
        lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()), sys.stdout.buffer
    )
    link, numbers = Link(reader, asyncio.StreamWriter(pipe, protocol, None, loop)), itertools.count(1)
    connected: dict[int, asyncio.Event] = {}

    async def accept(route: int, source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
        number = next(numbers)
        link.sockets[number], connected[number] = sink, asyncio.Event()
        await link.send(OPEN, number, str(route).encode())
        await connected[number].wait()
        await link.pump(number, source)

    for route, (address, port) in enumerate(routes):
        if not ipaddress.ip_address(address).is_loopback:
            alias = struct.pack("16sH2x4s16x", f"lo:{route}".encode(), socket.AF_INET, socket.inet_aton(address))
            with socket.socket() as handle:
                fcntl.ioctl(handle, _SIOCSIFADDR, alias)
        await asyncio.start_server(partial(accept, route), address, port)
    await link.send(READY)
    async for _, number, _ in link.requests():
        connected.pop(number).set()


if __name__ == "__main__":
    # This is PID 1 of the agent's namespace. It must reap orphans, and it receives only the signals that it has a
    # handler for, so Python's handler for SIGINT is removed.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    asyncio.run(_listen(json.loads(sys.argv[1])))
