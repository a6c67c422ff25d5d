import threading

import pytest

from kubedrill.errors import InterruptedRunError
from kubedrill.runner.turns import Turns


def test_one_more_than_there_are_turns_waits_until_the_run_is_stopped():
    turns, stop = Turns(2), threading.Event()
    with turns.taken(stop), turns.taken(stop):
        threading.Timer(0.1, stop.set).start()
        with pytest.raises(InterruptedRunError), turns.taken(stop):
            pytest.fail("three agents were at work")


@pytest.mark.timeout(30)
def test_a_play_that_fails_gives_its_turn_back():
    turns, stop, played = Turns(1), threading.Event(), []
    for play in ("first", "second"):
        with pytest.raises(OSError, match=play), turns.taken(stop):
            played.append(play)
            raise OSError(play)
    assert played == ["first", "second"]
