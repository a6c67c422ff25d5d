"""Batch reports for the finance team: python -m shop.reports NAME.

They connect straight to PostgreSQL, since each worker keeps its session for as long as the report runs.
"""

import argparse
import asyncio
import itertools
import logging
import os
import random

import asyncpg

from shop import settings, telemetry

log = logging.getLogger("reports")

QUERIES = {
    "sales": "SELECT count(*) AS rows FROM orders WHERE abs(hashtext(id)) % $1 = $2",
    "payments": "SELECT count(*) AS rows FROM payments WHERE abs(hashtext(order_id)) % $1 = $2",
    "stock": "SELECT count(*) AS rows FROM stock WHERE product_id % $1 = $2",
    "sales-export": "SELECT count(id) AS rows FROM orders WHERE abs(hashtext(customer)) % $1 = $2",
    "revenue-rollup": "SELECT count(DISTINCT placed_at::date) AS rows FROM orders WHERE abs(hashtext(id)) % $1 = $2",
    "tax-extract": "SELECT count(DISTINCT country) AS rows FROM orders WHERE abs(hashtext(id)) % $1 = $2",
    "finance-backfill": "SELECT count(cents) AS rows FROM payments WHERE abs(hashtext(order_id)) % $1 = $2",
    "payments-recon": "SELECT count(*) AS rows FROM payments JOIN orders ON id = order_id WHERE cents % $1 = $2",
    "stock-report": "SELECT count(units) AS rows FROM stock WHERE product_id % $1 = $2",
}
# A report on another team's database is given its query.
if query := os.environ.get("REPORT_QUERY"):
    QUERIES = dict.fromkeys(QUERIES, query)


async def export_shard(options: argparse.Namespace, shard: int) -> None:
    while True:
        try:
            connection = await asyncpg.connect(
                host=settings.text("DB_HOST"),
                port=int(settings.number("DB_PORT")),
                database=settings.text("DB_NAME"),
                user=settings.text("DB_USER"),
                password=settings.text("DB_PASSWORD"),
                server_settings={"application_name": f"report-{options.report}"},
                ssl=False,
                timeout=10,
            )
            for batch in itertools.count(1):
                rows = await connection.fetchval(QUERIES[options.report], options.workers, shard, timeout=10)
                log.info("batch exported", extra={"shard": shard, "batch": batch, "rows": rows})
                await asyncio.sleep(options.pause * random.uniform(0.8, 1.2))
        except (asyncpg.PostgresError, asyncpg.InterfaceError, OSError) as error:
            log.debug("shard is waiting for the database: %r", error, extra={"shard": shard})
            await asyncio.sleep(random.uniform(2, 6))


async def export(options: argparse.Namespace) -> None:
    log.info("report started", extra={"report": options.report, "workers": options.workers})
    await asyncio.gather(*(export_shard(options, shard) for shard in range(options.workers)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", choices=QUERIES)
    parser.add_argument("--workers", type=int, default=1, help="shards to export at once")
    parser.add_argument("--pause", type=float, default=10, help="seconds between batches")
    telemetry.start_logging()
    asyncio.run(export(parser.parse_args()))
