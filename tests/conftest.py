import json
import os
import shutil
import signal
from contextlib import ExitStack

import pytest
from click.testing import CliRunner

from kubedrill import cluster as clusters
from kubedrill.assets import ROOT
from kubedrill.cli import main
from kubedrill.engine.host import NoEngineError
from kubedrill.sandbox.preparation import prepare_sandboxes
from tests.command import run_kubedrill
from tests.rotation import GROUPS, commit_number, groups_for
from tests.servers import scripted_server


def _unless_no_engine(start):
    try:
        return start(print)
    except NoEngineError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"LIVE TESTS DID NOT RUN, because no cluster can be had here: {error}")


@pytest.fixture(scope="session")
def cluster():
    return _unless_no_engine(clusters.up)


@pytest.fixture(scope="session")
def engine():
    return _unless_no_engine(prepare_sandboxes)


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
def itbench(captured, tmp_path):
    """The shipped task in ITBench's layout, where the key lies beside the evidence."""
    folder = shutil.copytree(captured / "snapshot", tmp_path / "sre/Scenario-7")
    shutil.copy(captured / "ground_truth.yaml", folder)
    return folder


@pytest.fixture
def right_answer(captured):
    (cause,) = json.loads((captured / "task.json").read_text())["causes"]
    return json.dumps({"contributing_factors": [{"name": cause}]})


@pytest.fixture
def record(tmp_path, captured):
    """The folder of the first episode."""
    return tmp_path / "out" / json.loads((captured / "task.json").read_text())["name"] / "1"


@pytest.fixture
def run(invoke, captured):
    """One offline episode."""

    def run(agent, *flags, exit_code=0):
        done = invoke("run", captured, f"--agent={agent}", "--out=out", "--repeats=1", "--retries=0", "--json", *flags)
        assert done.exit_code == exit_code, done.output
        (result,) = json.loads(done.stdout)
        return result

    return run


@pytest.fixture
def all_saved(tmp_path):
    return lambda: "".join(path.read_text() for path in (tmp_path / "out").rglob("*") if path.is_file())


@pytest.fixture
def serve():
    """Starts a server of the test's own on loopback."""
    with ExitStack() as stack:
        yield lambda answer: stack.enter_context(scripted_server(answer))


@pytest.fixture(scope="module")
def kubedrill(cluster):
    return run_kubedrill


def pytest_addoption(parser):
    parser.addoption(
        "--rotation",
        choices=["commit", "all", "none", *GROUPS],
        help="The group of slow live tests to play. The commit chooses it, unless you name files.",
    )


def pytest_configure():
    # A shell starts a background job with SIGINT ignored, and the programs that tests interrupt would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_report_header(config):
    return f"slow live tests in this run's rotation: {', '.join(_groups(config)) or 'none'}"


def _groups(config):
    named = config.args_source is pytest.Config.ArgsSource.ARGS
    return groups_for(config.getoption("rotation") or ("all" if named else "commit"), commit_number())


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    groups = _groups(config)
    others = [item for item in items if any(mark.args[0] not in groups for mark in item.iter_markers("rotation"))]
    config.hook.pytest_deselected(items=others)
    items[:] = [item for item in items if item not in others]
    for item in items:
        if {"cluster", "engine"} & set(item.fixturenames):
            item.add_marker(pytest.mark.live)
    # Quick failures first.
    items.sort(key=_turn)


def _turn(item):
    # The cluster comes before the engine alone, since it builds all the images side by side.
    marks = [bool(item.get_closest_marker(name)) for name in ("live", "rotation", "slow")]
    return *marks, "cluster" not in item.fixturenames
