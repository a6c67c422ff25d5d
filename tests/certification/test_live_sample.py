"""Certifies the Faults that have changed, then the others in rotation, for as long as CI's time allows."""

import shutil
import subprocess
import time
from datetime import UTC, datetime

import psutil
import pytest

from kubedrill.assets import ROOT
from kubedrill.suite.catalogue import find_faults, shipped_faults

# Of CI's 25 minutes, the rest is for making .venv, for the linters and for removing the cluster.
BUDGET_S = 22.5 * 60
ONE_FAULT_S = 8 * 60
DAY_S = 86400


def git(*arguments):
    return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, text=True, timeout=60, check=False).stdout


def queue():
    """A Fault counts as changed if it is uncommitted, or was committed within a day before the last commit."""
    since = int(git("log", "-1", "--format=%ct") or 0) - DAY_S
    changes = git("log", f"--since=@{since}", "--name-only", "--format=", "faults")
    changes += git("status", "--porcelain", "--untracked-files=all", "faults")
    files = sorted(file for _, file in shipped_faults().values())
    turn = datetime.now(UTC).toordinal() % len(files)
    return sorted(files[turn:] + files[:turn], key=lambda file: file.relative_to(ROOT).as_posix() not in changes)


@pytest.mark.parametrize("file", queue(), ids=lambda file: file.stem)
def test_certification(kubedrill, file, tmp_path):
    if time.time() + ONE_FAULT_S > psutil.Process().create_time() + BUDGET_S:
        pytest.skip(f"no time is left for it in this run; to prove it now: kubedrill certify {file.stem}")
    # A copy, so that the committed certificate is neither read nor replaced.
    copy = shutil.copy(file, tmp_path)
    (outcome,) = kubedrill("certify", copy, f"--out={tmp_path / 'out'}")
    assert {check["verdict"] for check in outcome["checks"].values()} == {"pass"}
    assert (tmp_path / f"{find_faults([copy])[0][0].name}.certificate").exists()
