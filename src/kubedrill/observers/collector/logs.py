"""Follows the output of every container and keeps it, so that it outlives the pod."""

import asyncio
import logging
from collections import deque
from datetime import datetime

import aiohttp

from kubedrill.kube import streams
from kubedrill.model.base import KubeObject
from kubedrill.model.record import whole_lines
from kubedrill.model.telemetry import Attributes, LogLine
from kubedrill.observers.journal import Journal

log = logging.getLogger(__name__)

SEARCHED_LINES = 100_000
MAX_LINE_CHARS = 16_384

_ATTEMPTS = 5
Source = tuple[str, str, str]


def _source(labels: Attributes) -> Source:
    return labels["pod_uid"], labels["container"], labels["restart"]


def nanoseconds(stamp: str) -> int:
    """Of an RFC 3339 time in UTC. datetime alone would round the fraction to microseconds."""
    seconds, _, fraction = stamp.removesuffix("Z").partition(".")
    return int(datetime.fromisoformat(f"{seconds}+00:00").timestamp()) * 10**9 + int(fraction.ljust(9, "0"))


class LogStore:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._latest: dict[Source, int] = {}
        self._labels: dict[Source, Attributes] = {}
        self.lines: deque[tuple[int, Attributes, str]] = deque(maxlen=SEARCHED_LINES)
        for text in whole_lines(journal.path):
            self._remember(LogLine.model_validate_json(text))

    def streams(self) -> list[Attributes]:
        """The labels of each run of a container. All its lines share the one dictionary."""
        return list(self._labels.values())

    def latest_ns(self, labels: Attributes) -> int:
        return self._latest.get(_source(labels), 0)

    def add(self, line: LogLine) -> None:
        self._journal.write(line)
        self._remember(line)

    def _remember(self, line: LogLine) -> None:
        source = _source(line.labels)
        self._latest[source] = max(line.at_ns, self._latest.get(source, 0))
        self.lines.append((line.at_ns, self._labels.setdefault(source, line.labels), line.text))


class Tails:
    def __init__(self, api: aiohttp.ClientSession, store: LogStore, jobs: asyncio.TaskGroup) -> None:
        self._api, self._store, self._jobs = api, store, jobs
        self._seen: set[Source] = set()

    def follow(self, pod: KubeObject) -> None:
        """Starts on each run of a container that is new. One may have ended before it was ever seen running."""
        metadata, status = pod["metadata"], pod.get("status", {})
        for container in status.get("initContainerStatuses", []) + status.get("containerStatuses", []):
            waiting = "waiting" in container["state"]
            if waiting and "terminated" not in container.get("lastState", {}):
                continue
            labels = {
                "namespace": metadata["namespace"],
                "app": metadata.get("labels", {}).get("app", metadata["name"]),
                "pod": metadata["name"],
                "pod_uid": metadata["uid"],
                "node": pod["spec"].get("nodeName", ""),
                "container": container["name"],
                "restart": str(container["restartCount"]),
            }
            if _source(labels) not in self._seen:
                self._seen.add(_source(labels))
                self._jobs.create_task(self._tail(labels, previous=waiting))

    async def _tail(self, labels: Attributes, *, previous: bool) -> None:
        path = f"/api/v1/namespaces/{labels['namespace']}/pods/{labels['pod']}/log"
        query = {"container": labels["container"], "timestamps": "true"}
        query |= {"previous": "true"} if previous else {"follow": "true"}
        failures = 0
        while failures < _ATTEMPTS:
            # A stream that is opened again starts from the beginning.
            seen_ns = self._store.latest_ns(labels)
            try:
                async with self._api.get(path, params=query, headers=streams.authorization()) as response:
                    async for raw in response.content:
                        stamp, _, text = raw.decode(errors="replace").rstrip("\n").partition(" ")
                        if (at_ns := nanoseconds(stamp)) > seen_ns:
                            self._store.add(LogLine(at_ns=at_ns, labels=labels, text=text[:MAX_LINE_CHARS]))
                return
            except TimeoutError:
                failures = 0
            except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, ValueError) as error:
                log.info("the log of %s broke off: %r", labels["pod"], error)
                failures += 1
                await asyncio.sleep(1)
