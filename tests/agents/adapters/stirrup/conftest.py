import importlib.util
import json
import subprocess
import sys
from pathlib import Path

import pytest

from kubedrill.assets import ROOT
from kubedrill.engine.home import Home
from kubedrill.images import conda
from tests.agents.adapters.stirrup.providers import KEY
from tests.command import uv


@pytest.fixture(scope="session")
def with_stirrup(tmp_path_factory):
    """The bin/ of an installation with the extra, on conda-forge's Python 3.12 if ours lacks it."""
    if importlib.util.find_spec("stirrup"):
        return Path(sys.executable).parent
    python, venv = conda.fetch(Home.current(), ["python=3.12"]) / "python", tmp_path_factory.mktemp("venv")
    uv("venv", f"--python={python}", venv)
    uv("pip", "install", f"--python={venv}", f"--constraint={ROOT / 'requirements.lock'}", "-e", ".[stirrup]")
    return venv / "bin"


@pytest.fixture(scope="session")
def harness_worker(with_stirrup):
    command = [with_stirrup / "python", "-P", Path(__file__).with_name("harness_worker.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as worker:
        yield worker
        worker.kill()


@pytest.fixture
def harness(harness_worker, serve):
    """Has the real Stirrup and SDKs "check" a provider's stand-in, or "converse" with it. Flags are keywords."""

    def harness(do, provider, model=None, env=None, **flags):
        flags = {"base_url": serve(provider).url + provider.base, "api": provider.api, **flags}
        job = {
            "do": do,
            "model": model or provider.model,
            "flags": flags,
            "env": {"OPENAI_API_KEY": KEY, **(env or {})},
        }
        harness_worker.stdin.write(json.dumps(job) + "\n")
        harness_worker.stdin.flush()
        return json.loads(harness_worker.stdout.readline())

    return harness
