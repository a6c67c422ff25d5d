"""The sandbox that an agent's commands run in: put, exec and get. Paths are from its working directory."""

import subprocess
from dataclasses import dataclass

from kubedrill.kube.kubectl import Kubectl

_SHELL = ("exec", "--stdin", "workbench", "--", "bash", "-c")


@dataclass(frozen=True)
class Workbench:
    kubectl: Kubectl
    """Within the workbench's namespace."""

    def put(self, path: str, data: bytes) -> None:
        self.kubectl.run(*_SHELL, 'cat > "$0"', path, stdin=data)

    def exec(self, command: str, *arguments: str, timeout_s: float) -> subprocess.CompletedProcess[bytes]:
        """`command` is for bash, and finds the arguments in $1 and on."""
        return self.kubectl.attempt(*_SHELL, command, "bash", *arguments, timeout_s=timeout_s)

    def get(self, path: str, *, max_bytes: int) -> str | None:
        """The start of a file, or None if there is no such file. A pipe or a device is no file."""
        text = self.kubectl.run(*_SHELL, f'if [ -f "$0" ]; then echo; head -c {max_bytes} "$0"; fi', path)
        return text[1:] if text else None
