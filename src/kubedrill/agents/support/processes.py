"""Runs an agent as a process on this machine: the user's command, or the Docker client of the agent's container."""

import contextlib
import os
import signal
import subprocess
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from kubedrill.agents.support.clock import Clock
from kubedrill.files.truncation import HeadAndTail
from kubedrill.model.episode import EndedBy
from kubedrill.record.ending import MAX_LOG_BYTES, Ending, log_text

# This wrapper kills the program's process group when its standard input closes, as it does however kubedrill exits.
_WATCHED = 'exec 3<&0 </dev/null; { read -r _ <&3; kill -KILL 0; } >/dev/null 2>&1 & exec "$@" 3<&-'


@dataclass(frozen=True)
class ProcessExit:
    exit_code: int | None
    """The process's exit code, or None if it was killed at the time limit."""
    log: str

    def ending(self, files: Mapping[str, str]) -> Ending:
        ended_by: EndedBy = "time limit" if self.exit_code is None else "exit"
        return Ending.left(files, ended_by=ended_by, exit_code=self.exit_code, log=self.log)


def supervise(command: Sequence[str], clock: Clock, env: Mapping[str, str], cwd: Path | None = None) -> ProcessExit:
    """Runs the command until it exits or the clock runs out, and then kills its whole process group."""
    output = HeadAndTail(MAX_LOG_BYTES)
    process = subprocess.Popen(
        ["sh", "-c", _WATCHED, "sh", *command],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        bufsize=0,
        env=env,
        cwd=cwd,
        start_new_session=True,
    )
    clock.start()

    def drain() -> None:
        assert process.stdout
        with process.stdout:
            while piece := process.stdout.read(65536):
                output.add(piece)

    reader = threading.Thread(target=drain, daemon=True)
    reader.start()
    try:
        in_time = clock.runs_until(lambda: process.poll() is not None)
    finally:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        assert process.stdin
        process.stdin.close()
        process.wait(30)
    # A child that has left the group may hold the pipe for ever.
    reader.join(2)
    return ProcessExit(process.returncode if in_time else None, log_text(output))
