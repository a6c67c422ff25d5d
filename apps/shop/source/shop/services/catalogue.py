"""Products and their prices."""

from typing import Any

from aiohttp import web

from shop import database
from shop.client import Service
from shop.server import whole_number

routes = web.RouteTableDef()
inventory = Service("INVENTORY_URL")


async def _product(request: web.Request) -> dict[str, Any]:
    product_id = whole_number(request.match_info["id"], "id")
    rows = await database.query("SELECT * FROM products WHERE id = $1", product_id)
    if not rows:
        raise web.HTTPNotFound(text="no such product")
    return rows[0]


@routes.get("/products")
async def search(request: web.Request) -> web.Response:
    sql = "SELECT * FROM products WHERE $1 IN ('', category) ORDER BY id"
    return web.json_response(await database.query(sql, request.query.get("category", "")))


@routes.get("/products/{id}")
async def product(request: web.Request) -> web.Response:
    return web.json_response(await _product(request))


@routes.get("/products/{id}/page")
async def page(request: web.Request) -> web.Response:
    found = await _product(request)
    stock = await inventory.get(f"/stock/{found['id']}")
    return web.json_response(found | {"in_stock": stock["units"] > 0})
