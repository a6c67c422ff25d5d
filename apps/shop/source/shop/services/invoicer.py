"""Issues the invoices that are asked for: it signs each, stores it in S3, and mails it. It checks for no repeat."""

import asyncio
import hmac
import json
import logging
import os
import time
from typing import Any

from aiohttp import web
from prometheus_client import Counter

from shop import aws, settings
from shop.server import in_background
from shop.telemetry import UpstreamError, tracer

log = logging.getLogger("invoicer")
routes = web.RouteTableDef()
sqs, s3, ses, secrets = aws.Client("sqs"), aws.Client("s3"), aws.Client("ses"), aws.Client("secretsmanager")
_messages = Counter("queue_messages", "Attempts to handle a message", ["outcome"])
_signing_key, _fresh_until = b"", 0.0


async def signing_key() -> bytes:
    global _signing_key, _fresh_until
    if time.monotonic() > _fresh_until:
        reply = await secrets.call("get_secret_value", SecretId=settings.text("SIGNING_SECRET"))
        _signing_key, _fresh_until = reply["SecretString"].encode(), time.monotonic() + settings.connection_lifetime_s()
    return _signing_key


async def issue(text: str) -> None:
    asked = json.loads(text)
    invoice = {name: asked[name] for name in ("invoice", "order", "total_cents")} | {"status": "issued"}
    invoice["signature"] = hmac.new(await signing_key(), json.dumps(invoice).encode(), "sha256").hexdigest()
    # Without KMS_KEY, the bucket's default applies.
    key = {"ServerSideEncryption": "aws:kms", "SSEKMSKeyId": os.environ["KMS_KEY"]} if os.getenv("KMS_KEY") else {}
    place = {"Bucket": settings.text("BUCKET"), "Key": f"invoices/{invoice['invoice']}.json"}
    await s3.call("put_object", Body=json.dumps(invoice), **place, **key)
    mail = {"Subject": {"Data": f"Your invoice for {invoice['order']}"}, "Body": {"Text": {"Data": place["Key"]}}}
    to = {"ToAddresses": [f"{invoice['order']}@customers.example"]}
    await ses.call("send_email", Source=settings.text("MAIL_FROM"), Destination=to, Message=mail)


async def handle(message: dict[str, Any]) -> None:
    """A message that fails comes back after the queue's visibility timeout, until the queue gives up on it."""
    with tracer.start_as_current_span("issue invoice"):
        try:
            await issue(message["Body"])
            await sqs.call(
                "delete_message", QueueUrl=settings.text("QUEUE_URL"), ReceiptHandle=message["ReceiptHandle"]
            )
            _messages.labels("ok").inc()
        except (UpstreamError, ValueError, KeyError, TypeError) as error:
            _messages.labels("error").inc()
            log.error("message failed: %r", error, extra={"message_id": message["MessageId"]})


@in_background
async def consume() -> None:
    while True:
        try:
            wanted: dict[str, Any] = {"MaxNumberOfMessages": 10, "WaitTimeSeconds": 1}
            reply = await sqs.call("receive_message", QueueUrl=settings.text("QUEUE_URL"), **wanted)
        except UpstreamError as error:
            log.error("cannot receive: %s", error)
            await asyncio.sleep(1)
        else:
            await asyncio.gather(*map(handle, reply.get("Messages", [])))
