"""Faults in the testbed itself. `make test-durability` runs these. They are too slow for CI, and restart your node."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from benchmarks.inventory import Inventory
from kubedrill.cluster import capacity
from kubedrill.runner.live import client
from tests.durability.drill import Drill


@pytest.fixture(scope="module")
def new_drill(cluster, tmp_path_factory):
    """After each module, the cluster must hold what it held before."""
    testbed, inventory = client.Testbed.up(print), Inventory.of(cluster)
    before = inventory.items()
    with ExitStack() as commands:
        yield lambda name: Drill(testbed, inventory, tmp_path_factory.mktemp(name), commands)
    assert inventory.left_since(before) == set()


@pytest.fixture(scope="module")
def side_by_side(cluster, new_drill):
    """Gives each case a Drill, and plays as many at once as there are slots. Returns their futures by name."""
    with ThreadPoolExecutor(capacity.slots(cluster)) as threads:
        yield lambda cases: {name: threads.submit(case, new_drill(name)) for name, case in cases.items()}
