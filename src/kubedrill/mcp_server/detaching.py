"""Runs a stdio server outside its client's process tree.

Clients kill their server a few seconds after they leave, and grading a live episode takes a minute. So the process that
the client started only copies bytes. However it ends, the real server sees its input close and has time to finish.
"""

import shutil
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

# The shell exits at once, so the server is no child of ours. A background job would get /dev/null as its input.
_IN_THE_BACKGROUND = 'exec 3<&0; "$@" <&3 3<&- &'


def relay_to_detached(command: Sequence[str]) -> None:
    """Connects this process's standard input and output to the command, until that command ends."""
    with subprocess.Popen(
        ["sh", "-c", _IN_THE_BACKGROUND, "sh", *command],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
        start_new_session=True,
    ) as server:
        assert server.stdin and server.stdout
        threading.Thread(target=_copy, args=(_unbuffered(0, "rb"), server.stdin), daemon=True).start()
        _copy(server.stdout, _unbuffered(1, "wb"))


def _unbuffered(descriptor: int, mode: str) -> IO[bytes]:
    return open(descriptor, mode, buffering=0, closefd=False)


def _copy(source: IO[bytes], sink: IO[bytes]) -> None:
    with suppress(BrokenPipeError), sink:
        shutil.copyfileobj(source, sink)
