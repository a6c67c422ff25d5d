import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from kubedrill import cluster as clusters


@pytest.fixture(scope="session")
def cluster():
    try:
        return clusters.up(print)
    except clusters.NoEngineError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"LIVE TESTS DID NOT RUN, because no cluster can be had here: {error}")


@pytest.fixture(scope="session")
def kubedrill(cluster):
    """Runs the installed command with --json, and returns what it printed. It must exit with 0."""

    def run(*arguments):
        command = [Path(sys.executable).with_name("kubedrill"), *arguments, "--json"]
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=880, check=False)
        assert done.returncode == 0, done.stdout
        return json.loads(done.stdout)

    return run


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "cluster" in item.fixturenames:
            item.add_marker(pytest.mark.live)
    # Quick failures first. Certification comes last, because it takes whatever time is left.
    items.sort(key=lambda item: ("cluster" in item.fixturenames, item.path.name == "test_live_sample.py"))
