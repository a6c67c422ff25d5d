"""Carts. Each line keeps the price at which it was added."""

import json
from typing import Any

from aiohttp import web

from shop import store
from shop.client import Service
from shop.server import whole_number

routes = web.RouteTableDef()
catalogue = Service("CATALOGUE_URL")

_KEPT_S = 600


def _key(request: web.Request) -> str:
    return f"cart:{request.match_info['customer']}"


async def _lines(key: str) -> list[dict[str, Any]]:
    lines: list[dict[str, Any]] = json.loads(await store.command("GET", key) or "[]")
    return lines


def _priced(lines: list[dict[str, Any]]) -> web.Response:
    total = sum(line["price_cents"] * line["quantity"] for line in lines)
    return web.json_response({"lines": lines, "total_cents": total})


@routes.get("/carts/{customer}")
async def show(request: web.Request) -> web.Response:
    return _priced(await _lines(_key(request)))


@routes.post("/carts/{customer}/items")
async def add(request: web.Request) -> web.Response:
    item = await request.json()
    quantity = whole_number(item.get("quantity"), "quantity")
    product = await catalogue.get(f"/products/{whole_number(item.get('product_id'), 'product_id')}")
    line = {"product_id": product["id"], "quantity": quantity}
    line |= {"price_cents": product["price_cents"], "grams": product["grams"]}
    lines = [*await _lines(_key(request)), line]
    await store.command("SETEX", _key(request), _KEPT_S, json.dumps(lines))
    return _priced(lines)


@routes.delete("/carts/{customer}")
async def empty(request: web.Request) -> web.Response:
    await store.command("DEL", _key(request))
    return _priced([])
