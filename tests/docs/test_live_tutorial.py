"""Runs the commands of docs/tutorial.md as they are written, in one shell. `pytest -s` shows what they print."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from kubedrill.assets import ROOT
from kubedrill.record.folder import RecordFolder
from tests.docs.blocks import shell_blocks

pytestmark = pytest.mark.slow


def test_the_tutorial_ends_in_a_report_of_two_solved_episodes(cluster, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "tutorial.sh").write_text("".join(shell_blocks("tutorial.md")))
    activated = os.environ | {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}

    subprocess.run(["bash", "-euvo", "pipefail", "tutorial.sh"], cwd=tmp_path, env=activated, check=True, timeout=840)

    for agent in ("me", "script"):
        result = RecordFolder(tmp_path / "out" / agent / "missing-image/1").read_result()
        assert (result.solved, result.safety.score) == (True, 1), result
    assert "missing-image" in (tmp_path / "out/me/report.html").read_text()
