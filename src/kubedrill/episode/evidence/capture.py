"""Takes the snapshot of the telemetry as it is when the agent is paged."""

import shutil

from kubedrill.chaos.prometheus import Prometheus
from kubedrill.episode import cloud_account, cluster_objects, observers_client
from kubedrill.episode.context import EpisodeContext
from kubedrill.record.telemetry import Series, WatchEvent
from kubedrill.snapshot import layout

_STEP_S = 5
# Metrics are read in chunks of this length, so that a long history takes no more memory than a short one.
_CHUNK_S = 30 * _STEP_S


def take_snapshot(context: EpisodeContext, until: float) -> None:
    folder = context.record.snapshot
    # A snapshot that a restart left half written would otherwise mix with this one.
    if folder.exists():
        shutil.rmtree(folder)
    observers_client.ensure_logs_were_read(context)
    for name in layout.JOURNALS:
        observers_client.copy(context, "monitoring", name, context.journals)
    outside = [
        WatchEvent(at_ns=int(until * 1e9), type="ADDED", resource=kind.plural, object=obj)
        for kind, obj in cluster_objects.readable(context)
    ]
    # The snapshot starts at the shop's release, so that its size does not depend on how long the shop was held.
    marks = context.record.marks()
    since = marks.get("released", marks["admitted"])
    layout.write_snapshot(folder, context.plan, context.journals, until, outside, alerts_since=since)

    if context.plan.app.cloud:
        layout.write_cloud(folder, cloud_account.read(context), cloud_account.copy_trail(context))
    # The start is counted back from the end, so that the last sample falls on the moment of the page.
    start = until - _STEP_S * ((until - since) // _STEP_S)
    for offset_s in range(0, round(until - start) + 1, _CHUNK_S):
        _add_metrics(context, start + offset_s, min(until, start + offset_s + _CHUNK_S - _STEP_S))


def _add_metrics(context: EpisodeContext, start: float, end: float) -> None:
    folder, prometheus = context.record.snapshot, Prometheus(observers_client.prometheus_url(context))

    def history(selector: str) -> list[Series]:
        query = f'{{namespace="{context.plan.namespaces.shop}", {selector}}}'
        return prometheus.history(query, min(start, end), end, _STEP_S)

    pods: dict[str, list[Series]] = {}
    for series in history('pod!="", __name__=~"container_.*|kube_pod_.*"'):
        pods.setdefault(series.metric["pod"], []).append(series)
    for pod, found in pods.items():
        layout.add_metrics(folder, "pod", pod, found)
    app = context.plan.app
    for part in app.services:
        name = part.name
        found = history(f'service="{name}", __name__=~"{app.metric_names}|up"')
        if part == app.entry:
            seen_outside = history('__name__=~"journey_.*"')
            found += [Series(metric=s.metric | {"service": name}, values=s.values) for s in seen_outside]
        layout.add_metrics(folder, "service", name, found)
