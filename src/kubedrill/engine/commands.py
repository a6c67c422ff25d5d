"""Runs a program on the host with a deadline, and quotes the end of its output if it fails."""

import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

from kubedrill.errors import KubedrillError

_QUOTED_LINES = 20
_GRACE_S = 20


class CommandError(KubedrillError):
    pass


class CommandTimeoutError(CommandError):
    pass


def run(
    command: Sequence[str | Path],
    *,
    timeout_s: float,
    stdin: str | IO[bytes] = "",
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
) -> str:
    brief = " ".join([Path(command[0]).name, *map(str, command[1:4])])
    pipe = subprocess.PIPE
    source, text = (pipe, stdin) if isinstance(stdin, str) else (stdin, None)
    try:
        process = subprocess.Popen(
            command, stdin=source, stdout=pipe, stderr=pipe, env=env, cwd=cwd, text=True, errors="replace"
        )
    except OSError as error:
        raise CommandError(f"cannot run {command[0]}: {error.strerror}") from None
    with process:
        try:
            output, stderr = process.communicate(text, timeout_s)
        except subprocess.TimeoutExpired:
            _terminate(process)
            raise CommandTimeoutError(f"`{brief}` took more than {timeout_s:.0f} s") from None
        except KeyboardInterrupt:
            # A SIGTERM reaches only this process. The program would work on, after the home's lock was released.
            _terminate(process)
            raise
    if process.returncode:
        lines = [*output.splitlines()[-_QUOTED_LINES:], *stderr.splitlines()[-_QUOTED_LINES:]]
        raise CommandError("\n  ".join([f"`{brief}` failed with exit code {process.returncode}:", *lines]))
    return output


def _terminate(process: subprocess.Popen[str]) -> None:
    # SIGTERM comes first, because mmdebstrap has mounts to undo.
    process.terminate()
    try:
        process.wait(_GRACE_S)
    except subprocess.TimeoutExpired:
        process.kill()
