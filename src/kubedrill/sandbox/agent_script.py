"""An agent's script in a workbench, live or offline, from its start to what it leaves."""

from dataclasses import dataclass
from importlib.resources import files

from kubedrill.kube.kubectl import DONE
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
from kubedrill.record.types import EndedBy
from kubedrill.sandbox.workbench import Workbench

_SCRIPT = "/tmp/.on-call.script"
# Agents fill /tmp and clear it out. The script cannot be here too, since Docker mounts this with noexec.
_CONTROL_DIR = "/dev/shm"
_CONTROL = f"{_CONTROL_DIR}/.on-call"
_POLL_S = 3


@dataclass(frozen=True)
class AgentScript:
    workbench: Workbench

    def clear_previous_agent(self) -> None:
        self.workbench.ensure(_source("forget-agent.sh"), *AGENT_FILES)

    def prepare_handover(self) -> list[str]:
        """Readies the workbench for a fresh start on the same incident, and lists the files that were left for it."""
        listed = self.workbench.ensure(_source("forget-agent.sh"), *REPORTS)
        return own_files(filter(None, listed.decode(errors="replace").split("\0")))

    def start(self, script: str) -> None:
        # Saved with Windows line ends, the #! line would name a program that does not exist.
        script = script.removeprefix("\ufeff").replace("\r\n", "\n")
        script = script if script.startswith("#!") else f"#!/bin/bash\n{script}"
        self.workbench.put(_SCRIPT, script.encode())
        arguments = (_SCRIPT, _CONTROL, str(MAX_LOG_BYTES))
        self.workbench.ensure(_source("start-agent.sh"), *arguments, stdin=_source("supervisor.py").encode())

    def has_exited(self) -> bool:
        """Waits a few seconds for that."""
        done = self.workbench.exec(f'exec flock --wait {_POLL_S} "$1" printf "$2"', _CONTROL_DIR, DONE, timeout_s=60)
        return done.stdout == DONE.encode()

    def exit_code(self) -> int | None:
        code = (self.workbench.get(f"{_CONTROL}.exit", max_bytes=4) or "").strip()
        return int(code) if code.isdecimal() else None

    def stop(self) -> None:
        """An agent that has used up the workbench's processes would keep its files from being read."""
        self.workbench.exec("kill -KILL -1", timeout_s=30)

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
        exit_code = self.exit_code() if ended_by == "exit" else None
        self.stop()
        log = self.workbench.get_ends(f"{_CONTROL}.log", max_bytes=MAX_LOG_BYTES)
        return Ending.left(self.files(), ended_by=ended_by, exit_code=exit_code, log=log_text(log) if log else None)


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text()
