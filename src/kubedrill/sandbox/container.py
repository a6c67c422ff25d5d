"""Provides the offline workbench: a container with no network and a read-only snapshot. It needs no cluster."""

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
_AGENT_USER = "10001:10001"
# PID 1 runs as another user, so that the agent cannot kill it.
_INIT_USER = "65534:65534"
_CONFINED = ("--detach", "--rm", "--network=none", "--cap-drop=ALL", "--security-opt=no-new-privileges", "--read-only")
_LIMITS = ("--cpus=1", "--memory=4g", "--memory-swap=4g", "--pids-limit=512")
_WRITABLE_MI = {_HOME: 128, WORK_DIR: 256, "/tmp": 256}


@dataclass(frozen=True)
class Sandboxes:
    """Starts offline workbenches and snapshot volumes from one image, in one engine."""

    docker: Docker
    image: str
    scratch: Path

    @contextmanager
    def snapshot(self, files: Mapping[str, Path], lifetime_s: float) -> Iterator[str]:
        """Yields the `docker run` flag that mounts these files as snapshot/.

        The container that holds them expires by itself, in case this process is killed.
        """
        holder, expiry = _new_name(), f"{2 * _COPY_S + lifetime_s:.0f}"
        try:
            # The files are copied, since a bind mount would show the agent their path on the host, and whatever else is
            # there.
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
                    *(f"--name={shell}", "--hostname=workbench", f"--user={_INIT_USER}", mount),
                    *(self.image, "catatonit", "--", "sleep", str(lifetime_s)),
                )
                flags = (f"--user={_AGENT_USER}", f"--workdir={WORK_DIR}", f"--env=HOME={_HOME}")
                yield Workbench(["docker", "exec", "-i", *flags, shell], self.docker.env)
            finally:
                self.docker.succeeds("rm", "--force", "--volumes", shell)


def pack(files: Mapping[str, Path], tar: tarfile.TarFile) -> None:
    """Adds the files to the archive, without their owners and modification times."""
    for name, path in files.items():
        entry = tarfile.TarInfo(name)
        entry.size = path.stat().st_size
        with path.open("rb") as file:
            tar.addfile(entry, file)


def _new_name() -> str:
    return f"oncall-{secrets.token_hex(4)}"
