"""The shop's one public address, with invoices."""

from aiohttp import web

from shop.client import Service
from shop.services import frontend

routes = frontend.routes
documents = Service("DOCUMENTS_URL")


@routes.post("/api/invoices")
async def ask_for_invoice(request: web.Request) -> web.Response:
    return web.json_response(await documents.post("/invoices", await request.json()))


@routes.get("/api/invoices/{id}")
async def invoice(request: web.Request) -> web.Response:
    return web.json_response(await documents.get(f"/invoices/{request.match_info['id']}"))
