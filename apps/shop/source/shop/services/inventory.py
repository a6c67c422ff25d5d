"""Stock, and what of it is set aside for orders."""

from aiohttp import web

from shop import database
from shop.server import whole_number

routes = web.RouteTableDef()

_RESERVE = """WITH taken AS (
  UPDATE stock SET units = units - $3 WHERE product_id = $2 AND units >= $3 RETURNING product_id)
INSERT INTO reservations (order_id, product_id, units) SELECT $1, product_id, $3 FROM taken RETURNING units"""


@routes.get("/stock/{id}")
async def stock(request: web.Request) -> web.Response:
    product_id = whole_number(request.match_info["id"], "id")
    rows = await database.query("SELECT units FROM stock WHERE product_id = $1", product_id)
    return web.json_response(rows[0] if rows else {"units": 0})


@routes.post("/reservations")
async def reserve(request: web.Request) -> web.Response:
    order = await request.json()
    for line in order["lines"]:
        if not await database.query(_RESERVE, order["order_id"], line["product_id"], line["quantity"]):
            raise web.HTTPConflict(text=f"product {line['product_id']} is out of stock")
    return web.json_response({"order_id": order["order_id"], "status": "reserved"})
