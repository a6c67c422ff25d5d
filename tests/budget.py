"""CI has 25 minutes. The slowest live tests come last, and each starts only if it can end in time."""

import time

import psutil
import pytest

# The rest is for making .venv, for the linters and for removing the cluster.
BUDGET_S = 22.5 * 60


def has_time(seconds):
    return time.time() + seconds < psutil.Process().create_time() + BUDGET_S


def require_time(seconds, otherwise):
    if not has_time(seconds):
        pytest.skip(f"no time is left for it in this run. To run it now: {otherwise}")
