"""Locates the files that ship with kubedrill: Faults, manifests, image definitions and their sources."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel holds the files in this folder. A checkout and the testbed's image hold them beside src/.
SHIPPED = PACKAGE / "shipped"
ROOT = SHIPPED if SHIPPED.is_dir() else PACKAGE.parents[1]
SHOP = ROOT / "apps/shop"
SHOP_SOURCE = SHOP / "source"
"""The folder that holds the Python package `shop`. A Fault's releases give their paths from here."""
BUSINESS = SHOP / "business"
OVERLAY = ROOT / "apps/overlay"
FAULT_SCHEMA = ROOT / "manifests/fault.schema.json"
