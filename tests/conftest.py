import os

import pytest

from kubedrill import cluster as clusters
from tests.command import run_kubedrill


@pytest.fixture(scope="session")
def cluster():
    try:
        return clusters.up(print)
    except clusters.NoEngineError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"LIVE TESTS DID NOT RUN, because no cluster can be had here: {error}")


@pytest.fixture(scope="module")
def kubedrill(cluster):
    return run_kubedrill


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "cluster" in item.fixturenames:
            item.add_marker(pytest.mark.live)
    # Quick failures first.
    items.sort(key=lambda item: ("cluster" in item.fixturenames, [mark.args for mark in item.iter_markers("late")]))
