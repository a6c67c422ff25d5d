"""Turns a cart into an order."""

import logging
import uuid

from aiohttp import web

from shop.client import Service
from shop.telemetry import UpstreamError

log = logging.getLogger("checkout")
routes = web.RouteTableDef()
cart, shipping, inventory = Service("CART_URL"), Service("SHIPPING_URL"), Service("INVENTORY_URL")
payment, orders = Service("PAYMENT_URL"), Service("ORDERS_URL")


@routes.post("/checkout")
async def place_order(request: web.Request) -> web.Response:
    form = await request.json()
    customer, country = str(form.get("customer")), str(form.get("country"))
    basket = await cart.get(f"/carts/{customer}")
    if not basket["lines"]:
        raise web.HTTPConflict(text="the cart is empty")
    grams = sum(line["grams"] * line["quantity"] for line in basket["lines"])
    quote = await shipping.get("/quote", country=country, grams=grams)

    order_id, total = str(uuid.uuid4()), basket["total_cents"] + quote["cents"]
    await inventory.post("/reservations", {"order_id": order_id, "lines": basket["lines"]})
    await payment.post("/charges", {"order_id": order_id, "cents": total})
    order = await orders.post(
        "/orders", {"id": order_id, "customer": customer, "country": country, "total_cents": total}
    )
    try:
        await cart.delete(f"/carts/{customer}")
    except UpstreamError as error:
        log.warning("the cart was left to expire: %s", error)
    log.info("order placed", extra={"order": order_id, "total_cents": total})
    return web.json_response(order)
