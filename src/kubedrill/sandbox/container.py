"""The offline workbench: a container with no network, and a snapshot that it can only read. It needs no cluster."""

import secrets
import tarfile
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from kubedrill.engine.docker import Docker, without_proxies
from kubedrill.record.ending import WORK_DIR
from kubedrill.sandbox.workbench import Workbench

_HOME = "/home/app"
_SNAPSHOT = f"{WORK_DIR}/snapshot"
_COPY_S = 1800
_AGENT = "10001:10001"
# The first process has a user of its own, so that the agent cannot end it.
_KEEPER = "65534:65534"
_CONFINED = ("--detach", "--rm", "--network=none", "--cap-drop=ALL", "--security-opt=no-new-privileges", "--read-only")
_LIMITS = ("--cpus=1", "--memory=4g", "--memory-swap=4g", "--pids-limit=512")
_WRITABLE_MI = {_HOME: 128, WORK_DIR: 256, "/tmp": 256}


@dataclass(frozen=True)
class Sandboxes:
    docker: Docker
    image: str
    scratch: Path

    @contextmanager
    def snapshot(self, files: Mapping[str, Path], lifetime_s: float) -> Iterator[str]:
        """The flag that gives a container these files as snapshot/. If this process is killed, they expire."""
        holder, expiry = _new_name(), f"{2 * _COPY_S + lifetime_s:.0f}"
        try:
            # A copy, since a mount would show the agent the path that it came from, and whatever else is there.
            self.docker.run("run", *_CONFINED, f"--name={holder}", f"--volume={_SNAPSHOT}", self.image, "sleep", expiry)
            with tempfile.TemporaryFile(dir=self.scratch) as archive:
                with tarfile.open(fileobj=archive, mode="w") as tar:
                    pack(files, tar)
                archive.seek(0)
                self.docker.run("exec", "-i", holder, "tar", "-xC", _SNAPSHOT, stdin=archive, timeout_s=_COPY_S)
            yield f"--volumes-from={holder}:ro"
        finally:
            self.docker.succeeds("rm", "--force", "--volumes", holder)

    @contextmanager
    def open(self, files: Mapping[str, Path], lifetime_s: int) -> Iterator[Workbench]:
        shell = _new_name()
        with self.snapshot(files, lifetime_s) as mount:
            try:
                self.docker.run(
                    "run",
                    *_CONFINED,
                    *_LIMITS,
                    *without_proxies(),
                    *(f"--tmpfs={path}:exec,mode=1777,size={size}m" for path, size in _WRITABLE_MI.items()),
                    *(f"--name={shell}", "--hostname=workbench", f"--user={_KEEPER}", mount),
                    *(self.image, "catatonit", "--", "sleep", str(lifetime_s)),
                )
                flags = (f"--user={_AGENT}", f"--workdir={WORK_DIR}", f"--env=HOME={_HOME}")
                yield Workbench(["docker", "exec", "-i", *flags, shell], self.docker.env)
            finally:
                self.docker.succeeds("rm", "--force", "--volumes", shell)


def pack(files: Mapping[str, Path], tar: tarfile.TarFile) -> None:
    """Without their owners and times."""
    for name, path in files.items():
        entry = tarfile.TarInfo(name)
        entry.size = path.stat().st_size
        with path.open("rb") as file:
            tar.addfile(entry, file)


def _new_name() -> str:
    return f"oncall-{secrets.token_hex(4)}"
