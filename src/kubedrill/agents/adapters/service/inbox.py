"""Receives over HTTP the files that another agent would leave in its working directory, and serves the snapshot."""

import asyncio
import secrets
import tarfile
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import IO

from aiohttp import web
from pydantic import ValidationError

from kubedrill.agents.adapters.service.listening import require_token
from kubedrill.errors import InputError
from kubedrill.record.ending import AGENT_FILES, ANSWER_FILE, Ending
from kubedrill.record.result import Usage
from kubedrill.sandbox.container import pack
from kubedrill.scoring.answer import decode, parse_answer

_MAX_REFUSALS = 100


class Inbox:
    def __init__(self, snapshot: Mapping[str, Path], is_open: Callable[[], bool]) -> None:
        self.token = secrets.token_urlsafe(32)
        self.has_answer = False
        self._snapshot, self._is_open = snapshot, is_open
        self._files: dict[str, str] = {}
        self._refusals: list[str] = []

    def ending(self) -> Ending:
        """Returns what the service has left. Its log lists the requests that were refused."""
        log = "".join(self._refusals) or None
        return Ending.left(self._files, ended_by="submission" if self.has_answer else "time limit", log=log)

    async def handle(self, request: web.Request) -> web.StreamResponse:
        try:
            require_token(request, self.token)
            if request.method in ("POST", "PUT"):
                await self._take(request)
                return web.Response(text="taken\n")
            if request.method != "GET" or request.path != "/snapshot.tar" or not self._snapshot:
                raise web.HTTPNotFound(text="only an offline episode has something to get, at /snapshot.tar\n")
            return web.Response(body=await asyncio.to_thread(self._archive), content_type="application/x-tar")
        except web.HTTPClientError as refusal:
            if len(self._refusals) < _MAX_REFUSALS:
                asked = f"{request.method} {request.path[:100]!a}"
                self._refusals.append(f"[{asked} was refused with {refusal.status}: {(refusal.text or '').strip()}]\n")
            raise

    async def _take(self, request: web.Request) -> None:
        name = request.path.removeprefix("/")
        if name not in AGENT_FILES:
            raise web.HTTPNotFound(text=f"post to one of /{', /'.join(AGENT_FILES)}\n")
        data, size, limit = bytearray(), 0, AGENT_FILES[name]
        # All of it is read, since most clients do not look at the reply until they have sent their request.
        async for piece in request.content.iter_any():
            data += piece[: limit - len(data)]
            size += len(piece)
        if self.has_answer or not self._is_open():
            raise web.HTTPConflict(text="the episode has ended\n")
        # A refused file is kept too. Unless a better one follows, it is graded as any other agent's file would be.
        text = self._files[name] = decode(bytes(data))
        if size > limit:
            reason = f"only the first {limit // 1024} KiB of {name} were kept. The episode is still open\n"
            raise web.HTTPRequestEntityTooLarge(limit, size, text=reason)
        try:
            if name == ANSWER_FILE:
                parse_answer(text)
                self.has_answer = True
            elif name == "usage.json":
                Usage.model_validate_json(text)
        except (InputError, ValidationError) as error:
            raise web.HTTPBadRequest(text=f"{error}. The episode is still open\n") from None

    def _archive(self) -> IO[bytes]:
        """Packs the snapshot into a temporary file, which aiohttp closes once it has sent it."""
        archive = tempfile.TemporaryFile()  # noqa: SIM115
        with tarfile.open(fileobj=archive, mode="w") as tar:
            pack({f"snapshot/{name}": path for name, path in self._snapshot.items()}, tar)
        archive.seek(0)
        return archive
