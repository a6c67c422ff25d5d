"""Forwards one request, streaming the reply. After an upgrade, as for exec, it splices the connections."""

import asyncio
import email
from collections.abc import Callable, Mapping
from contextlib import suppress
from ssl import SSLContext

import aiohttp
from aiohttp import web
from multidict import CIMultiDict
from yarl import URL

CONNECT_TIMEOUT_S = 10

_DROPPED = {"host", "authorization", "content-length", "transfer-encoding", "keep-alive", "expect"}


def passed_on(headers: Mapping[str, str], *, upgrading: bool = False) -> CIMultiDict[str]:
    """Returns the headers to forward, without the caller's credentials and those that concern only one connection."""
    dropped = _DROPPED if upgrading else _DROPPED | {"connection", "upgrade"}
    return CIMultiDict((name, value) for name, value in headers.items() if name.lower() not in dropped)


def target(base: URL, request: web.Request) -> URL:
    # Only the path and query come from the caller, whatever host an absolute request line names.
    return URL(f"{base}{request.rel_url.raw_path_qs}", encoded=True)


async def relay(
    http: aiohttp.ClientSession,
    request: web.Request,
    url: URL,
    headers: CIMultiDict[str],
    body: bytes,
    on_status: Callable[[int], None],
) -> web.StreamResponse:
    async with http.request(request.method, url, headers=headers, data=body or None, allow_redirects=False) as reply:
        on_status(reply.status)
        response = web.StreamResponse(status=reply.status, headers=passed_on(reply.headers))
        response.content_length = reply.content_length
        await response.prepare(request)
        try:
            async for piece in reply.content.iter_any():
                await response.write(piece)
        except (aiohttp.ClientError, ConnectionError):
            # The status has been sent, so a cut connection is the only way left to say that the rest is missing.
            _drop(request)
        return response


async def send(
    http: aiohttp.ClientSession, method: str, url: URL, headers: CIMultiDict[str], body: bytes
) -> web.Response:
    """Returns the whole reply, as plain JSON whatever the caller accepts."""
    headers = headers.copy()
    headers.update({"Accept": "application/json", "Accept-Encoding": "identity"})
    async with http.request(method, url, headers=headers, data=body or None, allow_redirects=False) as reply:
        return web.Response(status=reply.status, headers=passed_on(reply.headers), body=await reply.read())


async def splice(
    request: web.Request,
    url: URL,
    headers: CIMultiDict[str],
    tls: SSLContext,
    on_status: Callable[[int], None],
) -> web.StreamResponse:
    async with asyncio.timeout(CONNECT_TIMEOUT_S):
        reader, writer = await asyncio.open_connection(url.host, url.port, ssl=tls)
    try:
        lines = [f"{request.method} {url.raw_path_qs} HTTP/1.1", f"Host: {url.host}", "Content-Length: 0"]
        writer.write("\r\n".join([*lines, *(f"{k}: {v}" for k, v in headers.items()), "", ""]).encode())
        async with asyncio.timeout(60):
            head = await reader.readuntil(b"\r\n\r\n")
            status = int(head.split(maxsplit=2)[1])
            on_status(status)
            if status != 101:
                # A refused upgrade is never spliced: the caller could send more requests down it, and none would be
                # recorded.
                return await _refusal(status, head, reader)
        await _join(request, head, reader, writer)
        return web.Response(status=101)
    finally:
        writer.close()


async def _refusal(status: int, head: bytes, reader: asyncio.StreamReader) -> web.Response:
    fields = email.message_from_bytes(head.partition(b"\r\n")[2])
    body = await reader.readexactly(int(fields.get("Content-Length", 0)))
    response = web.Response(status=status, body=body, headers={"Content-Type": fields.get_content_type()})
    response.force_close()
    return response


async def _join(request: web.Request, head: bytes, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    transport = request.transport
    if transport is None:
        return
    # The connection is taken from aiohttp, whose parser knows only HTTP and WebSocket.
    server = transport.get_protocol()
    caller_reader = asyncio.StreamReader()
    protocol = asyncio.StreamReaderProtocol(caller_reader)
    transport.set_protocol(protocol)
    protocol.connection_made(transport)
    caller_writer = asyncio.StreamWriter(transport, protocol, caller_reader, asyncio.get_running_loop())
    caller_writer.write(head)
    pumps = [asyncio.create_task(_pump(*ends)) for ends in ((caller_reader, writer), (reader, caller_writer))]
    try:
        await asyncio.wait(pumps, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for pump in pumps:
            pump.cancel()
        caller_writer.close()
        server.connection_lost(None)


async def _pump(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await source.read(65536):
            sink.write(data)
            await sink.drain()


def _drop(request: web.Request) -> None:
    if request.transport:
        request.transport.abort()
