"""Runs an agent's script in a live or offline workbench, and collects its output and the files that it leaves."""

from dataclasses import dataclass
from importlib.resources import files

from kubedrill.kube.kubectl import DONE
from kubedrill.model.episode import EndedBy
from kubedrill.record.ending import (
    AGENT_FILES,
    ANSWER_FILE,
    MAX_LOG_BYTES,
    REPORTS,
    TRANSCRIPT_FILE,
    Ending,
    log_text,
    own_files,
    transcript_text,
)
from kubedrill.sandbox.workbench import OWN_COMMAND_S, Workbench

_SCRIPT = "/tmp/.on-call.script"
# The control files are not in /tmp, which agents fill and clear out. The script cannot join them, since Docker mounts
# /dev/shm with noexec.
_CONTROL_DIR = "/dev/shm"
_CONTROL = f"{_CONTROL_DIR}/.on-call"


@dataclass(frozen=True)
class AgentScript:
    workbench: Workbench

    def clear_previous_agent(self) -> None:
        """Deletes the previous agent's temporary files, home and AGENT_FILES from the workbench."""
        self.workbench.ensure(_source("forget-agent.sh"), *AGENT_FILES)

    def prepare_handover(self) -> list[str]:
        """Clears the workbench for a fresh agent on the same incident, and lists the files that were left for it."""
        listed = self.workbench.ensure(_source("forget-agent.sh"), *REPORTS)
        return own_files(filter(None, listed.decode(errors="replace").split("\0")))

    def start(self, script: str) -> None:
        # Saved with Windows line ends, the #! line would name a program that does not exist.
        script = script.removeprefix("\ufeff").replace("\r\n", "\n")
        script = script if script.startswith("#!") else f"#!/bin/bash\n{script}"
        self.workbench.put(_SCRIPT, script.encode())
        arguments = (_SCRIPT, _CONTROL, str(MAX_LOG_BYTES))
        self.workbench.ensure(_source("start-agent.sh"), *arguments, stdin=_source("supervisor.py").encode())

    def has_exited(self, within_s: float = 3) -> bool:
        """Returns whether the script has exited, after waiting this long for it to do so."""
        command = f'exec flock --wait {within_s:.1f} "$1" printf "$2"'
        return self.workbench.exec(command, _CONTROL_DIR, DONE, timeout_s=OWN_COMMAND_S).stdout == DONE.encode()

    def exit_code(self) -> int | None:
        code = (self.workbench.get(f"{_CONTROL}.exit", max_bytes=4) or "").strip()
        return int(code) if code.isdecimal() else None

    def stop(self) -> None:
        """Kills all of the agent's processes. If they had reached the PID limit, its files could not be read."""
        self.workbench.exec("kill -KILL -1", timeout_s=OWN_COMMAND_S)

    def answer(self) -> str | None:
        return self.workbench.get(ANSWER_FILE, max_bytes=AGENT_FILES[ANSWER_FILE])

    def files(self) -> dict[str, str]:
        """Returns the text of each of AGENT_FILES that is in the working directory."""
        there = self.workbench.existing(AGENT_FILES)
        return {name: self._read(name) or "" for name in AGENT_FILES if name in there}

    def _read(self, name: str) -> str | None:
        if name != TRANSCRIPT_FILE:
            return self.workbench.get(name, max_bytes=AGENT_FILES[name])
        ends = self.workbench.get_ends(name, max_bytes=AGENT_FILES[name])
        return transcript_text(ends) if ends else None

    def end(self, ended_by: EndedBy) -> Ending:
        """Stops the script, and returns its exit code, its log and its files."""
        exit_code = self.exit_code() if ended_by == "exit" else None
        self.stop()
        log = self.workbench.get_ends(f"{_CONTROL}.log", max_bytes=MAX_LOG_BYTES)
        return Ending.left(self.files(), ended_by=ended_by, exit_code=exit_code, log=log_text(log) if log else None)


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text()
