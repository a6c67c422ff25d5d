"""Serves a real account on loopback, behind one gateway for each condition, and prints the ports.

It is a process of its own because moto's state is global.
"""

import asyncio
import json
import os
import ssl
import sys
from pathlib import Path

import aiohttp
from aiohttp import web
from yarl import URL

from kubedrill.model.cloud.names import AWS, Location
from kubedrill.model.conditions.spec import Conditions
from kubedrill.model.observers.credentials import GatewaySettings
from kubedrill.observers.cloud.server import Server
from kubedrill.observers.gateway.handler import RequestHandler, Upstream
from kubedrill.observers.journal import Journal

RULES = [
    {"decision": "refuse", "commands": ["iam:*"], "reason": "IAM is frozen"},
    {"decision": "refuse", "verbs": ["delete"], "objects": ["S3Bucket/*-prod"]},
]
CONDITIONS = {
    "plain": {},
    "flaky": {"flaky": True},
    "read-only": {"access": "read-only"},
    "approval": {"approval": {"rules": RULES, "otherwise": "allow"}},
}


async def listen(routes):
    app = web.Application(client_max_size=2**23)
    app.add_routes(routes)
    await (runner := web.AppRunner(app, access_log=None, auto_decompress=False)).setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    return f"http://127.0.0.1:{runner.addresses[0][1]}"


async def main(folder, home):
    server = Server(Journal("trail", folder).write)
    urls = {"shop": await listen(server.api(from_shop=True)), "control": await listen(server.controls)}
    account = URL(await listen(server.api(from_shop=False)))
    unasked = ("Accept-Encoding", "Content-Type", "User-Agent")
    async with aiohttp.ClientSession(auto_decompress=False, skip_auto_headers=unasked) as http:
        for name, conditions in CONDITIONS.items():
            settings = GatewaySettings(namespace="shop", seed=1, conditions=Conditions(**conditions), cloud=home)
            handler = RequestHandler(Upstream(http, dict, ssl.create_default_context()), b"", settings, folder / name)
            urls[name] = await listen(handler.route(AWS, account))
        os.write(1, json.dumps(urls).encode() + b"\n")
        await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), Location.model_validate_json(sys.argv[2])))
