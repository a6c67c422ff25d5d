"""Drives a container engine, the user's or the private one, through the docker command."""

import os
import threading
from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

from kubedrill import proxies
from kubedrill.engine.commands import CommandError, CommandTimeoutError, run

_ANSWER_S = 120
_PUSH_TRIES = 3
# Removing a repository's last tag removes the image's digest too. If two tags go at once, both try that and one fails.
_UNTAGGING = threading.Lock()


def without_proxies(kept: Container[str] = ()) -> list[str]:
    """Returns flags that stop `docker run` from handing on the proxies of ~/.docker/config.json, passwords and all."""
    names = [f"{scheme}_proxy" for scheme in ("http", "https", "ftp", "all")]
    return [f"--env={name}=" for name in (*names, *map(str.upper, names)) if name not in kept]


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
        """Returns whether the engine is running. It raises CommandTimeoutError if the engine hangs."""
        try:
            self.run("version", timeout_s=_ANSWER_S)
        except CommandTimeoutError:
            raise
        except CommandError:
            return False
        return True

    def architecture(self) -> str:
        """Returns the engine's architecture by Go's name, such as amd64. On macOS it may differ from Python's."""
        return self.run("version", "--format={{.Server.Arch}}")

    def has_image(self, reference: str) -> bool:
        return self.succeeds("image", "inspect", reference)

    def build(self, *args: str | Path, timeout_s: float) -> None:
        """Builds an image through the proxies of this shell, which Docker does not pass on by itself."""
        found = {name: proxies.setting(self.env, name) for name in ("http_proxy", "https_proxy")}
        # A build has a loopback of its own, on which no proxy listens.
        passed = {name: url for name, url in found.items() if url and not proxies.is_loopback(url)}
        if passed:
            passed["no_proxy"] = proxies.bypassing(self.env)["no_proxy"]
            passed |= {name.upper(): value for name, value in passed.items()}
        # The flags give only the names, since a proxy's URL may hold a password. Docker keeps these out of the image.
        flags = [f"--build-arg={name}" for name in passed]
        replace(self, env={**self.env, **passed}).run("build", "--force-rm", *flags, *args, timeout_s=timeout_s)

    def push(self, reference: str, target: str) -> None:
        self.run("tag", reference, target)
        try:
            # With containerd's image store, which is the default from Docker 29, a push is not retried after a reset.
            if not any(self.succeeds("push", target, timeout_s=900) for _ in range(_PUSH_TRIES - 1)):
                self.run("push", target, timeout_s=900)
        finally:
            with _UNTAGGING:
                self.run("rmi", target)

    def containers(self, *, stopped_too: bool = False) -> set[str]:
        return set(self.run("ps", f"--all={stopped_too}", "--format={{.Names}}").split())
