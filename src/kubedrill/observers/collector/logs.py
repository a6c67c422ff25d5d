"""Follows the output of every container and keeps it, so that it outlives the pod."""

import asyncio
import logging
import time
from collections import deque
from contextlib import suppress

import aiohttp
from google.protobuf.timestamp_pb2 import Timestamp

from kubedrill.files.json_files import whole_lines
from kubedrill.kube import streams
from kubedrill.model.base import KubeObject
from kubedrill.observers.journal import Journal
from kubedrill.record.telemetry import Attributes, LogLine, LogOutage

log = logging.getLogger(__name__)

SEARCHED_LINES = 100_000
MAX_LINE_CHARS = 16_384

_ATTEMPTS = 5
_OUTAGE_ATTEMPTS = 30
# The kubelet's last line when the node has no inotify instance left. It has sent the log so far by then.
_CANNOT_FOLLOW = "failed to create fsnotify watcher"
Source = tuple[str, str, str]


def _source(labels: Attributes) -> Source:
    return labels["pod_uid"], labels["container"], labels["restart"]


def nanoseconds(stamp: str) -> int:
    """Parses an RFC 3339 time in any zone. datetime would round the fraction to microseconds."""
    parsed = Timestamp()
    parsed.FromJsonString(stamp)
    return parsed.ToNanoseconds()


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
    def __init__(
        self, api: aiohttp.ClientSession, store: LogStore, outages: Journal, jobs: asyncio.TaskGroup, pause_s: float = 1
    ) -> None:
        self._api, self._store, self._outages, self._jobs, self._pause_s = api, store, outages, jobs, pause_s
        self._seen: set[Source] = set()
        self._running: set[Source] = set()

    def follow(self, pod: KubeObject) -> None:
        """Starts on each run of a container that is new. One may have ended before it was ever seen running."""
        metadata, status = pod["metadata"], pod.get("status", {})
        self._running -= {source for source in self._running if source[0] == metadata["uid"]}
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
            if "running" in container["state"]:
                self._running.add(_source(labels))
            if _source(labels) not in self._seen:
                self._seen.add(_source(labels))
                self._jobs.create_task(self._tail(labels, previous=waiting))

    async def _tail(self, labels: Attributes, *, previous: bool) -> None:
        """Reads until the log ends or is gone. While the cluster fails to serve it, this keeps trying."""
        misses = failures = 0
        while misses < _ATTEMPTS:
            is_last = _source(labels) not in self._running
            try:
                if await self._read(labels, previous=previous) or is_last:
                    return
                failures = 0
            except (aiohttp.ClientError, TimeoutError, aiohttp.http.HttpProcessingError, ValueError) as error:
                log.warning("the log of %s broke off: %r", labels["pod"], error)
                if not _is_outage(error):
                    misses += 1
                elif (failures := failures + 1) == _OUTAGE_ATTEMPTS:
                    self._outages.write(LogOutage(at_ns=time.time_ns(), pod=labels["pod"], error=str(error)))
            await asyncio.sleep(self._pause_s)

    async def _read(self, labels: Attributes, *, previous: bool) -> bool:
        """Stores the lines that are new, and returns whether the log has ended."""
        path = f"/api/v1/namespaces/{labels['namespace']}/pods/{labels['pod']}/log"
        seen_ns = self._store.latest_ns(labels)
        query = {"container": labels["container"], "timestamps": "true", "previous" if previous else "follow": "true"}
        if seen_ns:
            query["sinceTime"] = Timestamp(seconds=seen_ns // 10**9).ToJsonString()
        async with self._api.get(path, params=query, headers=streams.authorization()) as response:
            # The session's deadline ends every long stream.
            with suppress(TimeoutError):
                async for raw in response.content:
                    line = raw.decode(errors="replace").rstrip("\n")
                    if line.startswith(_CANNOT_FOLLOW):
                        return False
                    stamp, _, text = line.partition(" ")
                    if (at_ns := nanoseconds(stamp)) > seen_ns:
                        self._store.add(LogLine(at_ns=at_ns, labels=labels, text=text[:MAX_LINE_CHARS]))
                return True
        return False


def _is_outage(error: Exception) -> bool:
    """A pod or container that is gone is no outage. The kubelet may say so in place of the log's lines."""
    if isinstance(error, aiohttp.ClientResponseError):
        return error.status not in (400, 404)
    return isinstance(error, aiohttp.ClientError | TimeoutError)
