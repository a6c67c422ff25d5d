import itertools
from types import SimpleNamespace

import pytest

from kubedrill import waiting


@pytest.fixture
def wait(monkeypatch):
    """Waits on a clock that only its sleeps move, through one obstacle a second."""
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(waiting, "time", SimpleNamespace(monotonic=lambda: clock.now))

    def sleep(seconds):
        clock.now += seconds

    def wait(obstacles, **limits):
        left = iter(obstacles)
        waiting.wait_while(lambda: next(left, None), "it is ready", timeout_s=5, sleep=sleep, **limits)
        return clock.now

    return wait


def test_progress_outlasts_the_timeout(wait):
    assert wait("aaaabbbbccccdddd", most_s=60) == 16


@pytest.mark.parametrize(
    ("obstacles", "limits", "message"),
    [
        ("aaaabbbbcccc", {}, "after 5 s of waiting until it is ready: b"),
        ("aabbbbbbbbbb", {"most_s": 60}, "after 7 s"),
        (itertools.cycle("ab"), {"most_s": 60}, "after 6 s"),
        (map(str, itertools.count()), {"most_s": 60}, "after 60 s"),
    ],
    ids=["fixed", "stuck", "flapping", "endless"],
)
def test_a_wait_ends(wait, obstacles, limits, message):
    with pytest.raises(waiting.DeadlineError, match=message):
        wait(obstacles, **limits)
