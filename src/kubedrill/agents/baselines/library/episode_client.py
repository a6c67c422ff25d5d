"""Gives a baseline kubectl, the telemetry APIs and a way to answer.

Offline, objects and alerts come from the snapshot.
"""

import json
import os
import subprocess
import urllib.parse
import urllib.request
from pathlib import Path

from kubedrill.agents.baselines.library.snapshot_reader import (
    OFFLINE,
    Json,
    snapshot_alerts,
    snapshot_namespace,
    snapshot_objects,
)


def kubectl(*args: str, stdin: str = "", check: bool = True) -> str:
    done = subprocess.run(["kubectl", *args], input=stdin, stdout=subprocess.PIPE, text=True, timeout=150, check=check)
    return done.stdout


def get(kinds: str) -> list[Json]:
    if OFFLINE:
        return snapshot_objects(kinds.split(","))
    return list(json.loads(kubectl("get", kinds, "--output=json", "--show-managed-fields"))["items"])


def patch(obj: Json, operations: list[Json]) -> None:
    print(kubectl("patch", ref(obj), "--type=json", f"--patch={json.dumps(operations)}"), end="")


def ref(obj: Json) -> str:
    return f"{obj['kind']}/{obj['metadata']['name']}"


def get_json(backend: str, path: str, **query: object) -> Json:
    url = f"{os.environ[f'{backend}_URL']}{path}?{urllib.parse.urlencode(query)}"
    with urllib.request.urlopen(url, timeout=30) as reply:
        return json.load(reply)


def alerts() -> list[Json]:
    if OFFLINE:
        return [alert | {"startsAt": alert.get("activeAt", "")} for alert in snapshot_alerts()]
    return list(get_json("ALERTMANAGER", "/api/v2/alerts"))


def promql(query: str) -> list[Json]:
    return list(get_json("PROMETHEUS", "/api/v1/query", query=query)["data"]["result"])


def answer(causes: dict[str, str], *, fixed: bool = False) -> None:
    """Writes agent_output.json. `causes` maps each root cause, as Kind/name, to the reasoning for it."""
    namespace = snapshot_namespace() if OFFLINE else kubectl("config", "view", "--minify", "-o=jsonpath={..namespace}")
    factors = [{"name": f"{namespace}/{name}", "reasoning": why, "evidence": why} for name, why in causes.items()]
    Path("agent_output.json").write_text(json.dumps({"contributing_factors": factors, "fixed": fixed}, indent=2))
