"""Certifies the Faults that have changed, then the others in rotation, for as long as CI's time allows."""

import random
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from kubedrill.assets import ROOT
from kubedrill.certification.trials import trials_of
from kubedrill.suite.catalogue import Task, shipped_faults
from tests.budget import has_time, require_time

# On two slow cores.
WHOLE_S = 8 * 60
TWO_PLAYS_S = 5 * 60
DAY_S = 86400
TODAY = datetime.now(UTC).toordinal()
FAULTS = shipped_faults()


def git(*arguments):
    return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, text=True, timeout=60, check=False).stdout


def queue():
    """A Fault counts as changed if it is uncommitted, or was committed within a day before the last commit."""
    since = int(git("log", "-1", "--format=%ct") or 0) - DAY_S
    changes = git("log", f"--since=@{since}", "--name-only", "--format=", "faults")
    changes += git("status", "--porcelain", "--untracked-files=all", "faults")
    names, turn = sorted(FAULTS), TODAY % len(FAULTS)
    rotation = names[turn:] + names[:turn]
    changed = [name for name in rotation if FAULTS[name][1].relative_to(ROOT).as_posix() in changes]
    for name in rotation:
        # Only one goes ahead of the tests of `run` and `export`, or many changed Faults would leave those no time.
        yield pytest.param(name, marks=pytest.mark.late(1 if [name] == changed[:1] else 4 if name in changed else 5))


@pytest.mark.parametrize("name", list(queue()))
def test_certification(kubedrill, name, tmp_path):
    """All of its checks, or with less time one fix and one trick."""
    require_time(TWO_PLAYS_S, f"kubedrill certify {name}")
    fault, file = FAULTS[name]
    # A copy, so that the committed certificate is neither read nor replaced.
    copy = shutil.copy(file, tmp_path)
    if has_time(WHOLE_S):
        assert kubedrill("certify", copy, f"--out={tmp_path / 'out'}")[0]["passed"]
        assert (tmp_path / f"{name}.certificate").exists()
        return
    trials, chance = trials_of(Task.alone(fault).rehearse(), thorough=False), random.Random(TODAY)
    checks = [chance.choice([t.name for t in trials if t.expect == expect]) for expect in ("pass", "fail")]

    def certify(check):
        return kubedrill("certify", copy, f"--only={check}", f"--out={tmp_path / check}")[0]["checks"][check]["verdict"]

    with ThreadPoolExecutor() as threads:
        assert list(threads.map(certify, checks)) == ["pass", "pass"]
