"""Where the files that ship with kubedrill are: faults, manifests, image definitions and their sources."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel holds them here. A checkout and the testbed's image hold them beside src/.
SHIPPED = PACKAGE / "shipped"
ROOT = SHIPPED if SHIPPED.is_dir() else PACKAGE.parents[1]
FAULT_SCHEMA = ROOT / "manifests/fault.schema.json"
