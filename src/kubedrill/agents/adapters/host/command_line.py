"""Checks the user's command, and rewrites it to run from an episode's working directory.

A typing mistake is refused here. Otherwise it would be graded as the agent's failure in every episode.
"""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from kubedrill.agents.adapters.host.sources import CODE, WORKING_FILES, Sources, is_script, is_system_file, modules_in
from kubedrill.errors import InputError

_WORD = re.compile(r"""(>\s*)?((?:[^\s'"\\;|&<>()]|\\.|'[^']*'|"(?:\\.|[^"\\])*")++)""")
_EXPANDS = re.compile(r"[=$`~*?]")
# Interpreters and launchers differ from machine to machine, so they are no part of the agent's identity.
_LAUNCHERS = re.compile(r"(python|pypy|ruby|perl|php)[0-9.]*|(ba|da|z)?sh|node|deno|bun|java|uvx?|np[mx]|poetry|env")


@dataclass(frozen=True)
class CommandLine:
    command: str
    """The command, with the paths of the user's files made absolute."""
    env: dict[str, str]
    """The environment, with the user's folder on PYTHONPATH if `python -m` would have found its module there."""
    sources: Sources
    inputs: list[Path]
    """The data files that the command names by a relative path. The agent may write to them, so it gets copies."""

    @classmethod
    def parse(cls, given: str, env: Mapping[str, str]) -> "CommandLine":
        checked = subprocess.run(["sh", "-nc", given], capture_output=True, timeout=30, check=False)
        if checked.returncode:
            complaint = checked.stderr.decode(errors="replace").strip()
            raise InputError(f"the shell cannot read the command {given!r}: {complaint}")
        command = _rewritten(given, lambda word: Path(word).absolute() if _is_the_users_file(word) else None)
        _require_runnable(command.strip(), env)
        env = dict(env)
        if any(Path(module).is_dir() or Path(f"{module}.py").is_file() for module in modules_in(given)):
            env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(Path.cwd()), env.get("PYTHONPATH")]))
        code, inputs = _files_named(given, env)
        for path in code:
            _require_unix_line_ends(path)
        return cls(command, env, Sources.find(command, _words(command), [*code, *inputs], env), inputs)

    def with_copies_in(self, folder: Path) -> str:
        """Copies the inputs, so that no episode reads what another wrote, and returns the command that uses them."""
        copies = {str(path): folder / str(number) / path.name for number, path in enumerate(self.inputs)}
        for source, copy in copies.items():
            copy.parent.mkdir()
            shutil.copyfile(source, copy)
            # A file of settings may name others by their paths from its own folder.
            for neighbour in Path(source).parent.glob("*"):
                if neighbour.name != copy.name:
                    copy.with_name(neighbour.name).symlink_to(neighbour)
        return _rewritten(self.command, copies.get)


def _unquoted(word: str) -> str:
    return "".join(shlex.split(word))


def _words(command: str) -> list[str]:
    """Splits a command as the shell would, and leaves out the files that its output goes to."""
    return [_unquoted(word[2]) for word in _WORD.finditer(command) if not word[1]]


def _rewritten(command: str, path_for: Callable[[str], Path | None]) -> str:
    def replaced(word: re.Match[str]) -> str:
        path = None if word[1] else path_for(_unquoted(word[2]))
        return shlex.quote(str(path)) if path else word[0]

    return _WORD.sub(replaced, command)


def _is_the_users_file(word: str) -> bool:
    return os.path.isfile(word) and Path(word).parts[0] not in WORKING_FILES  # noqa: PTH113 (never raises)


def _files_named(given: str, env: Mapping[str, str]) -> tuple[list[Path], list[Path]]:
    """Returns the command's programs and scripts, and its inputs."""
    code, inputs, words = [], [], _words(given)
    program = next((word for word in words if "=" not in word and word != "exec"), "")
    for before, word in zip(["", *words], words, strict=False):
        expanded = os.path.expanduser(re.sub(r"^\$(HOME|\{HOME\})", "~", word))  # noqa: PTH111 (never raises)
        on_the_path = shutil.which(word, path=env.get("PATH")) if word == program else None
        if not (found := expanded if _is_the_users_file(expanded) else on_the_path):
            continue
        path = Path(found).absolute()
        if _LAUNCHERS.fullmatch(path.name) or is_system_file(path) or path.name == "kubectl":
            continue
        if is_script(path) or os.access(path, os.X_OK) or _LAUNCHERS.fullmatch(Path(before).name):
            code.append(path)
        elif not Path(found).is_absolute():
            inputs.append(path)
    return code, list(dict.fromkeys(inputs))


def _require_unix_line_ends(script: Path) -> None:
    """Refuses a shell script with CRLF, since the CR would join each line's last word, such as a file name."""
    with script.open("rb") as file:
        line = file.readline(4096)
    if line.endswith(b"\r\n") and (script.suffix in (".sh", ".bash") or re.match(rb"#!.*sh\b", line)):
        raise InputError(f"{script} has Windows line ends, which a shell misreads; save it with LF, as dos2unix does")


def _require_runnable(command: str, env: Mapping[str, str]) -> None:
    """Raises InputError if the command's program cannot be run, or the script named right after it is missing."""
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
    found = subprocess.run(lookup, capture_output=True, env=env, timeout=30, check=False)
    # A live episode puts kubedrill's own kubectl on the PATH.
    if found.returncode and program != "kubectl":
        raise InputError(f"there is no program {program!r} on this machine")
    second = _WORD.match(command[first.end() :].lstrip())
    if second and not second[1] and not _EXPANDS.search(second[0]):
        script = _unquoted(second[0])
        if script.endswith(CODE) and not os.path.isfile(script):  # noqa: PTH113 (never raises)
            raise InputError(f"there is no script {script!r}")
