"""Makes the journeys that an App gives as lists of requests."""

import asyncio
import base64
import json
import re
import uuid
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote

import aiohttp
from jsonpointer import JsonPointerException, resolve_pointer

from kubedrill.model.apps.journeys import Exchange
from kubedrill.observers.customers.journeys import WrongReplyError
from kubedrill.planning.filling.placeholders import substitute

_MAX_REPLY_BYTES = 4 * 1024 * 1024
# What is saved may go into the record, as the key of a row.
_MAX_SAVED_CHARS = 4096
_PAUSE_S = 0.3


class Visitor:
    """Makes one visit, with cookies and variables of its own."""

    def __init__(self, shared: aiohttp.ClientSession, url: str, variables: Mapping[str, Any]) -> None:
        self._shared, self._url = shared, url
        # The id does not come from the seed: after a restart, a repeated one would name a row that is there.
        id_ = uuid.uuid4().hex[:12]
        self.variables = {**variables, "visit.id": id_, "visit.idBase64": base64.b64encode(id_.encode()).decode()}
        self.accepted: list[tuple[str, str]] = []
        self._cookies: aiohttp.CookieJar | None = None

    async def follow(self, requests: Sequence[Exchange]) -> None:
        if self._cookies is None:
            # An application behind an Ingress marks its cookies as secure, though it speaks plain HTTP itself.
            self._cookies = aiohttp.CookieJar(unsafe=True, treat_as_secure_origin=[self._url])
        async with aiohttp.ClientSession(
            self._url, connector=self._shared.connector, connector_owner=False, cookie_jar=self._cookies
        ) as http:
            for request in requests:
                await (self._until_right(http, request) if request.eventually else self._make(http, request))

    async def _until_right(self, http: aiohttp.ClientSession, request: Exchange) -> None:
        while True:
            try:
                return await self._make(http, request)
            except WrongReplyError:
                await asyncio.sleep(_PAUSE_S)

    async def _make(self, http: aiohttp.ClientSession, written: Exchange) -> None:
        # Errors quote the request as it was written, since its values may be secrets.
        name = f"{written.method} {written.path}"
        # The agent controls what is saved from a reply, which must not be able to name another path or host.
        path = self._filled(written.path, {key: quote(str(value), safe="") for key, value in self.variables.items()})
        async with http.request(written.method, path, allow_redirects=False, **self._options(written)) as response:
            if not (response.status == written.status if written.status else 200 <= response.status < 300):
                raise WrongReplyError(f"HTTP {response.status} from {name}")
            body = bytearray()
            async for chunk in response.content.iter_any():
                body += chunk
                if len(body) > _MAX_REPLY_BYTES:
                    raise WrongReplyError(f"the reply to {name} is longer than {_MAX_REPLY_BYTES} bytes")
        self._read(body.decode(errors="replace"), written, name)
        self.accepted += [(data, str(key)) for data, key in self._filled(written.accepted).items()]

    def _options(self, request: Exchange) -> dict[str, Any]:
        headers = self._texts(request.headers)
        if request.login:
            login = ":".join(self._texts(request.login.as_json()).values())
            headers["Authorization"] = f"Basic {base64.b64encode(login.encode()).decode()}"
        data: object = self._texts(request.form) if request.form else request.text and str(self._filled(request.text))
        if request.upload:
            file, form = self._texts(request.upload.as_json()), aiohttp.FormData()
            form.add_field(file["field"], file["content"].encode(), filename=file["name"])
            data = form
        return {"headers": headers, "json": self._filled(request.body), "data": data}

    def _read(self, text: str, request: Exchange, name: str) -> None:
        """Checks the content of a reply, and saves values from it."""

        def at(pointer: str) -> Any:
            try:
                return resolve_pointer(json.loads(text), pointer)
            except (ValueError, JsonPointerException):
                raise WrongReplyError(f"the reply to {name} is no JSON with {pointer}") from None

        for pointer, wanted in request.expect.items():
            if (found := at(pointer)) != self._filled(wanted):
                raise WrongReplyError(f"{pointer} is {repr(found)[:80]}, not {wanted!r}, in the reply to {name}")
        for part in request.contains:
            if str(self._filled(part)) not in text:
                raise WrongReplyError(f"the reply to {name} lacks {part!r}")
        for variable, place in request.save.items():
            value = at(place) if place.startswith("/") else (match := re.search(place, text)) and match[1]
            if not isinstance(value, str | int | float) or len(str(value)) > _MAX_SAVED_CHARS:
                raise WrongReplyError(f"the reply to {name} has no short text or number at {place}")
            self.variables[variable] = value

    def _filled(self, written: Any, variables: dict[str, Any] | None = None) -> Any:
        return substitute({"": written}, variables or self.variables)[""]

    def _texts(self, written: Mapping[str, str]) -> dict[str, str]:
        return {key: str(value) for key, value in self._filled(written).items()}
