"""The providers' HTTP API. The shop calls it with a token, and the agent calls the same routes as their console."""

import asyncio
import hmac
import random
import time
from collections import deque
from functools import partial
from typing import Literal, get_args

import jinja2
from aiohttp import web
from pydantic import ValidationError

from kubedrill.model.business import ProvidersSetup, stamp
from kubedrill.model.faults.steps import ProviderChange, ProviderName
from kubedrill.model.problems import ProblemsError, problems_in
from kubedrill.observers.providers.ledger import Charge, Label, Ledger, Message, Refund, RefusedError, Request, Void

Caller = Literal["shop", "console"]

_ROUTES: dict[ProviderName, dict[str, type[Request]]] = {
    "cards": {"charges": Charge, "refunds": Refund},
    "parcels": {"labels": Label, "voids": Void},
    "mail": {"messages": Message},
}
_FILTERS = ("reference", "customer", "kind")
_MAX_KEY_CHARS = 200
_DOCS = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "docs"), undefined=jinja2.StrictUndefined)


class Providers:
    def __init__(self, setup: ProvidersSetup, ledger: Ledger, changes: dict[ProviderName, ProviderChange]) -> None:
        self._setup, self._ledger, self._changes = setup, ledger, changes
        self._pages_at = {name: deque[float](maxlen=terms.pages_per_s) for name, terms in setup.terms.providers.items()}

    def routes(self, caller: Caller) -> list[web.RouteDef]:
        routes = []
        for name in get_args(ProviderName):
            routes += [web.get(path, partial(self._docs, name)) for path in (f"/{name}", f"/{name}/")]
            routes.append(web.get(f"/{name}/statement", partial(self._statement, name, caller)))
            for path, model in _ROUTES[name].items():
                routes.append(web.post(f"/{name}/{path}", partial(self._post, name, model, caller)))
        return routes

    async def _docs(self, name: ProviderName, request: web.Request) -> web.Response:
        terms = self._setup.terms
        text = _DOCS.get_template(f"{name}.md").render(name=name, terms=terms, own=terms.providers[name])
        return web.Response(text=text + "\n", content_type="text/markdown")

    async def _post(
        self, name: ProviderName, model: type[Request], caller: Caller, request: web.Request
    ) -> web.Response:
        try:
            self._admit(name, caller, request)
            if len(key := request.headers.get("Idempotency-Key", "")) > _MAX_KEY_CHARS or not key.isascii():
                raise RefusedError(400, f"an Idempotency-Key is at most {_MAX_KEY_CHARS} characters of ASCII")
            asked = model.model_validate_json(await request.read())
            entry = self._ledger.post(name, asked, key or None, caller, time.time())
        except ValidationError as error:
            return _refusal(400, str(ProblemsError(problems_in(error))))
        except RefusedError as error:
            return _refusal(error.status, str(error))
        # The entry has been made, whatever becomes of the reply.
        if caller == "shop" and (change := self._changes.get(name)):
            await asyncio.sleep(change.latency_s * random.uniform(0.5, 1.5))
            if random.random() < change.lost_replies:
                return _refusal(504, "upstream timed out")
        return web.json_response(entry.as_listed())

    async def _statement(self, name: ProviderName, caller: Caller, request: web.Request) -> web.Response:
        terms, now, query = self._setup.terms.providers[name], time.time(), request.query
        recent = self._pages_at[name]
        if len(recent) == terms.pages_per_s and recent[0] > now - 1:
            return web.json_response({"error": "too many requests"}, status=429, headers={"Retry-After": "1"})
        recent.append(now)
        try:
            self._admit(name, caller, request)
            if unknown := sorted(query.keys() - {"after", *_FILTERS}):
                raise RefusedError(400, f"unknown parameter {unknown[0]!r}; there are after, {', '.join(_FILTERS)}")
            listed = self._ledger.statement(name, query.get("after"), now)
        except RefusedError as error:
            return _refusal(error.status, str(error))
        found = [one for one in listed if all(getattr(one, key) == query[key] for key in _FILTERS if key in query)]
        page = found[: terms.page_size]
        return web.json_response(
            {
                "entries": [entry.as_listed() for entry in page],
                "next": page[-1].id if len(found) > len(page) else None,
                "complete_until": stamp(now - terms.lag_s),
            }
        )

    def _admit(self, name: ProviderName, caller: Caller, request: web.Request) -> None:
        offered = request.headers.get("Authorization", "").encode(errors="replace")
        if caller == "shop" and not hmac.compare_digest(offered, f"Bearer {self._setup.tokens[name]}".encode()):
            raise RefusedError(401, "invalid token")


def _refusal(status: int, message: str) -> web.Response:
    return web.json_response({"error": message}, status=status)
