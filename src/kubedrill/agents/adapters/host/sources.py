"""Finds the source files of a host agent, so that an edited agent counts as a different one.

It reads the files and runs none of them, so it misses a file whose name the agent computes at run time.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from kubedrill.errors import InputError
from kubedrill.record.ending import AGENT_FILES

CODE = (".py", ".sh", ".bash", ".zsh", ".js", ".mjs", ".cjs", ".ts", ".tsx", ".rb", ".pl", ".php", ".lua", ".ps1")
WORKING_FILES = ("task.md", "kubeconfig", "env", "snapshot", *AGENT_FILES)
"""The names of the files in an episode's working directory. In a command, they never mean a file of the user's."""

_PYTHON = re.compile(r"(\S*/)?python[0-9.]*")
_MODULE = re.compile(r"python[0-9.]*['\"]?(?:\s+-[a-zA-Z]+)*?\s+-[a-zA-Z]*m\s*(\w+)")
# Agents also write JSON and plain text beside themselves, which must not make them another agent.
_SETTINGS = re.compile(
    r".*\.(md|j2|jinja2?|ya?ml|toml|prompt)|.*(prompt|system|instruction|config|setting).*\.(txt|json)"
)
_PROMPT_FOLDERS = ("prompts", "templates")
_SYSTEM = ("/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/", "/usr/share/", "/etc/", "/proc/", "/sys/")
_MAX_READ_BYTES = 1024 * 1024


@dataclass(frozen=True)
class Sources:
    digests: dict[Path, str]
    """The digest of each file, in an order that is the same on every machine."""
    words: frozenset[str]
    """Every word in the agent's code, which includes the names of the variables that it reads."""

    @classmethod
    def find(cls, command: str, words: Sequence[str], named: Sequence[Path], env: Mapping[str, str]) -> "Sources":
        """Follows imports and mentions of files, starting from `named`, the agent's files among the `words`."""
        python = next(filter(_PYTHON.fullmatch, words), None)
        folders = [Path(word) for word in words if word.startswith("/") and os.path.isdir(word)]  # noqa: PTH112
        imported = list(_modules_in(command, python, env))
        paths = [*named, *imported, *(path for folder in folders for path in _mentioned(command, folder))]
        digests: dict[Path, str] = {}
        seen = set(re.findall(r"\w+", command))
        for path in paths:
            if path.resolve() in digests:
                continue
            digests[path.resolve()] = digest_of(path)
            if not is_script(path):
                continue
            text = _start_of(path).decode(errors="replace")
            seen.update(re.findall(r"\w+", text))
            interpreter = _PYTHON.search(text.partition("\n")[0][2:]) if text.startswith("#!") else None
            if path not in imported:
                is_python = interpreter or path.suffix == ".py"
                its_python = python or (interpreter[0] if interpreter else None)
                found = [*(_imports("script", str(path), its_python, env) if is_python else ())]
                found += _modules_in(text, its_python, env)
                imported += found
                paths += found
            paths += _mentioned(text, path.resolve().parent)
        return cls(digests, frozenset(seen))

    def edited(self) -> Path | None:
        """Returns a file of code that has changed since it was found."""
        code = (path for path in self.digests if path.suffix in CODE)
        return next((path for path in code if digest_of(path) != self.digests[path]), None)


def is_script(path: Path) -> bool:
    return path.suffix in CODE or _start_of(path).startswith(b"#!")


def digest_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            # A #! line often names a path of this machine, and shards on two machines must agree.
            if not file.readline(4096).startswith(b"#!"):
                file.seek(0)
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def is_system_file(path: Path) -> bool:
    return str(path).startswith(_SYSTEM)


def _start_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(_MAX_READ_BYTES)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _mentioned(text: str, folder: Path) -> Iterator[Path]:
    """Yields the code, prompts and settings that a script names, by an absolute path or by one from its folder."""
    for word in dict.fromkeys(re.findall(r"[\w./@-]+", text)):
        if word in _PROMPT_FOLDERS:
            yield from sorted(path for path in (folder / word).glob("**/[!.]*") if path.is_file())
        # JavaScript leaves the suffix out.
        suffixes = ("", *CODE, "/index.js", "/index.ts") if word.startswith(("./", "../")) else ("",)
        for name in (word + suffix for suffix in suffixes):
            if (name.endswith(CODE) or _SETTINGS.fullmatch(name[-200:])) and name not in WORKING_FILES:
                # In "$HERE/lib.sh", what stands before the slash is the folder.
                places = (folder / name, folder / name.partition("/")[2])
                found = (path for path in places if os.path.isfile(path) and os.access(path, os.R_OK))  # noqa: PTH113
                yield from (path for path in found if not is_system_file(path))


def modules_in(text: str) -> list[str]:
    """Returns the packages and modules that a command or a script runs with `python -m`."""
    return list(dict.fromkeys(_MODULE.findall(text)))


def _modules_in(text: str, python: str | None, env: Mapping[str, str]) -> Iterator[Path]:
    for module in modules_in(text):
        yield from _imports("module", module, python, env)


def _imports(kind: str, entry: str, python: str | None, env: Mapping[str, str]) -> list[Path]:
    lister = files(__package__).joinpath("imports.py").read_text()
    for interpreter in (python or "python3", sys.executable):
        # kubedrill's Python stands in for one that is missing or too old. The agent's log then shows what is wrong.
        with suppress(OSError, subprocess.SubprocessError):
            command = [interpreter, "-c", lister, kind, entry]
            done = subprocess.run(command, capture_output=True, env=env, cwd="/", timeout=120, check=True)
            return list(map(Path, json.loads(done.stdout.splitlines()[-1])))
    raise InputError(f"cannot find out what {entry} imports; see whether PYTHONPATH or PYTHONHOME breaks Python")
