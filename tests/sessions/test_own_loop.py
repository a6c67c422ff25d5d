import threading

import pytest

from kubedrill.agents.protocol import Page
from kubedrill.agents.support.clock import Clock
from kubedrill.sandbox.workbench import Workbench
from kubedrill.sessions.own_loop import OwnLoop


@pytest.mark.parametrize(
    ("max_bytes", "note"), [(20_000, "[30000 bytes were cut"), (10**6, "[30000 characters were cut")]
)
def test_the_transcript_says_how_much_of_a_long_output_it_lacks(tmp_path, max_bytes, note):
    loop = OwnLoop(None, Page("a task", Clock(60, threading.Event()), None), Workbench(["env"]), tmp_path)
    loop.shell("head -c 50000 /dev/zero | tr '\\0' x", 30, max_bytes)
    assert note in str(loop.transcript)
