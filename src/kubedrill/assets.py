"""Where the files that ship with kubedrill are: faults, manifests, image definitions and their sources."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE.parents[1]
