"""Runs one of a model's commands in the workbench, with limits on its time and its output."""

import uuid
from dataclasses import dataclass
from importlib.resources import files

from kubedrill.errors import InputError
from kubedrill.kube.kubectl import DONE
from kubedrill.sandbox.agent_script import AgentScript
from kubedrill.sandbox.workbench import Workbench

DEFAULT_TIMEOUT_S = 120
MAX_TIMEOUT_S = 600
MAX_OUTPUT_BYTES = 20_000
# Linux takes 128 KiB in one argument.
MAX_COMMAND_BYTES = 100_000

_TIMED_OUT = (124, 137)
_AWAIT_RESULT = 'while kill -0 "$(cat "$1.pid")"; do sleep 0.5; done; cat "$1"'


@dataclass(frozen=True)
class Output:
    """The result of one shell command."""

    text: str
    """Standard output and standard error together. The middle of a long output is replaced by a note."""
    exit_code: int | None
    """The command's exit code, or None if the shell itself was killed."""
    timed_out: bool = False

    def __str__(self) -> str:
        if self.timed_out:
            note = "[stopped at its time limit; give a longer timeout_s, or run it in the background]"
        elif self.exit_code is None:
            note = "[the shell ended without a result; the command may or may not have run]"
        else:
            note = f"[exit code {self.exit_code}]" if self.exit_code or not self.text else ""
        return "\n".join(filter(None, [self.text.rstrip("\n"), note]))


def run(workbench: Workbench, command: str, timeout_s: float, max_bytes: int = MAX_OUTPUT_BYTES) -> Output:
    data = command.encode(errors="replace")
    if len(data) > MAX_COMMAND_BYTES:
        raise InputError(f"the command is longer than {MAX_COMMAND_BYTES} bytes; write a long file in parts")
    script = files(__package__).joinpath("run-command.sh").read_text()
    result = f"/dev/shm/.result-{uuid.uuid4().hex}"
    arguments = (f"{max(timeout_s, 0.1):.1f}", str(max_bytes // 2), DONE, result)
    printed = workbench.exec(script, *arguments, stdin=data, timeout_s=timeout_s + 60).stdout
    if not printed.endswith(DONE.encode()):
        # On an overloaded node the stream can break while the command goes on.
        printed = workbench.exec(_AWAIT_RESULT, result, timeout_s=timeout_s + 60).stdout
    text, _, ending = printed.decode(errors="replace").rpartition("\n")
    if not ending.endswith(DONE):
        # The agent may have killed the shell or used up the process limit. Stopping its processes mends either.
        AgentScript(workbench).stop()
        workbench.ensure("true")
        return Output("", None)
    exit_code, seconds = map(int, ending.split()[:2])
    return Output(text, exit_code, timed_out=exit_code in _TIMED_OUT and seconds >= int(timeout_s))


def cut(text: str) -> str:
    """Replaces the middle of a long text by a note, as is done to a command's output."""
    half = MAX_OUTPUT_BYTES // 2
    if len(text) <= 2 * half:
        return text
    return f"{text[:half]}\n[{len(text) - 2 * half} characters were cut here; ask for less]\n{text[-half:]}"
