"""The workbench is the sandbox that an agent's commands run in. Paths are relative to its working directory."""

import subprocess
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from kubedrill.errors import KubedrillError
from kubedrill.files.truncation import HeadAndTail
from kubedrill.kube.kubectl import DONE, Kubectl
from kubedrill.scoring.answer import decode

# The testbed's own commands take a moment, unless the node is overloaded. Then this must outlast the overload.
OWN_COMMAND_S = 240
# These attempts outlast a restart of the container, which an agent can cause. They are counted and not timed, so that
# one slow failure does not use them all up.
_ATTEMPTS = 10
_PAUSE_S = 1.5


@dataclass(frozen=True)
class Workbench:
    enter: Sequence[str]
    """The command prefix that runs its further arguments in the workbench and passes on standard input."""
    env: Mapping[str, str] | None = None

    @classmethod
    def pod(cls, kubectl: Kubectl) -> Self:
        """Returns the live workbench, given a kubectl for its namespace."""
        return cls(kubectl.command("exec", "--stdin", "workbench", "--"))

    def put(self, path: str, data: bytes) -> None:
        self.ensure('cat > "$1"', path, stdin=data)

    def exec(
        self, command: str, *arguments: str, timeout_s: float, stdin: bytes = b""
    ) -> subprocess.CompletedProcess[bytes]:
        """Runs a bash command once, with the arguments as $1, $2 and so on."""
        line = [*self.enter, "bash", "-c", command, "bash", *arguments]
        try:
            return subprocess.run(line, input=stdin, env=self.env, capture_output=True, timeout=timeout_s, check=False)
        except subprocess.TimeoutExpired:
            raise KubedrillError(f"a command in the workbench took more than {timeout_s:.0f} s") from None

    def get(self, path: str, *, max_bytes: int) -> str | None:
        """Returns the start of a file as text, or None unless the path is a readable regular file."""
        data = self.ensure(f'if [ -f "$1" ] && [ -r "$1" ]; then echo; head -c {max_bytes} "$1"; fi', path)
        return decode(data[1:]) if data else None

    def get_ends(self, path: str, *, max_bytes: int) -> HeadAndTail | None:
        """Returns the start and the end of a file, or None unless the path is a readable regular file."""
        command = """
            [ -f "$1" ] && [ -r "$1" ] || exit 0
            size=$(stat -Lc %s "$1"); echo "$size"
            if [ "$size" -le $((2 * $2)) ]; then head -c "$size" "$1"; else head -c "$2" "$1"; tail -c "$2" "$1"; fi
        """
        size, _, kept = self.ensure(command, path, str(max_bytes // 2)).partition(b"\n")
        return HeadAndTail(max_bytes, int(size), bytearray(kept)) if size else None

    def existing(self, paths: Iterable[str]) -> list[str]:
        """Returns those of the paths that are regular files, using a single exec."""
        return self.ensure('for name; do [ ! -f "$name" ] || echo "$name"; done', *paths).decode().splitlines()

    def ensure(self, command: str, *arguments: str, stdin: bytes = b"") -> bytes:
        """Runs a bash command until it succeeds, and returns its output. The command must be idempotent."""
        whole = f'bash -c "$1" bash "${{@:2}}" && printf "{DONE}"'
        for number in range(_ATTEMPTS):
            time.sleep(_PAUSE_S if number else 0)
            done = self.exec(whole, command, *arguments, timeout_s=OWN_COMMAND_S, stdin=stdin)
            if done.stdout.endswith(DONE.encode()):
                return done.stdout.removesuffix(DONE.encode())
        reason = done.stderr.decode(errors="replace").strip() or "the connection broke"
        raise KubedrillError(f"the workbench failed on {' '.join(arguments)}: {reason}")
