"""`make test-setups` runs these. They are too slow for CI, and remove your cluster."""

import pytest

from kubedrill import cluster as clusters
from kubedrill.engine import selection
from kubedrill.engine.home import Home


@pytest.fixture(scope="module")
def lender():
    """The home whose private engine is lent."""
    home = Home.current()
    clusters.down(print)
    if selection.find(home):
        pytest.skip("a Docker engine answers, so `make test` takes this path with the real images")
    home.scratch.mkdir(parents=True, exist_ok=True)
    yield home, selection.start(home, print)
    clusters.down(print)
