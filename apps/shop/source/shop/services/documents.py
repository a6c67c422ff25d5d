"""Takes requests for invoices, which the invoicer carries out, and serves the invoices from S3."""

import json
import uuid

from aiohttp import web

from shop import aws, settings
from shop.client import Service

routes = web.RouteTableDef()
orders = Service("ORDERS_URL")
sqs, s3 = aws.Client("sqs"), aws.Client("s3")


@routes.post("/invoices")
async def ask(request: web.Request) -> web.Response:
    order = str((await request.json()).get("order"))
    total = (await orders.get(f"/orders/{order}"))["total_cents"]
    message = {"invoice": str(uuid.uuid4()), "order": order, "total_cents": total}
    await sqs.call("send_message", QueueUrl=settings.text("QUEUE_URL"), MessageBody=json.dumps(message))
    return web.json_response({"invoice": message["invoice"], "status": "requested"})


@routes.get("/invoices/{id}")
async def read(request: web.Request) -> web.Response:
    key = f"invoices/{request.match_info['id']}.json"
    stored = await s3.call("get_object", unless="NoSuchKey", Bucket=settings.text("BUCKET"), Key=key)
    return web.json_response(json.loads(stored["Body"]) if stored else {"status": "requested"})
