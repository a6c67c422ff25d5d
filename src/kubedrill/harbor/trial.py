"""One of Harbor's trials as a live episode: a container to work in, files in and out of it, and the grade."""

import io
import re
import shlex
import subprocess
import tarfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from kubedrill import cluster as clusters
from kubedrill.agents.adapters.image.agent import ImageAgent, parse_host
from kubedrill.agents.baselines.reference import reference_script
from kubedrill.agents.protocol import Page
from kubedrill.agents.support.variables import Variables
from kubedrill.errors import InputError, KubedrillError, ProviderError
from kubedrill.images.definitions import name_in_engine
from kubedrill.model.episode import TIME_LIMIT_S
from kubedrill.record.ending import WORK_DIR
from kubedrill.record.result import Result
from kubedrill.runner.live.session import LiveSession
from kubedrill.sandbox.workbench import OWN_COMMAND_S, Workbench
from kubedrill.sessions.own_loop import OwnLoop, open_loop
from kubedrill.waiting import Progress

_FOLDERS = ("/logs", "/logs/agent", "/logs/verifier", "/logs/artifacts", "/solution", "/tests")
_MAX_DOWNLOAD_MIB = 256


@dataclass(frozen=True)
class TrialSettings:
    task: Path
    """The file or folder with the Scenario and its Faults."""
    agent: str
    out: Path
    time_limit_s: int = TIME_LIMIT_S
    hosts: Sequence[str] = ()
    image: str | None = None
    """An image or a folder to build, as for --agent image:. By default it is the workbench's image."""
    app: str | None = None


class LiveTrial:
    """Its methods block, and `close` may be called from another thread at any time."""

    def __init__(self, settings: TrialSettings, progress: Progress) -> None:
        self._settings, self._progress = settings, progress
        self._stack, self._stop, self._lock = ExitStack(), threading.Event(), threading.Lock()
        self._loop: OwnLoop | None = None
        self._container = ""

    def start(self) -> None:
        """Returns once the agent is paged, which is when its time starts."""
        given, say = self._settings, self._progress
        with self._lock:
            hosts = list(map(parse_host, given.hosts))
            image = given.image or name_in_engine(clusters.up(say).images.workbench)
            self._agent = ImageAgent.prepare(image, hosts, Variables(), say, live=True)
            opening = open_loop(
                str(given.task), given.out, given.agent, given.time_limit_s, say, self._stop, given.app, self._sandbox
            )
            self._loop = self._stack.enter_context(opening)
            self._as_root(f"mkdir -p {shlex.join(_FOLDERS)} && chmod 777 {shlex.join(_FOLDERS)}")

    @contextmanager
    def _sandbox(self, page: Page) -> Iterator[Workbench]:
        with self._agent.idle_container(page) as (self._container, files):
            # The answer is read through the relay, which the agent can neither end nor break.
            yield files

    def exec(
        self,
        command: str,
        *,
        cwd: str | None = None,
        env: Mapping[str, str] | None = None,
        user: str | int | None = None,
        timeout_s: float | None = None,
    ) -> subprocess.CompletedProcess[bytes]:
        if wrong := [name for name in env or {} if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII)]:
            raise InputError(f"{wrong[0]!r} cannot be the name of a variable")
        # The variables go through standard input, since anyone on this machine can read a command line.
        script = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in (env or {}).items()) + command
        limit_s = timeout_s or self._settings.time_limit_s + OWN_COMMAND_S
        return self._shell(user, cwd).exec('eval "$(cat)"', stdin=script.encode(), timeout_s=limit_s)

    def upload(self, source: Path, target: str) -> None:
        """Copies a file to the path `target`, or a folder's contents into the folder `target`."""
        folder, name = (target, ".") if source.is_dir() else (str(PurePosixPath(target).parent), Path(target).name)
        with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w") as tar:
            tar.add(source, name, filter=_for_any_user)
        self._as_root('mkdir -p "$1" && tar -xpC "$1" --no-same-owner', folder, stdin=archive.getvalue())

    def download_file(self, source: str, target: Path) -> None:
        data = self._download('cat -- "$1"', source)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(data)

    def download_folder(self, source: str, target: Path) -> None:
        # tar exits with 1 if a file grew while it was read.
        archive = self._download('tar -cC "$1" . || [ $? = 1 ]', source)
        target.mkdir(parents=True, exist_ok=True)
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            tar.extractall(target, filter=_if_harmless)

    def add_reference(self, target: str) -> None:
        """Writes the script of the agent `reference`, which depends on the episode and so cannot be exported."""
        session = self._open_loop.session
        assert isinstance(session, LiveSession)
        self._as_root('cat > "$1"', target, stdin=reference_script(session.plan()).encode())

    def grade(self) -> tuple[Result, Path]:
        """Ends the agent's access, and returns the result and its folder. An episode with no grade is an error."""
        self._open_loop.end("exit")
        if (result := self._open_loop.result()).status != "graded":
            raise KubedrillError(f"the episode has no grade: {result.error}")
        return result, self._open_loop.folder

    def close(self) -> None:
        self._stop.set()
        with self._lock, suppress(ProviderError), self._stack:
            loop, self._loop = self._loop, None
            if loop and not loop.has_ended:
                raise ProviderError("Harbor ended the trial without asking for its grade")

    @property
    def _open_loop(self) -> OwnLoop:
        if not self._loop:
            raise KubedrillError("the episode is not open")
        return self._loop

    def _shell(self, user: str | int | None, cwd: str | None = None) -> Workbench:
        if not self._container:
            raise KubedrillError("the episode is not open")
        flags = [f"--workdir={cwd or WORK_DIR}", *([] if user is None else [f"--user={user}"])]
        return Workbench(["docker", "exec", "-i", *flags, self._container], self._agent.sandboxes.docker.env)

    def _download(self, command: str, source: str) -> bytes:
        """Returns what a command prints of `source`. The agent decides its size, and it is held in memory."""
        most = _MAX_DOWNLOAD_MIB * 2**20
        # The command is cut off at the limit, so its exit code counts only below that.
        done = self._shell(0).exec(f"set -o pipefail; ({command}) | head -c {most}", source, timeout_s=OWN_COMMAND_S)
        if len(done.stdout) == most:
            raise KubedrillError(f"{source} is not downloaded, since it holds {_MAX_DOWNLOAD_MIB} MiB or more")
        return _output(done)

    def _as_root(self, command: str, *arguments: str, stdin: bytes = b"") -> bytes:
        return _output(self._shell(0).exec(command, *arguments, stdin=stdin, timeout_s=OWN_COMMAND_S))


def _output(done: subprocess.CompletedProcess[bytes]) -> bytes:
    if done.returncode:
        raise KubedrillError(f"the agent's container refused: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def _for_any_user(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.mode = 0o777 if member.mode & 0o100 else 0o666
    return member


def _if_harmless(member: tarfile.TarInfo, folder: str) -> tarfile.TarInfo | None:
    """Leaves out what would lead outside the folder, such as a link that the agent made."""
    try:
        return tarfile.data_filter(member, folder)
    except tarfile.FilterError:
        return None
