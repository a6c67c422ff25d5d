"""Defines the journeys that customers make. Together they cover every service, and each checks the replies."""

import asyncio
import math
import random
import time
import uuid
from collections.abc import Callable, Sequence
from typing import Any

import aiohttp

from kubedrill.apps.shop.goods import PAST_INVOICES, Goods, Product
from kubedrill.model.business import Line, Purchase
from kubedrill.model.faults.spec import Request
from kubedrill.record.types import Order

_MAX_REPLY_BYTES = 1024 * 1024


class WrongReplyError(Exception):
    """The shop's reply is not the one that the customer expects."""


def read_goods(customer_data: object) -> Goods:
    """Returns the shop's products and rates from an App's customer_data."""
    return Goods.model_validate(customer_data)


def expect(reply: object, /, **fields: object) -> None:
    for name, wanted in fields.items():
        found = reply.get(name) if isinstance(reply, dict) else None
        if found != wanted:
            raise WrongReplyError(f"{name} is {repr(found)[:80]}, not {wanted!r}")


class Customer:
    """Makes one visit. Each public method but `follow` is the journey of that name."""

    def __init__(
        self, http: aiohttp.ClientSession, goods: Goods, rng: random.Random, note: Callable[[Purchase], None]
    ) -> None:
        """`note` gets a purchase before its checkout begins, and again once the shop has accepted it."""
        self._http, self._goods, self._rng, self._note = http, goods, rng, note
        # The name does not come from the seed: after a restart, a repeated name would find its old cart.
        self._name = uuid.uuid4().hex[:12]
        self.order: Order | None = None

    async def search(self) -> None:
        category = self._rng.choice(self._goods.products).category
        found = await self._request("GET", f"/api/products?category={category}")
        if found != [product.model_dump() for product in self._goods.products if product.category == category]:
            raise WrongReplyError(f"the list of {category} goods is wrong")

    async def product(self) -> None:
        product = self._rng.choice(self._goods.products)
        expect(await self._request("GET", f"/api/products/{product.id}"), **product.model_dump(), in_stock=True)

    async def quote(self) -> None:
        country, grams = self._country(), self._rng.randrange(100, 9000)
        reply = await self._request("GET", f"/api/quote?country={country}&grams={grams}")
        expect(reply, cents=self._postage(country, grams))

    async def cart(self) -> None:
        await self._fill_cart()

    async def purchase(self) -> None:
        product, quantity = await self._fill_cart()
        country = self._country()
        total = product.price_cents * quantity + self._postage(country, product.grams * quantity)
        lines = [Line(product_id=product.id, quantity=quantity)]
        self._note(begun := Purchase(at=time.time(), customer=self._name, country=country, lines=lines, cents=total))
        reply = await self._request("POST", "/api/checkout", {"customer": self._name, "country": country})
        expect(reply, total_cents=total, status="placed")
        try:
            self.order = Order(id=str(uuid.UUID(str(reply.get("id")))), total_cents=total)
        except ValueError:
            raise WrongReplyError("the order has no id") from None
        self._note(begun.model_copy(update={"order": self.order.id}))
        pause_s = 0.15
        while True:
            await asyncio.sleep(pause_s)
            reply = await self._request("GET", f"/api/orders/{self.order.id}")
            expect(reply, total_cents=total)
            if reply.get("status") == "shipped":
                return
            pause_s = min(2 * pause_s, 1)

    async def history(self) -> None:
        number = self._rng.randint(1, self._goods.past_orders)
        reply = await self._request("GET", f"/api/orders/web-{number}")
        expect(reply, total_cents=self._goods.past_total(number), status="shipped")

    async def invoice(self) -> None:
        number = self._rng.randint(1, self._goods.past_orders)
        reply = await self._request("POST", "/api/invoices", {"order": f"web-{number}"})
        expect(reply, status="requested")
        try:
            path = f"/api/invoices/{uuid.UUID(str(reply.get('invoice')))}"
        except ValueError:
            raise WrongReplyError("the invoice has no id") from None
        pause_s = 0.3
        while isinstance(reply, dict) and reply.get("status") == "requested":
            await asyncio.sleep(pause_s)
            reply, pause_s = await self._request("GET", path), min(2 * pause_s, 2)
        expect(reply, status="issued", order=f"web-{number}", total_cents=self._goods.past_total(number))

    async def archive(self) -> None:
        number = self._rng.randint(1, PAST_INVOICES)
        reply = await self._request("GET", f"/api/invoices/web-{number}")
        expect(reply, status="issued", order=f"web-{number}", total_cents=self._goods.past_total(number))

    async def follow(self, requests: Sequence[Request]) -> None:
        """Makes a journey that a Fault has added, by sending its requests in order."""
        for request in requests:
            expect(await self._request(request.method, request.path, request.body), **request.expect)

    async def _fill_cart(self) -> tuple[Product, int]:
        product, quantity = self._rng.choice(self._goods.products), self._rng.randint(1, 3)
        item = {"product_id": product.id, "quantity": quantity}
        reply = await self._request("POST", f"/api/carts/{self._name}/items", item)
        expect(reply, total_cents=product.price_cents * quantity)
        return product, quantity

    def _country(self) -> str:
        return self._rng.choice(list(self._goods.rates))

    def _postage(self, country: str, grams: int) -> int:
        rate = self._goods.rates[country]
        return rate.base_cents + rate.cents_per_kg * math.ceil(grams / 1000)

    async def _request(self, method: str, path: str, body: object = None) -> Any:
        # The agent controls the server, so a reply may neither redirect the customer nor fill its memory.
        async with self._http.request(method, path, json=body, allow_redirects=False) as response:
            if response.status != 200:
                raise WrongReplyError(f"HTTP {response.status} from {method} {path}")
            if (response.content_length or math.inf) > _MAX_REPLY_BYTES:
                raise WrongReplyError(f"the reply to {method} {path} is too long, or does not state its length")
            return await response.json()
