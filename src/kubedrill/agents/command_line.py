"""A command as the user typed it, made to work from another folder.

A slip of the pen is refused here, or it would be graded as a failure, episode after episode.
"""

import hashlib
import os
import re
import shlex
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from kubedrill.errors import InputError
from kubedrill.model.ending import AGENT_FILES

_WORD = re.compile(r"""(>\s*)?((?:[^\s'"\\;|&<>()]|\\.|'[^']*'|"(?:\\.|[^"\\])*")++)""")
_EXPANDS = re.compile(r"[=$`~*?]")
_ITS_OWN = ("task.md", "kubeconfig", "env", "snapshot", *AGENT_FILES)
_SOURCES = (".py", ".sh", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl")


@dataclass(frozen=True)
class CommandLine:
    command: str
    """With the paths that it was given made absolute."""
    sources: list[str]
    """The hashes of the scripts among them, so that an edited agent is another agent."""
    python_path: str | None
    """Where `python -m` would have found its module."""

    @classmethod
    def parse(cls, given: str, env: Mapping[str, str]) -> "CommandLine":
        sources: list[str] = []

        def anchored(word: re.Match[str]) -> str:
            path = _unquoted(word[2])
            if word[1] or not os.path.isfile(path) or Path(path).parts[0] in _ITS_OWN:  # noqa: PTH113 (never raises)
                return word[0]
            sources.extend(filter(None, [_hash_if_script(Path(path))]))
            return shlex.quote(str(Path(path).absolute()))

        checked = subprocess.run(["sh", "-nc", given], capture_output=True, text=True, timeout=30, check=False)
        if checked.returncode:
            raise InputError(f"the shell cannot read the command {given!r}: {checked.stderr.strip()}")
        command = _WORD.sub(anchored, given)
        _require_start(command.strip(), env)
        module = re.search(r"\s-m\s+(\w+)", given)
        is_local = module and (Path(module[1]).is_dir() or Path(f"{module[1]}.py").is_file())
        return cls(command, sources, str(Path.cwd()) if is_local else None)


def _unquoted(word: str) -> str:
    return "".join(shlex.split(word))


def _hash_if_script(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            # A #! line often names a path of this machine, and shards on two machines must agree.
            if not (file.readline(4096).startswith(b"#!")):
                if path.suffix not in _SOURCES:
                    return None
                file.seek(0)
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _require_start(command: str, env: Mapping[str, str]) -> None:
    """Of the program, and of the script that comes right after it."""
    first = _WORD.match(command)
    if not first or _EXPANDS.search(first[0]):
        return
    program = _unquoted(first[0])
    if "/" in program and Path(program).is_file():
        if not os.access(program, os.X_OK):
            raise InputError(f"{program} is not executable; run chmod +x on it, or name its interpreter first")
        with Path(program).open("rb") as file:
            if re.match(rb"#!.*\r\n|\xef\xbb\xbf#!", file.readline(4096)):
                raise InputError(f"the #! line of {program} has a Windows line end or a byte-order mark; remove it")
    lookup = ["sh", "-c", 'command -v "$1"', "sh", program]
    found = subprocess.run(lookup, capture_output=True, env={**os.environ, **env}, timeout=30, check=False)
    # Live, kubedrill's own is put on the path.
    if found.returncode and program != "kubectl":
        raise InputError(f"there is no program {program!r} on this machine")
    second = _WORD.match(command[first.end() :].lstrip())
    if second and not second[1] and not _EXPANDS.search(second[0]):
        script = _unquoted(second[0])
        if script.endswith(_SOURCES) and not os.path.isfile(script):  # noqa: PTH113 (never raises)
            raise InputError(f"there is no script {script!r}")
