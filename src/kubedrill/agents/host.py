"""host:COMMAND, a program on this machine. Nothing confines it."""

import hashlib
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from kubedrill.agents.outside import Page, Profile
from kubedrill.agents.programs import supervise
from kubedrill.agents.secrets import Secrets
from kubedrill.errors import InputError
from kubedrill.model.ending import AGENT_FILES, Ending

_WORD = re.compile(r"""(>\s*)?((?:[^\s'"\\;|&<>()]|\\.|'[^']*'|"(?:\\.|[^"\\])*")++)""")
_ITS_OWN = ("task.md", "kubeconfig", "env", "snapshot", *AGENT_FILES)
_SOURCES = (".py", ".sh", ".js", ".mjs", ".ts", ".rb")


@dataclass(frozen=True)
class HostAgent:
    given: str
    command: str
    """With the paths that it was given made absolute."""
    sources: list[str]
    """The hashes of the scripts among them, so that an edited agent is another agent."""
    env: Mapping[str, str] = field(repr=False)

    @classmethod
    def parse(cls, given: str, env: Mapping[str, str]) -> "HostAgent":
        sources: list[str] = []

        def anchored(word: re.Match[str]) -> str:
            path = "".join(shlex.split(word[2]))
            if word[1] or not os.path.isfile(path) or Path(path).parts[0] in _ITS_OWN:  # noqa: PTH113 (never raises)
                return word[0]
            if path.endswith(_SOURCES):
                sources.append(hashlib.sha256(Path(path).read_bytes()).hexdigest())
            return shlex.quote(str(Path(path).absolute()))

        checked = subprocess.run(["sh", "-nc", given], capture_output=True, text=True, timeout=30, check=False)
        if checked.returncode:
            raise InputError(f"the shell cannot read the command {given!r}: {checked.stderr.strip()}")
        command = _WORD.sub(anchored, given)
        _require_program(command, env)
        return cls(given, command, sources, env)

    def profile(self) -> Profile:
        return Profile(
            name=f"host:{self.given}",
            identity=[*self.sources, *sorted(self.env)],
            sandboxed=False,
            options={"agent_env": [*sorted(self.env)]},
            secrets=Secrets.of(self.env.values()),
        )

    def attend(self, page: Page) -> Ending:
        with ExitStack() as stack:
            made = tempfile.TemporaryDirectory(prefix="incident-", ignore_cleanup_errors=True)
            folder = Path(stack.enter_context(made))
            (folder / "task.md").write_text(page.task, "utf-8")
            for name, source in page.snapshot.items():
                (folder / "snapshot" / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, folder / "snapshot" / name)
            env = {name: value for name, value in os.environ.items() if name != "KUBEDRILL_SEED"} | dict(self.env)
            if page.access:
                env |= page.access.furnish(folder, stack.enter_context(page.access.forwarded()))
            ran = supervise(["sh", "-c", self.command], page.clock, env | {"PWD": str(folder)}, folder)
            return ran.ending(_left_in(folder))


def _require_program(command: str, env: Mapping[str, str]) -> None:
    """Or a slip of the pen would be graded as a failure, episode after episode."""
    first = _WORD.match(command.strip())
    if not first or re.search(r"[=$`~]", first[0]):
        return
    program = "".join(shlex.split(first[0]))
    lookup = ["sh", "-c", 'command -v "$1"', "sh", program]
    found = subprocess.run(lookup, capture_output=True, env={**os.environ, **env}, timeout=30, check=False)
    if "/" in program and Path(program).is_file() and not os.access(program, os.X_OK):
        raise InputError(f"{program} is not executable; run chmod +x on it, or name its interpreter first")
    # Live, kubedrill's own is put on the path.
    if found.returncode and program != "kubectl":
        raise InputError(f"there is no program {program!r} on this machine")


def _left_in(folder: Path) -> dict[str, str]:
    found = {}
    for name, max_bytes in AGENT_FILES.items():
        if (folder / name).is_file():
            with (folder / name).open("rb") as file:
                found[name] = file.read(max_bytes).decode(errors="replace")
    return found
