"""Runs kubectl for what it does better than the client library: apply, exec and port-forward.

Its writes also leave the same field managers and annotations as a human engineer's would.
"""

import json
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from kubedrill.errors import KubedrillError

DONE = "<done>"
"""A marker that a command in a pod prints last. It is needed as `kubectl exec` exits with 0 if its stream breaks."""
BRIEF_POD_WAIT = "--pod-running-timeout=5s"
"""A flag for `exec` and `logs`, which otherwise wait a minute for a workload that has no pod."""
_READINGS = 3


class KubectlError(KubedrillError):
    pass


@dataclass(frozen=True)
class Kubectl:
    program: Path = Path("kubectl")
    flags: tuple[str, ...] = ()

    def with_flags(self, *flags: str) -> "Kubectl":
        return replace(self, flags=(*self.flags, *flags))

    def within(self, namespace: str) -> "Kubectl":
        return self.with_flags(f"--namespace={namespace}")

    def command(self, *args: str) -> list[str]:
        return [str(self.program), *self.flags, *args]

    def attempt(
        self, *args: str, stdin: bytes = b"", timeout_s: float = 60, stdout: IO[bytes] | int = subprocess.PIPE
    ) -> subprocess.CompletedProcess[bytes]:
        """Runs kubectl, and leaves its exit code for the caller to check."""
        try:
            return subprocess.run(
                self.command(*args), input=stdin, stdout=stdout, stderr=subprocess.PIPE, timeout=timeout_s, check=False
            )
        except subprocess.TimeoutExpired:
            raise KubectlError(f"kubectl {_brief(args)} took more than {timeout_s:.0f} s") from None

    def run(self, *args: str, stdin: bytes = b"", timeout_s: float = 60) -> str:
        return _checked(args, self.attempt(*args, stdin=stdin, timeout_s=timeout_s)).stdout.decode(errors="replace")

    def read_in(self, pod: str, *command: str) -> str:
        """Returns all that a command prints in a pod that has `sh`. It is run again if the stream breaks."""
        marked = ("sh", "-c", '"$@" && printf "$0"', DONE, *command)
        for _ in range(_READINGS):
            if (printed := self.run("exec", BRIEF_POD_WAIT, pod, "--", *marked)).endswith(DONE):
                return printed.removesuffix(DONE)
        raise KubectlError(f"the stream from {pod} broke {_READINGS} times")

    def save(self, output: IO[bytes], *args: str, timeout_s: float) -> None:
        _checked(args, self.attempt(*args, timeout_s=timeout_s, stdout=output))

    def apply(self, objects: Iterable[Mapping[str, object]], *flags: str) -> None:
        # kubectl refuses an empty list.
        if not (items := list(objects)):
            return
        document = {"apiVersion": "v1", "kind": "List", "items": items}
        # The kinds that are applied are compiled into kubectl. Reading the server's schemas instead takes a third
        # longer.
        self.run(
            "apply", "--filename=-", "--openapi-patch=false", *flags, stdin=json.dumps(document).encode(), timeout_s=120
        )


def _checked(args: tuple[str, ...], done: subprocess.CompletedProcess[bytes]) -> subprocess.CompletedProcess[bytes]:
    if done.returncode:
        raise KubectlError(f"kubectl {_brief(args)}: {done.stderr.decode(errors='replace').strip()}")
    return done


def _brief(args: tuple[str, ...]) -> str:
    return " ".join(args[:3])
