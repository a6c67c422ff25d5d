import os
import shutil
from contextlib import ExitStack

import pytest
from click.testing import CliRunner

from kubedrill import cluster as clusters
from kubedrill.assets import ROOT
from kubedrill.cli import main
from tests.command import run_kubedrill
from tests.servers import scripted_server


def _unless_no_engine(start):
    try:
        return start(print)
    except clusters.NoEngineError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"LIVE TESTS DID NOT RUN, because no cluster can be had here: {error}")


@pytest.fixture(scope="session")
def cluster():
    return _unless_no_engine(clusters.up)


@pytest.fixture(scope="session")
def engine():
    return _unless_no_engine(clusters.sandboxes)


@pytest.fixture
def invoke(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture
def captured(tmp_path):
    """The shipped task, in a folder whose name would give it away."""
    shutil.unpack_archive(ROOT / "scenarios/sample.tar.xz", tmp_path / "blocked-ingress")
    return tmp_path / "blocked-ingress"


@pytest.fixture
def serve():
    """Starts a server of the test's own on loopback."""
    with ExitStack() as stack:
        yield lambda answer: stack.enter_context(scripted_server(answer))


@pytest.fixture(scope="module")
def kubedrill(cluster):
    return run_kubedrill


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"cluster", "engine"} & set(item.fixturenames):
            item.add_marker(pytest.mark.live)
    # Quick failures first.
    items.sort(key=_turn)


def _turn(item):
    # The cluster comes before the engine alone, since it builds all the images side by side.
    late = [mark.args for mark in item.iter_markers("late")]
    return bool(item.get_closest_marker("live")), late, "cluster" not in item.fixturenames
