"""Takes payment for orders."""

import logging
import random

from aiohttp import web

from shop import database

log = logging.getLogger("payment")
routes = web.RouteTableDef()

_AUDITED_SHARE = 0.1


@routes.post("/charges")
async def charge(request: web.Request) -> web.Response:
    bill = await request.json()
    sql = "INSERT INTO payments (order_id, cents) VALUES ($1, $2) ON CONFLICT DO NOTHING"
    await database.query(sql, bill["order_id"], bill["cents"])
    if random.random() < _AUDITED_SHARE:
        log.warning("charge flagged for manual review", extra={"order": bill["order_id"]})
    log.info("charge accepted", extra={"order": bill["order_id"]})
    return web.json_response({"order_id": bill["order_id"], "status": "paid"})
