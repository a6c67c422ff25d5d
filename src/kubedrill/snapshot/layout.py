"""Writes and searches the files of a snapshot."""

import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from kubedrill.files.json_files import whole_lines
from kubedrill.model.cloud.account import Account
from kubedrill.model.plan import Plan
from kubedrill.record.telemetry import Alerts, LogLine, Series, Span, WatchEvent
from kubedrill.snapshot import tables

_Entry = TypeVar("_Entry", Alerts, WatchEvent, LogLine, Span)

JOURNALS = ("alerts", "events", "objects", "logs", "spans")

CLOUD_RESOURCES = "cloud/resources.jsonl"
_PIECE_CHARS = 256 * 1024


def write_snapshot(
    folder: Path, plan: Plan, journals: Path, until: float, platform: Iterable[WatchEvent], *, alerts_since: float = 0
) -> None:
    """Writes all of a snapshot but its metrics from the collector's journals, with one line in memory at a time.

    `platform` holds the objects outside the shop's namespace that the agent can read.
    """

    def entries(name: str, model: type[_Entry]) -> Iterator[_Entry]:
        parsed = (model.model_validate_json(line) for line in whole_lines(journals / f"{name}.jsonl"))
        return (entry for entry in parsed if entry.at_ns <= until * 1e9)

    objects = chain(_listed_again(entries("objects", WatchEvent), int(until * 1e9)), platform)
    for name, changes in (("events", entries("events", WatchEvent)), ("objects", objects)):
        rows = (tables.change_row(change) for change in changes if _is_listed(change))
        tables.write_table(folder / f"k8s_{name}_raw.tsv", tables.LOG_COLUMNS, rows)
    tables.write_table(folder / "otel_logs_raw.tsv", tables.LOG_COLUMNS, map(tables.log_row, entries("logs", LogLine)))
    tables.write_table(
        folder / "otel_traces_raw.tsv", tables.TRACE_COLUMNS, map(tables.span_row, entries("spans", Span))
    )
    _write_alerts(folder / "alerts", (one for one in entries("alerts", Alerts) if one.at_ns >= alerts_since * 1e9))
    (folder / "topology.json").write_text(json.dumps(plan.app.topology(plan.namespaces.shop), indent=2))


def write_cloud(folder: Path, account: Account, trail: Path) -> None:
    """Adds the AWS account's resources, each with the keys of its objects, and its trail in order of time."""
    (folder / "cloud").mkdir(exist_ok=True)
    with (folder / CLOUD_RESOURCES).open("w", encoding="utf-8") as file:
        for resource in account.resources:
            settings = resource.model_dump(exclude_defaults=True, exclude={"permissions", "objects", "versions"})
            versions = {key: len(digests) for key, digests in resource.versions.items()}
            file.write(json.dumps(settings | ({"versions": versions} if versions else {})) + "\n")
    events = sorted(whole_lines(trail), key=lambda line: json.loads(line)["eventTime"])
    (folder / "cloud/trail.jsonl").write_bytes(b"".join(events))


def texts(folder: Path) -> Iterator[tuple[Path, str]]:
    """Yields each file's text in chunks of whole lines, with the doubled quotes of TSV made single again."""
    for path in sorted(folder.rglob("*.*")):
        with path.open(encoding="utf-8") as file:
            while text := "".join(file.readlines(_PIECE_CHARS)):
                yield path, text.replace('""', '"') if path.suffix == ".tsv" else text


def missing_texts(folder: Path, wanted: Iterable[str]) -> set[str]:
    """Returns those of the wanted texts that no file of the snapshot contains."""
    unseen = set(wanted)
    for _, text in texts(folder):
        unseen = {needle for needle in unseen if needle not in text}
    return unseen


def _listed_again(changes: Iterable[WatchEvent], at_ns: int) -> Iterator[WatchEvent]:
    """Yields the changes and then every surviving object again, since nothing else would show a deletion."""
    left: dict[tuple[str, str], WatchEvent] = {}
    for change in changes:
        identity = change.resource, change.object["metadata"]["name"]
        left[identity] = change
        if not _is_listed(change):
            del left[identity]
        yield change
    yield from (change.model_copy(update={"at_ns": at_ns}) for change in left.values())


def _is_listed(change: WatchEvent) -> bool:
    # ITBench's format has no row for a deletion: the object is just not listed again.
    return change.type != "DELETED"


def _write_alerts(folder: Path, series: Iterable[Alerts]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    last = None
    for last in series:
        at = datetime.fromtimestamp(last.at_ns / 1e9, UTC)
        (folder / f"alerts_at_{at:%Y-%m-%dT%H-%M-%S.%f}.json").write_text(json.dumps(last.alerts, indent=2))
    if last:
        page = {"data": {"alerts": last.firing()}, "status": "success", "timestamp": at.isoformat()}
        (folder / f"alerts_in_alerting_state_{at:%Y-%m-%dT%H%M%S.%f}Z.json").write_text(json.dumps(page, indent=2))


def firing_alerts(folder: Path) -> list[dict[str, Any]]:
    """Returns the alerts that were firing when the agent was paged."""
    page = max(folder.glob("alerts/alerts_in_alerting_state_*.json"))
    return list(json.loads(page.read_bytes())["data"]["alerts"])


def add_metrics(folder: Path, subject: str, name: str, series: Iterable[Series]) -> None:
    """Appends series to the metrics file of a pod or a service, as `subject` says."""
    columns = tables.POD_METRIC_COLUMNS if subject == "pod" else tables.SERVICE_METRIC_COLUMNS
    rows = (row for one in series for row in tables.metric_rows(one))
    tables.write_table(folder / "metrics" / f"{subject}_{name}_raw.tsv", columns, rows, mode="a")
