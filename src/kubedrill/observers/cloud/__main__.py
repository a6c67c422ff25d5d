"""Runs the AWS account: python -m kubedrill.observers.cloud"""

import asyncio

from kubedrill.model.observers.endpoints import AWS_CONTROL_PORT, AWS_PORT, AWS_SHOP_PORT
from kubedrill.observers import journal, serving
from kubedrill.observers.cloud.server import Server


async def main() -> None:
    server = Server(journal.Journal("trail").write)
    await serving.serve(AWS_PORT, server.api(from_shop=False), decompress=False)
    await serving.serve(AWS_SHOP_PORT, server.api(from_shop=True), decompress=False)
    await serving.serve(AWS_CONTROL_PORT, server.controls)
    await asyncio.Event().wait()


if __name__ == "__main__":
    serving.run(main())
