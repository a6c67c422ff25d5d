"""Keeps a closed pipe or terminal from stopping a command, which would change its exit code and skip its clean-up."""

import errno
import io
import sys
from typing import Any, TextIO


class _TolerantFile(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            # The reader has gone, as after `| head`, or the terminal was closed.
            if error.errno not in (errno.EPIPE, errno.EIO):
                raise
            return len(data)


def tolerate_closed_output() -> None:
    """Drops output that nobody reads any longer, and escapes characters that the encoding lacks."""
    # A program that calls the commands may have put streams of its own there.
    if sys.stdout is sys.__stdout__ and sys.stdout:
        sys.stdout = _reopened(sys.stdout)
    if sys.stderr is sys.__stderr__ and sys.stderr:
        sys.stderr = _reopened(sys.stderr)


def _reopened(stream: TextIO) -> TextIO:
    buffer = io.BufferedWriter(_TolerantFile(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(buffer, stream.encoding, "backslashreplace", line_buffering=True)
