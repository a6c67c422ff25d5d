"""The offline workbench: a container with no network, and a snapshot that it can only read. It needs no cluster."""

import secrets
import tarfile
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from kubedrill.cluster.docker import Docker
from kubedrill.episode.workbench import Workbench

_HOME = "/home/app"
_WORK = "/incident"
_SNAPSHOT = f"{_WORK}/snapshot"
_COPY_S = 1800
_AGENT = "10001:10001"
# The first process has a user of its own, so that the agent cannot end it.
_KEEPER = "65534:65534"
_CONFINED = ("--detach", "--rm", "--network=none", "--cap-drop=ALL", "--security-opt=no-new-privileges", "--read-only")
_LIMITS = ("--cpus=1", "--memory=4g", "--memory-swap=4g", "--pids-limit=512")
_WRITABLE_MI = {_HOME: 128, _WORK: 256, "/tmp": 256}


@dataclass(frozen=True)
class Sandboxes:
    docker: Docker
    image: str
    scratch: Path

    @contextmanager
    def open(self, files: Mapping[str, Path], lifetime_s: int) -> Iterator[Workbench]:
        """`files` become snapshot/. If this process is killed, the containers and their volume expire."""
        holder, shell = (f"oncall-{secrets.token_hex(4)}" for _ in range(2))
        try:
            # A copy, since a mount would show the agent the path that it came from, and whatever else is there.
            expiry = str(2 * _COPY_S + lifetime_s)
            self.docker.run("run", *_CONFINED, f"--name={holder}", f"--volume={_SNAPSHOT}", self.image, "sleep", expiry)
            with tempfile.TemporaryFile(dir=self.scratch) as archive:
                _pack(files, archive)
                self.docker.run("exec", "-i", holder, "tar", "-xC", _SNAPSHOT, stdin=archive, timeout_s=_COPY_S)
            self.docker.run(
                "run",
                *_CONFINED,
                *_LIMITS,
                *(f"--tmpfs={path}:exec,mode=1777,size={size}m" for path, size in _WRITABLE_MI.items()),
                *(f"--name={shell}", "--hostname=workbench", f"--user={_KEEPER}", f"--volumes-from={holder}:ro"),
                *(self.image, "catatonit", "--", "sleep", str(lifetime_s)),
            )
            enter = ["docker", "exec", "-i", f"--user={_AGENT}", f"--workdir={_WORK}", f"--env=HOME={_HOME}", shell]
            yield Workbench(enter, self.docker.env)
        finally:
            for name in (shell, holder):
                self.docker.succeeds("rm", "--force", "--volumes", name)


def _pack(files: Mapping[str, Path], archive: IO[bytes]) -> None:
    """Without their owners and times."""
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for name, path in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = path.stat().st_size
            with path.open("rb") as file:
                tar.addfile(entry, file)
    archive.seek(0)
