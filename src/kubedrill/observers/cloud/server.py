"""The account's three sets of routes: for the gateway, for the shop's pods, and for the operator."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import psutil
from aiohttp import web
from pydantic import TypeAdapter

from kubedrill.aws.calls import Request, read_call
from kubedrill.aws.errors import AwsError
from kubedrill.aws.operations import effect_of
from kubedrill.errors import KubedrillError
from kubedrill.model.cloud.account import CloudSetup
from kubedrill.model.cloud.calls import AwsCheck, AwsStep
from kubedrill.model.cloud.names import Location
from kubedrill.observers.cloud.account import AwsAccount
from kubedrill.observers.cloud.scripted import Script
from kubedrill.observers.cloud.trail import TrailLine

# The account lives in memory. Past this it takes nothing more in, so that no agent can have its container killed.
_MAX_MEMORY_BYTES = 640 * 1024 * 1024
_MAX_WAIT_S = 20
_NOT_PASSED = ("transfer-encoding", "connection", "date", "server")


class Server:
    def __init__(self, write_trail: Callable[[TrailLine], None]) -> None:
        self._write_trail = write_trail
        self._opened: tuple[AwsAccount, Script] | None = None
        self._outcomes: dict[str, str] = {}
        """How each list of steps ended, by the name that the operator gave it. It may send one twice."""

    def api(self, *, from_shop: bool) -> list[web.RouteDef]:
        return [web.route("*", "/{path:.*}", partial(self._serve, from_shop=from_shop))]

    @property
    def controls(self) -> list[web.RouteDef]:
        posts = {"/open": self._open, "/steps/{name}": self._take, "/check": self._check, "/deliver": self._deliver}
        gets = [web.get("/state", self._state), web.get("/resource", self._resource)]
        return [*gets, *(web.post(path, handler) for path, handler in posts.items())]

    @property
    def _parts(self) -> tuple[AwsAccount, Script]:
        if not self._opened:
            raise web.HTTPServiceUnavailable(text="the account is not open, or was lost with its container")
        return self._opened

    async def _serve(self, sent: web.Request, *, from_shop: bool) -> web.Response:
        account, request = self._parts[0], Request.of(sent.method, sent.raw_path, sent.headers, await sent.read())
        try:
            call = read_call(request)
            if effect_of(call.operation) not in ("read", "delete") and _is_full():
                raise AwsError(call.service, 400, "ServiceQuotaExceededException", "The account's storage is full.")
            if call.name == "sqs:ReceiveMessage":
                with suppress(ValueError, KeyError):
                    deadline = time.monotonic() + min(_MAX_WAIT_S, int(call.text("WaitTimeSeconds") or 0))
                    while account.messages.is_waiting(call) and time.monotonic() < deadline:
                        await asyncio.sleep(0.1)
            reply = account.serve(call, request, from_shop=from_shop)
        except AwsError as error:
            reply = error.reply
        # The reply to HEAD has no body from which aiohttp could work out the length.
        dropped = _NOT_PASSED if sent.method == "HEAD" else (*_NOT_PASSED, "content-length")
        headers = {name: value for name, value in reply.headers.items() if name.lower() not in dropped}
        return web.Response(status=reply.status, body=reply.body or None, headers=headers)

    async def _open(self, request: web.Request) -> web.Response:
        setup = CloudSetup.model_validate_json(await request.read())
        if not self._opened:
            account = AwsAccount(Location(account=setup.cloud.account, region=setup.cloud.region), self._write_trail)
            self._opened = account, Script(account, setup)
        return self._once("past", setup.cloud.past)

    async def _take(self, request: web.Request) -> web.Response:
        return self._once(request.match_info["name"], TypeAdapter(list[AwsStep]).validate_json(await request.read()))

    def _once(self, name: str, steps: list[AwsStep]) -> web.Response:
        """Takes steps unless they have been taken. The reply is empty, or says why one of them failed."""
        if name not in self._outcomes:
            try:
                self._parts[1].take(steps)
                self._outcomes[name] = ""
            except KubedrillError as error:
                self._outcomes[name] = str(error)
        return web.Response(text=self._outcomes[name])

    async def _check(self, request: web.Request) -> web.Response:
        return web.json_response(self._parts[1].check(TypeAdapter(list[AwsCheck]).validate_json(await request.read())))

    async def _deliver(self, request: web.Request) -> web.Response:
        self._parts[1].deliver_trail()
        return web.Response()

    async def _state(self, request: web.Request) -> web.Response:
        return web.json_response(text=self._parts[0].state().model_dump_json(exclude_defaults=True))

    async def _resource(self, request: web.Request) -> web.Response:
        """Replies with one resource, without a bucket's objects, or with nothing if the account lacks it."""
        resource = self._parts[0].settings.by_ref.get(request.query["ref"])
        return web.Response(text=resource.model_dump_json(exclude_defaults=True) if resource else "")


def _is_full() -> bool:
    return psutil.Process().memory_info().rss > _MAX_MEMORY_BYTES
