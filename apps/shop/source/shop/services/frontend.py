"""The shop's one public address."""

import html

from aiohttp import web

from shop.client import Service

routes = web.RouteTableDef()
catalogue, cart, checkout = Service("CATALOGUE_URL"), Service("CART_URL"), Service("CHECKOUT_URL")
shipping, orders = Service("SHIPPING_URL"), Service("ORDERS_URL")


@routes.get("/")
async def home(request: web.Request) -> web.Response:
    items = "".join(
        f'<li><a href="api/products/{product["id"]}">{html.escape(product["name"])}</a>'
        f" {product['price_cents'] / 100:.2f}</li>"
        for product in await catalogue.get("/products")
    )
    page = f"<!doctype html><title>Home goods</title><h1>Home goods</h1><ul>{items}</ul>"
    return web.Response(text=page, content_type="text/html")


@routes.get("/api/products")
async def search(request: web.Request) -> web.Response:
    return web.json_response(await catalogue.get("/products", category=request.query.get("category", "")))


@routes.get("/api/products/{id}")
async def product(request: web.Request) -> web.Response:
    return web.json_response(await catalogue.get(f"/products/{request.match_info['id']}/page"))


@routes.get("/api/quote")
async def quote(request: web.Request) -> web.Response:
    country, grams = request.query.get("country", ""), request.query.get("grams", "")
    return web.json_response(await shipping.get("/quote", country=country, grams=grams))


@routes.post("/api/carts/{customer}/items")
async def add_to_cart(request: web.Request) -> web.Response:
    path = f"/carts/{request.match_info['customer']}/items"
    return web.json_response(await cart.post(path, await request.json()))


@routes.post("/api/checkout")
async def place_order(request: web.Request) -> web.Response:
    return web.json_response(await checkout.post("/checkout", await request.json()))


@routes.get("/api/orders/{id}")
async def order(request: web.Request) -> web.Response:
    return web.json_response(await orders.get(f"/orders/{request.match_info['id']}"))
