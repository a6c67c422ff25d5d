"""Connects the MCP tools to an episode: one that the server opens itself, or one that is already open in a folder."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import yaml

from kubedrill import cluster as clusters
from kubedrill.agents.support import shell
from kubedrill.agents.support.access import GatewayAccess
from kubedrill.errors import EpisodeOverError, InputError, KubedrillError
from kubedrill.files.atomic import write_whole
from kubedrill.model.episode import MAX_TIME_LIMIT_S, Namespaces
from kubedrill.record.ending import ANSWER_FILE
from kubedrill.record.result import Result
from kubedrill.sandbox.agent_script import AgentScript
from kubedrill.sandbox.preparation import prepare_sandboxes
from kubedrill.sandbox.workbench import Workbench
from kubedrill.sessions import incidents
from kubedrill.sessions.own_loop import OwnLoop, open_loop
from kubedrill.waiting import Progress

# This is under the minute that clients allow a tool call by default.
_CALL_WAIT_S = 45
_GRADING_S = 1800


class NotPagedError(KubedrillError):
    def __init__(self) -> None:
        super().__init__("you have not been paged yet, which takes a few minutes. Call `task` again")


class Backend(Protocol):
    """The three operations on an episode that every tool is built from."""

    def task(self) -> str: ...

    def shell(self, command: str, timeout_s: float, max_bytes: int) -> shell.Output: ...

    def submit(self, answer: str) -> None: ...


class OwnEpisodeBackend:
    """Opens and grades an episode of its own.

    It opens the episode at the first call, since clients start their servers whether or not they use them.
    """

    def __init__(
        self, scenario: str, out: Path, name: str, time_limit_s: int, progress: Progress, app: str | None = None
    ) -> None:
        self._stop, self._leave = threading.Event(), threading.Event()
        self._opening = open_loop(scenario, out, name, time_limit_s, progress, self._stop, app)
        self._progress, self._time_limit_s = progress, time_limit_s
        self._loop: Future[OwnLoop] = Future()
        self._graded: Future[tuple[Path, Result]] = Future()
        self._thread = threading.Thread(target=self._hold, daemon=True)
        self._lock = threading.Lock()

    def task(self) -> str:
        return self._opened().task

    def shell(self, command: str, timeout_s: float, max_bytes: int) -> shell.Output:
        return self._opened().shell(command, timeout_s, max_bytes)

    def submit(self, answer: str) -> None:
        deadline = time.monotonic() + _CALL_WAIT_S
        loop = self._opened()
        loop.require_open()
        loop.end("submission", answer)
        self._leave.set()
        # If grading is quick, as it is offline, the result is saved by the time that the call returns.
        self._thread.join(deadline - time.monotonic())

    def close(self) -> tuple[Path, Result] | None:
        """Ends the episode, and returns its folder and result. Before the page, it discards it and returns None."""
        self._leave.set()
        if not self._loop.done():
            self._stop.set()
        if self._thread.ident:
            self._thread.join(_GRADING_S)
        return self._graded.result(0) if self._graded.done() and not self._stop.is_set() else None

    def _opened(self) -> OwnLoop:
        with self._lock:
            if not self._thread.ident:
                self._thread.start()
        try:
            return self._loop.result(_CALL_WAIT_S)
        except TimeoutError:
            raise NotPagedError from None

    def _hold(self) -> None:
        try:
            with self._opening as loop:
                self._loop.set_result(loop)
                self._leave.wait(self._time_limit_s)
            self._graded.set_result((loop.folder, loop.result()))
        except (KubedrillError, OSError) as error:
            self._graded.set_exception(error)
            if not self._loop.done():
                # The reason may name the Fault, so only the user gets it.
                self._progress(f"The episode could not be opened: {error}")
        finally:
            # After an error of any kind, the client must not be told to wait for a page that will never come.
            if not self._loop.done():
                self._loop.set_exception(KubedrillError("the episode could not be opened; the server's log says why"))


@dataclass
class OpenFolderBackend:
    """Works on an episode that another command has opened, and will grade."""

    folder: Path
    workbench: Workbench
    is_over: bool = False

    def task(self) -> str:
        return (self.folder / "task.md").read_text("utf-8-sig", "replace")

    def shell(self, command: str, timeout_s: float, max_bytes: int) -> shell.Output:
        self._require_open()
        return shell.run(self.workbench, command, timeout_s, max_bytes)

    def submit(self, answer: str) -> None:
        self._require_open()
        self.is_over = True
        AgentScript(self.workbench).stop()
        write_whole(self.folder / ANSWER_FILE, answer)
        incidents.end_if_open(self.folder, answer)

    def _require_open(self) -> None:
        if self.is_over:
            raise EpisodeOverError("the episode has ended, by submission")


@contextmanager
def open_folder_backend(given: Path | None, progress: Progress) -> Iterator[OpenFolderBackend]:
    """Yields the backend for the folder that `kubedrill open` printed, or for a host agent's working directory."""
    folder = (given or (Path() if Path("task.md").exists() else incidents.only_folder())).resolve()
    if not (folder / "task.md").is_file():
        raise InputError(f"{folder} has no task.md; give the folder that `kubedrill open` printed")
    if (snapshot := folder / "snapshot").is_dir():
        files = {path.relative_to(snapshot).as_posix(): path for path in snapshot.rglob("*") if path.is_file()}
        with prepare_sandboxes(progress).open(files, MAX_TIME_LIMIT_S) as workbench:
            workbench.put("task.md", (folder / "task.md").read_bytes())
            yield OpenFolderBackend(folder, workbench)
        return
    namespace = _namespace_in(folder / "kubeconfig") if (folder / "kubeconfig").is_file() else None
    if not (namespace and (cluster := clusters.running())):
        raise InputError(f"{folder} has neither a snapshot nor an incident that is open")
    yield OpenFolderBackend(
        folder, GatewayAccess(cluster.kubectl, Namespaces.of(namespace.removeprefix("shop-"))).workbench
    )


def _namespace_in(kubeconfig: Path) -> str:
    try:
        return str(yaml.safe_load(kubeconfig.read_bytes())["contexts"][0]["context"]["namespace"])
    except (yaml.YAMLError, LookupError, TypeError):
        raise InputError(f"{kubeconfig} names no namespace, so it is not as kubedrill wrote it") from None
