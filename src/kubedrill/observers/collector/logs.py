"""Follows the log of every container and stores it, so that it outlives the pod."""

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
# The kubelet ends a log with this line when the node has no inotify instance left. It has sent the earlier lines.
_CANNOT_FOLLOW = "failed to create fsnotify watcher"

_ContainerRun = tuple[str, str, str]
"""One run of a container, identified by its pod's UID, its name and its restart count."""


def _run_of(labels: Attributes) -> _ContainerRun:
    return labels["pod_uid"], labels["container"], labels["restart"]


def nanoseconds(stamp: str) -> int:
    """Parses an RFC 3339 time in any zone. datetime would round the fraction to microseconds."""
    parsed = Timestamp()
    parsed.FromJsonString(stamp)
    return parsed.ToNanoseconds()


class LogStore:
    """Appends log lines to a journal, and keeps the latest ones in memory for queries."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._latest: dict[_ContainerRun, int] = {}
        self._labels: dict[_ContainerRun, Attributes] = {}
        """The labels of each run of a container. All of a run's lines share that one dictionary."""
        self.lines: deque[tuple[int, Attributes, str]] = deque(maxlen=SEARCHED_LINES)
        for text in whole_lines(journal.path):
            self._remember(LogLine.model_validate_json(text))

    def latest_ns(self, labels: Attributes) -> int:
        return self._latest.get(_run_of(labels), 0)

    def add(self, line: LogLine) -> None:
        self._journal.write(line)
        self._remember(line)

    def _remember(self, line: LogLine) -> None:
        run = _run_of(line.labels)
        self._latest[run] = max(line.at_ns, self._latest.get(run, 0))
        # Loki gives every stream a service_name, and Grafana's tools select by it.
        labels = self._labels.setdefault(run, line.labels | {"service_name": line.labels["app"]})
        self.lines.append((line.at_ns, labels, line.text))


class Tails:
    """Follows the logs of a namespace's containers into a LogStore, with one task for each run of a container."""

    def __init__(
        self,
        api: aiohttp.ClientSession,
        store: LogStore,
        outages: Journal,
        tasks: asyncio.TaskGroup,
        pause_s: float = 1,
    ) -> None:
        self._api, self._store, self._outages, self._tasks, self._pause_s = api, store, outages, tasks, pause_s
        self._seen: set[_ContainerRun] = set()
        self._running: set[_ContainerRun] = set()

    def follow(self, pod: KubeObject) -> None:
        """Starts to follow each new run of the pod's containers, even one that ended before it was seen running."""
        metadata, status = pod["metadata"], pod.get("status", {})
        self._running -= {run for run in self._running if run[0] == metadata["uid"]}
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
                self._running.add(_run_of(labels))
            if _run_of(labels) not in self._seen:
                self._seen.add(_run_of(labels))
                self._tasks.create_task(self._tail(labels, previous=waiting))

    async def _tail(self, labels: Attributes, *, previous: bool) -> None:
        """Reads until the log ends or is gone. It keeps retrying for as long as the cluster fails to serve the log."""
        misses = failures = 0
        while misses < _ATTEMPTS:
            is_last = _run_of(labels) not in self._running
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
            # The HTTP session's timeout ends every long stream, and the caller then resumes it.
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
    """Returns whether the cluster failed to serve a log, as opposed to the pod or container being gone.

    The kubelet may report a missing container in place of the log's lines, which then fail to parse.
    """
    if isinstance(error, aiohttp.ClientResponseError):
        return error.status not in (400, 404)
    return isinstance(error, aiohttp.ClientError | TimeoutError)
