import shutil

import pytest
from click.testing import CliRunner

from kubedrill.assets import ROOT
from kubedrill.cli import main


@pytest.fixture
def captured(tmp_path):
    """The shipped task, in a folder whose name would give it away."""
    shutil.unpack_archive(ROOT / "scenarios/sample.tar.xz", tmp_path / "blocked-ingress")
    return tmp_path / "blocked-ingress"


@pytest.fixture
def itbench(captured, tmp_path):
    """The same in ITBench's layout, where the key lies beside the evidence."""
    folder = shutil.copytree(captured / "snapshot", tmp_path / "sre/Scenario-7")
    shutil.copy(captured / "ground_truth.yaml", folder)
    return folder


@pytest.fixture
def invoke(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)))
