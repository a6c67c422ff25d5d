"""Runs the collector: python -m kubedrill.observers.collector NAMESPACE"""

import asyncio
import logging
import sys
import time

import aiohttp
from prometheus_client import CollectorRegistry

from kubedrill.kube import streams
from kubedrill.model.base import KubeObject
from kubedrill.model.objects import ENDPOINT_SLICE, EVENT, SHOP_KINDS, Kind, redacted
from kubedrill.model.observers.endpoints import JOURNALS_PORT, OTLP_PORT, PORTS
from kubedrill.observers import journal, serving
from kubedrill.observers.collector import loki, outbox, spans
from kubedrill.observers.collector.logs import LogStore, Tails
from kubedrill.observers.collector.object_metrics import ObjectMetrics
from kubedrill.observers.journal import Journal
from kubedrill.record.telemetry import Alerts, WatchEvent

log = logging.getLogger(__name__)


async def record_alerts(http: aiohttp.ClientSession) -> None:
    alerts = Journal("alerts")
    while True:
        await asyncio.sleep(2)
        try:
            async with http.get(f"http://127.0.0.1:{PORTS['prometheus']}/api/v1/alerts") as response:
                alerts.write(Alerts(at_ns=time.time_ns(), alerts=(await response.json())["data"]["alerts"]))
        except (aiohttp.ClientError, TimeoutError) as error:
            log.warning("Prometheus did not list its alerts: %r", error)


async def main(namespace: str) -> None:
    objects: dict[str, KubeObject] = {}
    changes, events, store = Journal("objects"), Journal("events"), LogStore(Journal("logs"))
    registry = CollectorRegistry()
    registry.register(ObjectMetrics(objects.values()))

    async with (
        streams.session() as api,
        aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=5), raise_for_status=True) as http,
        asyncio.TaskGroup() as tasks,
    ):
        tails = Tails(api, store, Journal("outages"), tasks)

        async def follow(kind: Kind) -> None:
            async for type_, obj in streams.watch(api, kind, namespace):
                change = WatchEvent(at_ns=time.time_ns(), type=type_, resource=kind.plural, object=redacted(obj))
                if kind is EVENT:
                    events.write(change)
                    continue
                changes.write(change)
                objects[obj["metadata"]["uid"]] = obj
                if type_ == "DELETED":
                    del objects[obj["metadata"]["uid"]]
                elif kind.name == "Pod":
                    tails.follow(obj)

        for kind in (*SHOP_KINDS.values(), ENDPOINT_SLICE, EVENT):
            tasks.create_task(follow(kind))
        tasks.create_task(record_alerts(http))
        await serving.serve(OTLP_PORT, [spans.route(Journal("spans"), http)])
        await serving.serve(PORTS["logs"], loki.routes(store))
        await serving.serve(JOURNALS_PORT, [journal.ROUTE, *outbox.routes(), serving.metrics_route(registry)])


if __name__ == "__main__":
    serving.run(main(sys.argv[1]))
