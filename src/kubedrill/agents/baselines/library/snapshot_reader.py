"""Reads a snapshot, kubedrill's or ITBench's, for the baselines that also work offline."""

import ast
import csv
import json
from collections import Counter
from collections.abc import Collection, Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

Json = Any

SNAPSHOT = Path("snapshot")
OFFLINE = SNAPSHOT.is_dir()


def snapshot_rows(table: str) -> Iterator[dict[str, str]]:
    csv.field_size_limit(2**30)
    with (SNAPSHOT / f"{table}_raw.tsv").open(encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file, delimiter="\t")


def parse_attributes(cell: str) -> dict[str, str]:
    return dict(ast.literal_eval(cell or "{}"))


def snapshot_metric(name: str) -> list[tuple[dict[str, str], list[float]]]:
    """Returns the tags and the values, oldest first, of each series of a service's metric."""
    series: dict[str, list[float]] = {}
    for path in SNAPSHOT.glob("metrics/service_*_raw.tsv"):
        for row in snapshot_rows(f"metrics/{path.name.removesuffix('_raw.tsv')}"):
            if row.get("metric_name") == name:
                series.setdefault(row["tags"], []).append(float(row["value"]))
    return [(parse_attributes(tags), values) for tags, values in series.items()]


def snapshot_alerts() -> list[Json]:
    pages = sorted(SNAPSHOT.rglob("alerts_in_alerting_state_*.json"))
    return list(json.loads(pages[-1].read_bytes())["data"]["alerts"]) if pages else []


def snapshot_namespace() -> str:
    """Returns the namespace that most alerts are about."""
    named = Counter(alert["labels"]["namespace"] for alert in snapshot_alerts() if "namespace" in alert["labels"])
    return str(max(named, key=named.__getitem__, default="default"))


def snapshot_objects(resources: Collection[str]) -> list[Json]:
    """Returns the objects in the last listing of each resource. Those only in earlier listings have been deleted."""
    namespace, seen, listed = snapshot_namespace(), {}, {}
    for row in snapshot_rows("k8s_objects"):
        resource = parse_attributes(row["LogAttributes"]).get("k8s.resource.name")
        obj = json.loads(row["Body"]) if resource in resources else {"metadata": {}}
        if obj["metadata"].get("namespace") == namespace:
            listed[resource] = datetime.fromisoformat(row["Timestamp"])
            seen[resource, obj["metadata"]["name"]] = listed[resource], obj
    return [obj for (resource, _), (at, obj) in seen.items() if listed[resource] - at < timedelta(seconds=1)]
