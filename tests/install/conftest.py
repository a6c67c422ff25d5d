import os
import subprocess
import sys
from pathlib import Path

import pytest

from kubedrill.assets import ROOT
from tests.command import uv


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """Runs a program of a new environment, which has the wheel and none of the developers' tools."""
    folder = tmp_path_factory.mktemp("installed")
    # By way of the source distribution, so that what it lacks shows too.
    uv("build", ROOT, f"--out-dir={folder}", f"--python={sys.executable}")
    uv("venv", folder / "venv", f"--python={sys.executable}")
    (wheel,) = folder.glob("*.whl")
    uv("pip", "install", wheel, f"--python={folder / 'venv'}", f"--constraint={ROOT / 'requirements.lock'}")

    def run(program, *arguments, **variables):
        command = [Path(folder, "venv/bin", program), *arguments]
        environment = os.environ | variables
        return subprocess.check_output(command, cwd=folder, env=environment, text=True, timeout=880)

    return run
