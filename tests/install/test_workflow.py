import subprocess

from kubedrill.assets import ROOT
from kubedrill.engine.home import Home
from kubedrill.images import conda


def test_actionlint_accepts_the_workflow():
    actionlint = conda.fetch(Home.current(), ["actionlint"]) / "actionlint"
    done = subprocess.run(
        [actionlint, ROOT / ".github/workflows/test.yaml"], capture_output=True, text=True, timeout=60
    )
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
