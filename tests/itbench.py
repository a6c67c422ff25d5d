"""ITBench's own files are no part of this project. Tests that read them skip without them."""

import os
from pathlib import Path

import pytest


def itbench_files():
    """A folder with ground_truth.schema.json, and real keys as keys/scenario_N.yaml."""
    if not (folder := os.environ.get("ITBENCH_FILES")):
        pytest.skip("set ITBENCH_FILES to try ITBench's own keys and schema; see CONTRIBUTING.md")
    return Path(folder)
