"""Reads plan.json, and migrates a Plan that was stored before Plans held their App."""

from pathlib import Path

from kubedrill.apps.shop.description import describe
from kubedrill.files.json_files import read_model
from kubedrill.model.app import App
from kubedrill.model.plan import Plan


class _StoredPlan(Plan):
    app: App | None = None  # type: ignore[assignment]


def read_stored_plan(path: Path) -> Plan:
    """Returns the Plan in a file. One without an App is of the shop, and gets that App without its manifests."""
    stored = read_model(path, _StoredPlan)
    return Plan(**dict(stored) | {"app": stored.app or describe(stored.scenario)})
