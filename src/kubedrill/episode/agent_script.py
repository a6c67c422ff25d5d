"""An agent's script in a workbench, live or offline, from its start to what it leaves."""

from dataclasses import dataclass
from importlib.resources import files

from kubedrill.episode.workbench import Workbench
from kubedrill.kube.kubectl import DONE
from kubedrill.model.ending import AGENT_FILES, MAX_LOG_BYTES, REPORTS, Ending, own_files
from kubedrill.model.record import EndedBy
from kubedrill.scoring.answer import MAX_ANSWER_BYTES

_CONTROL = "/tmp/.on-call"
_POLL_S = 3


@dataclass(frozen=True)
class AgentScript:
    workbench: Workbench

    def forget_the_last(self) -> None:
        self.workbench.ensure('rm -f "$1".* "${@:2}"', _CONTROL, *AGENT_FILES)

    def make_way(self) -> list[str]:
        """For a fresh start on the same incident. Returns the files that the agent has left for it."""
        command = 'rm -rf -- "$1".* "${@:2}"; find . -mindepth 1 -maxdepth 1 -printf "%P\\0" | head -c 100000'
        listed = self.workbench.ensure(command, _CONTROL, *REPORTS)
        return own_files(filter(None, listed.decode(errors="replace").split("\0")))

    def start(self, script: str) -> None:
        # Saved with Windows line ends, the #! line would name a program that does not exist.
        script = script.removeprefix("\ufeff").replace("\r\n", "\n")
        script = script if script.startswith("#!") else f"#!/bin/bash\n{script}"
        self.workbench.put(f"{_CONTROL}.script", script.encode())
        self.workbench.ensure(files(__package__).joinpath("start-agent.sh").read_text(), _CONTROL)

    def has_exited(self) -> bool:
        """Waits a few seconds for that."""
        done = self.workbench.exec(f'exec flock --wait {_POLL_S} "$1.lock" printf "$2"', _CONTROL, DONE, timeout_s=60)
        return done.stdout == DONE.encode()

    def exit_code(self) -> int | None:
        code = (self.workbench.get(f"{_CONTROL}.exit", max_bytes=4) or "").strip()
        return int(code) if code.isdecimal() else None

    def stop(self) -> None:
        """An agent that has used up the workbench's processes would keep its files from being read."""
        self.workbench.exec("kill -KILL -1", timeout_s=30)

    def answer(self) -> str | None:
        return self.workbench.get("agent_output.json", max_bytes=MAX_ANSWER_BYTES + 1)

    def end(self, ended_by: EndedBy) -> Ending:
        exit_code = self.exit_code() if ended_by == "exit" else None
        self.stop()
        log = self.workbench.get(f"{_CONTROL}.log", max_bytes=MAX_LOG_BYTES)
        return Ending.left(self.workbench.get_all(AGENT_FILES), ended_by=ended_by, exit_code=exit_code, log=log)
