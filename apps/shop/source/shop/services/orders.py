"""The book of orders. A new one is queued for the worker."""

import json

from aiohttp import web
from opentelemetry import propagate

from shop import database, store

routes = web.RouteTableDef()


@routes.post("/orders")
async def create(request: web.Request) -> web.Response:
    order = await request.json()
    sql = "INSERT INTO orders (id, customer, country, total_cents) VALUES ($1, $2, $3, $4)"
    await database.query(sql, order["id"], order["customer"], order["country"], order["total_cents"])
    message = {"order_id": order["id"], "country": order["country"]}
    propagate.inject(message)
    await store.command("RPUSH", store.QUEUE, json.dumps(message))
    return web.json_response({"id": order["id"], "total_cents": order["total_cents"], "status": "placed"})


@routes.get("/orders/{id}")
async def show(request: web.Request) -> web.Response:
    sql = "SELECT id, total_cents, status, tracking FROM orders WHERE id = $1"
    rows = await database.query(sql, request.match_info["id"])
    if not rows:
        raise web.HTTPNotFound(text="no such order")
    return web.json_response(rows[0])
