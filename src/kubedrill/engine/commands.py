"""Running another program, with a deadline and an error that quotes it."""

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
            output, complaints = process.communicate(text, timeout_s)
        except subprocess.TimeoutExpired:
            _end(process)
            raise CommandTimeoutError(f"`{brief}` took more than {timeout_s:.0f} s") from None
    if process.returncode:
        lines = [*output.splitlines()[-_QUOTED_LINES:], *complaints.splitlines()[-_QUOTED_LINES:]]
        raise CommandError("\n  ".join([f"`{brief}` failed with exit code {process.returncode}:", *lines]))
    return output


def _end(process: subprocess.Popen[str]) -> None:
    # Politely first: mmdebstrap has mounts to undo.
    process.terminate()
    try:
        process.wait(_GRACE_S)
    except subprocess.TimeoutExpired:
        process.kill()
