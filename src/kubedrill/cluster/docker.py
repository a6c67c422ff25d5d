"""A container engine, the user's or the private one, through the docker command."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from kubedrill.cluster.commands import CommandError, run


@dataclass(frozen=True)
class Docker:
    env: Mapping[str, str] = field(default_factory=lambda: dict(os.environ))

    def run(self, *args: str | Path, stdin: str | IO[bytes] = "", timeout_s: float = 120) -> str:
        return run(["docker", *args], stdin=stdin, env=self.env, timeout_s=timeout_s).strip()

    def succeeds(self, *args: str, timeout_s: float = 60) -> bool:
        try:
            self.run(*args, timeout_s=timeout_s)
        except CommandError:
            return False
        return True

    def answers(self) -> bool:
        return self.succeeds("version", timeout_s=30)

    def architecture(self) -> str:
        """The engine's, in Go's words. On macOS it need not be this interpreter's."""
        return self.run("version", "--format={{.Server.Arch}}")

    def has_image(self, reference: str) -> bool:
        return self.succeeds("image", "inspect", reference)

    def push(self, reference: str, target: str) -> None:
        self.run("tag", reference, target)
        try:
            self.run("push", target, timeout_s=900)
        finally:
            self.run("rmi", target)

    def containers(self, *, stopped_too: bool = False) -> set[str]:
        return set(self.run("ps", f"--all={stopped_too}", "--format={{.Names}}").split())
