"""Runs a private Docker engine, for root on a Linux machine that has none. Its network has no route out."""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psutil

from kubedrill.engine import cgroups, debian
from kubedrill.engine.commands import CommandError
from kubedrill.engine.docker import Docker
from kubedrill.engine.home import Home
from kubedrill.engine.host import NoEngineError
from kubedrill.waiting import DeadlineError, Progress, wait_until

_SCRIPT = Path(__file__).with_suffix(".sh")
_SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
# These programs are unpacked and not installed: the packages would start services, and older ones need
# CAP_SYS_RESOURCE. runc comes from the host, because this Debian release's needs a newer C library than many hosts
# have.
_PROGRAMS = {
    "containerd": "usr/bin/containerd",
    "containerd-shim-runc-v2": "usr/bin/containerd-shim-runc-v2",
    "docker": "usr/bin/docker",
    "docker-init": "usr/bin/tini-static",
    "docker-proxy": "usr/sbin/docker-proxy",
    "dockerd": "usr/sbin/dockerd",
}


class PrivateEngine:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._directory = home.path / "engine"
        self._programs = self._directory / "bin"
        self._log = self._directory / "log"
        self._cgroups = self._directory / "cgroups"

    def docker(self) -> Docker | None:
        """Returns a client for the engine, or None if its processes are not running."""
        if (init := self._init_process()) is None:
            return None
        return Docker(
            {
                "PATH": f"{self._programs}:{_SYSTEM_PATH}",
                # This path is short enough for a Unix socket's address, however long the home's path is.
                "DOCKER_HOST": f"unix:///proc/{init.pid}/root/run/docker.sock",
                "DOCKER_CONFIG": str(self._directory / "client"),
                # BuildKit needs a plug-in, which would be one more download.
                "DOCKER_BUILDKIT": "0",
            }
        )

    def was_left_running(self) -> bool:
        """Returns whether the engine was started and never stopped, though a reboot may have ended it since."""
        return (self._directory / "pid").exists()

    def start(self, progress: Progress) -> Docker:
        self.stop()
        self._directory.mkdir(exist_ok=True)
        if not self._programs.exists():
            progress(f"Unpacking Debian's Docker engine into {self._directory}")
            self._unpack()
        progress("Starting a private Docker engine, in a network with no route out")
        try:
            return self._launch()
        except (OSError, CommandError, DeadlineError, NoEngineError) as error:
            self.stop()
            raise NoEngineError(
                f"no Docker engine is running, and the private one did not start: {error}\n"
                "Install and start Docker, or run this where root may create namespaces and cgroups."
            ) from None

    def stop(self) -> None:
        """Ends every process and mount of the engine, including its containers', and removes its cgroups."""
        if init := self._init_process():
            with contextlib.suppress(psutil.NoSuchProcess):
                init.terminate()
                try:
                    self._await_exit()
                except DeadlineError:
                    init.kill()
                    self._await_exit()
        (self._directory / "pid").unlink(missing_ok=True)
        if self._cgroups.exists():
            cgroups.remove([Path(line) for line in self._cgroups.read_text().splitlines()])
            self._cgroups.unlink()

    def relay(self, port: int) -> None:
        """Forwards a port on the host's loopback to the same port on the engine's, for as long as the engine runs."""
        init = self._init_process()
        if init is None or _listens(port):
            return
        inward = rf"nsenter --target={init.pid} --net socat STDIO TCP\:127.0.0.1\:{port}\,nodelay"
        listen = f"TCP-LISTEN:{port},bind=127.0.0.1,reuseaddr,fork,nodelay,backlog=128"
        # socat runs in the engine's PID namespace, so it ends with the engine.
        self._detach("nsenter", f"--target={init.pid}", "--pid", "socat", listen, f"EXEC:{inward},nofork")
        wait_until(
            f"the relay listens on port {port} (see {self._log})",
            lambda: _listens(port),
            timeout_s=15,
            interval_s=0.05,
        )

    def _unpack(self) -> None:
        with tempfile.TemporaryDirectory(dir=self._home.scratch) as scratch:
            root, programs = Path(scratch, "root"), Path(scratch, "bin")
            debian.bootstrap(root, ["docker.io", "docker-cli"], "--variant=extract")
            programs.mkdir()
            for name, path in _PROGRAMS.items():
                shutil.copy(root / path, programs / name)
            programs.rename(self._programs)

    def _launch(self) -> Docker:
        groups = cgroups.plan(f"kubedrill-{self._home.key}")
        # The list is saved first, since the command that stops the engine may run in other cgroups, or after a crash.
        self._cgroups.write_text("".join(f"{group}\n" for group in groups))
        cgroups.create(groups)
        self._log.write_text("")
        self._detach("bash", _SCRIPT, self._directory, *groups)
        return wait_until(f"it answers (see {self._log})", self._answering_docker, timeout_s=90, interval_s=0.2)

    def _answering_docker(self) -> Docker | None:
        # The script logs nothing before it has saved its PID, so a log without a process means that it has exited.
        if self._log.stat().st_size and self._supervisor() is None:
            raise NoEngineError("\n  ".join(["it exited, saying:", *self._log.read_text().splitlines()[-5:]]))
        docker = self.docker()
        return docker if docker and docker.answers() else None

    def _detach(self, *command: str | Path) -> None:
        with self._log.open("ab") as log:
            subprocess.run(
                ["setsid", "--fork", *command],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=os.sep,
                env={"PATH": f"{self._programs}:{_SYSTEM_PATH}"},
                timeout=30,
                check=True,
            )

    def _supervisor(self) -> psutil.Process | None:
        """Returns the engine's parent process, which is outside its PID namespace.

        The command line is checked because, after a reboot, the saved PID may belong to another process.
        """
        try:
            process = psutil.Process(int((self._directory / "pid").read_text()))
            return process if str(self._directory) in process.cmdline() else None
        except (FileNotFoundError, ValueError, psutil.Error):
            return None

    def _init_process(self) -> psutil.Process | None:
        supervisor = self._supervisor()
        with contextlib.suppress(psutil.NoSuchProcess):
            return next(iter(supervisor.children()), None) if supervisor else None
        return None

    def _await_exit(self) -> None:
        wait_until("the private engine exits", lambda: not self._supervisor(), timeout_s=20, interval_s=0.1)


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(5)
        return probe.connect_ex(("127.0.0.1", port)) == 0
