"""Runs the gateway: python -m kubedrill.observers.gateway MONITORING_HOST SHOP_URL"""

import asyncio
import ssl
import sys
from pathlib import Path

import aiohttp
from yarl import URL

from kubedrill.files.json_files import read_model
from kubedrill.kube import streams
from kubedrill.model.cloud.names import AWS
from kubedrill.model.observers.credentials import GatewaySettings
from kubedrill.model.observers.endpoints import AWS_PORT, JOURNALS_PORT, KUBERNETES_PORT, PORTS
from kubedrill.observers import journal, serving
from kubedrill.observers.gateway import proxy
from kubedrill.observers.gateway.handler import RequestHandler, Upstream
from kubedrill.observers.resolver import LastKnownResolver

_SECRETS = Path("/secrets")


async def main(monitoring_host: str, shop_url: str) -> None:
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(_SECRETS / "server.pem")
    resolver, shop = LastKnownResolver(), URL(shop_url)
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(
            resolver=resolver,
            use_dns_cache=False,
            ssl=streams.trust(),
            limit=0,
            keepalive_timeout=2,
        ),
        # A watch or a followed log may last as long as the Episode, whose own deadline ends it.
        timeout=aiohttp.ClientTimeout(connect=proxy.CONNECT_TIMEOUT_S),
        auto_decompress=False,
        skip_auto_headers=("Accept-Encoding", "Content-Type", "User-Agent"),
        cookie_jar=aiohttp.DummyCookieJar(),
    ) as http:
        settings = read_model(_SECRETS / "settings.json", GatewaySettings)
        upstream = Upstream(
            http, streams.authorization, streams.trust(), URL(f"http://{monitoring_host}:{PORTS['prometheus']}")
        )
        handler = RequestHandler(upstream, (_SECRETS / "token").read_bytes(), settings, journal.FOLDER)
        await serving.serve(KUBERNETES_PORT, handler.route("kubernetes", streams.server()), tls=tls, decompress=False)
        for backend, port in (PORTS | {AWS: AWS_PORT}).items():
            base = URL(shop_url if backend == "shop" else f"http://{monitoring_host}:{port}")
            await serving.serve(port, handler.route(backend, base), decompress=False)
        await serving.serve(JOURNALS_PORT, [journal.ROUTE, *handler.controls])
        await resolver.learn(shop.raw_host or "", shop.port or 80)
        await asyncio.Event().wait()


if __name__ == "__main__":
    serving.run(main(*sys.argv[1:]))
