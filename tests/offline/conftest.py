import shutil

import pytest


@pytest.fixture
def itbench(captured, tmp_path):
    """The shipped task in ITBench's layout, where the key lies beside the evidence."""
    folder = shutil.copytree(captured / "snapshot", tmp_path / "sre/Scenario-7")
    shutil.copy(captured / "ground_truth.yaml", folder)
    return folder
