"""Runs the load generator: python -m kubedrill.observers.customers CONFIG.json"""

import asyncio
import json
import random
import sys
import time
from pathlib import Path
from typing import Any

import aiohttp
from aiohttp import web
from prometheus_client import CollectorRegistry, Counter, Histogram

from kubedrill.files.atomic import write_whole
from kubedrill.model.observers.endpoints import CUSTOMERS_PORT
from kubedrill.model.observers.load import LoadConfig
from kubedrill.observers import journal, serving
from kubedrill.observers.customers.journeys import Customer, WrongReplyError, read_goods
from kubedrill.observers.customers.schedule import arrivals
from kubedrill.observers.customers.scripted import Visitor
from kubedrill.observers.resolver import LastKnownResolver
from kubedrill.record.types import Visit

_OPEN = journal.FOLDER.parent / "shop-is-open"
_PEAK = journal.FOLDER.parent / "peak"
_SEEDED = journal.FOLDER.parent / "seeded.json"
_SEED_REQUEST_S = 30
_FAILURES = (WrongReplyError, aiohttp.ClientError, ValueError, RecursionError)


async def _open_shop(request: web.Request) -> web.Response:
    _PEAK.unlink(missing_ok=True)
    _OPEN.touch()
    return web.Response()


async def _begin_peak(request: web.Request) -> web.Response:
    write_whole(_PEAK, str(float(request.query["factor"])))
    return web.Response()


async def _seed(http: aiohttp.ClientSession, config: LoadConfig, visits: journal.Journal) -> dict[str, Any]:
    """Makes each of an App's first requests once, and returns the variables that every visit starts with.

    A request that fails is made again, and logged as a failed visit so that the operator can say why it waits.
    """
    done, variables = json.loads(_SEEDED.read_text()) if _SEEDED.exists() else (0, config.secrets)
    visitor = Visitor(http, config.shop_url, variables)
    while done < len(config.seeding):
        try:
            async with asyncio.timeout(_SEED_REQUEST_S):
                await visitor.follow(config.seeding[done : done + 1])
        except (TimeoutError, *_FAILURES) as problem:
            error = f"in seed[{done}], {str(problem)[:300] or type(problem).__name__}"
            visits.write(Visit(at=time.time(), journey=next(iter(config.scripts)), duration_s=0, error=error))
            await asyncio.sleep(1)
        else:
            done += 1
            write_whole(_SEEDED, json.dumps([done, visitor.variables]))
    return visitor.variables


async def main(config: LoadConfig) -> None:
    goods = None if config.scripts else read_goods(config.customer_data)
    journeys = list(config.latency_limits_s)
    visits, purchases = journal.Journal("visits"), journal.Journal("purchases")
    registry = CollectorRegistry()
    count = Counter("journey_visits", "Visits by customers", ["journey", "outcome"], registry=registry)
    seconds = Histogram(
        "journey_duration_seconds",
        "Their duration",
        ["journey"],
        buckets=(0.1, 0.5, 1, 2, 5),
        registry=registry,
    )
    # rate() cannot see the first increase of a series that was not there before.
    for name in journeys:
        for outcome in ("ok", "error", "slow"):
            count.labels(name, outcome)

    async def visit(http: aiohttp.ClientSession, journey: str, number: int) -> None:
        customer = goods and Customer(http, goods, random.Random(f"visit {config.seed} {number}"), purchases.write)
        visitor = Visitor(http, config.shop_url, variables)
        limit_s = config.latency_limits_s[journey]
        started = time.monotonic()
        outcome, error = "ok", None
        try:
            async with asyncio.timeout(limit_s):
                if not customer:
                    await visitor.follow(config.scripts[journey])
                elif added := config.added_journeys.get(journey):
                    await customer.follow(added)
                else:
                    await getattr(customer, journey)()
        except TimeoutError:
            outcome, error = "slow", f"not done within {limit_s:g} s"
        except _FAILURES as problem:
            outcome, error = "error", str(problem)[:300] or type(problem).__name__
        took = time.monotonic() - started
        promised = {"order": customer.order if customer else None, "accepted": visitor.accepted}
        visits.write(Visit(at=time.time(), journey=journey, duration_s=round(took, 3), error=error, **promised))
        count.labels(journey, outcome).inc()
        seconds.labels(journey).observe(took)

    routes = [serving.metrics_route(registry), web.post("/open", _open_shop), web.post("/peak", _begin_peak)]
    await serving.serve(CUSTOMERS_PORT, routes)
    # Load waits for the operator's signal, since visits to a shop that is still starting would fire an alert.
    while not _OPEN.exists():
        await asyncio.sleep(0.1)

    connector = aiohttp.TCPConnector(resolver=LastKnownResolver(), use_dns_cache=False, force_close=True, limit=0)
    async with (
        aiohttp.ClientSession(config.shop_url, connector=connector, auto_decompress=False) as http,
        asyncio.TaskGroup() as visiting,
    ):
        variables = await _seed(http, config, visits)
        due, last_s = time.monotonic(), 0.0
        for number, (at_s, journey) in enumerate(arrivals(config.seed, journeys, config.visits_per_s)):
            due, last_s = due + (at_s - last_s) / (float(_PEAK.read_text()) if _PEAK.exists() else 1), at_s
            await asyncio.sleep(due - time.monotonic())
            visiting.create_task(visit(http, journey, number))


if __name__ == "__main__":
    serving.run(main(LoadConfig.model_validate_json(Path(sys.argv[1]).read_bytes())))
