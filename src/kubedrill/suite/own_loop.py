"""An episode whose agent is the caller: a Python program, or the client of our MCP server."""

import itertools
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from kubedrill import cluster as clusters
from kubedrill.agents import shell
from kubedrill.agents.outside import Page, Profile
from kubedrill.agents.transcript import Transcript
from kubedrill.episode.agent_script import AgentScript
from kubedrill.episode.workbench import Workbench
from kubedrill.errors import EpisodeOverError, InputError, KubedrillError
from kubedrill.model.ending import Ending
from kubedrill.model.episode import MOST_TIME_S
from kubedrill.model.record import EndedBy
from kubedrill.model.result import Mode, Result, Usage
from kubedrill.suite.catalogue import Task, find_task
from kubedrill.suite.episodes import Testbed
from kubedrill.suite.folders import is_free, make_folder
from kubedrill.suite.live import LiveShift, Play, clear_away, play_live
from kubedrill.suite.offline import OfflinePlay, OfflineShift
from kubedrill.suite.offline_tasks import OfflineTask, find_offline_tasks
from kubedrill.suite.plays import Shift
from kubedrill.waiting import Progress


@dataclass(frozen=True)
class _Caller:
    name: str

    def profile(self) -> Profile:
        # We give it only the workbench, but cannot know what else it has.
        return Profile(name=self.name, identity=None, sandboxed=False)

    def attend(self, page: Page) -> Ending:
        raise KubedrillError(f"the episode that {self.name} had answered is no longer in the cluster")


class OwnLoop:
    def __init__(self, shift: Shift, page: Page, workbench: Workbench, folder: Path) -> None:
        self.task, self.folder = page.task, folder
        self.mode: Mode = "live" if page.access else "offline"
        self.transcript = Transcript()
        self.transcript.add("user", page.task)
        self._shift, self._clock, self._workbench = shift, page.clock, workbench
        self._lock = threading.Lock()
        self._ended_by: EndedBy | None = None
        self._is_sent = False
        self._result: Result | None = None
        self._clock.start()

    def shell(self, command: str, timeout_s: float, max_bytes: int = shell.MAX_OUTPUT_BYTES) -> shell.Output:
        self.require_open()
        self.transcript.add("call", command)
        try:
            output = shell.run(self._workbench, command, min(timeout_s, self._clock.left_s), max_bytes)
        except KubedrillError:
            # The workbench goes when the episode ends, from under a command too.
            self.require_open()
            raise
        self.transcript.add("tool", shell.cut(str(output)))
        return output

    def end(self, ended_by: EndedBy, answer: str | None = None, usage: Usage | None = None) -> None:
        """Only the first end counts."""
        with self._lock:
            if self._is_sent:
                return
            self._clock.end()
            self._ended_by = self._ended_by or ("time limit" if self._clock.left_s <= 0 else ended_by)
            script = AgentScript(self._workbench)
            script.stop()
            if answer is None or self._ended_by == "time limit":
                answer = script.answer()
            ending = Ending(
                ended_by=self._ended_by,
                answer=answer and answer.encode(errors="replace").decode(),
                transcript=str(self.transcript),
                usage=usage or Usage(),
            )
            self._shift.end(ending)
            self._is_sent = True

    def result(self) -> Result:
        with self._lock:
            self._result = self._result or self._shift.result()
            return self._result

    def require_open(self) -> None:
        if self._ended_by or self._clock.left_s <= 0:
            raise EpisodeOverError(f"the episode has ended, by {self._ended_by or 'time limit'}")


def find_one(scenario: str) -> Task | OfflineTask:
    frozen = find_offline_tasks([scenario])
    if len(frozen) > 1:
        raise InputError(f"{scenario} holds {len(frozen)} tasks; give one of them")
    return frozen[0] if frozen else find_task(scenario)


@contextmanager
def open_loop(
    scenario: str, out: Path, name: str, time_limit_s: int, progress: Progress, stop: threading.Event | None = None
) -> Iterator[OwnLoop]:
    if not 1 <= time_limit_s <= MOST_TIME_S:
        raise InputError(f"the time limit must be from 1 to {MOST_TIME_S} s, not {time_limit_s}")
    task, agent, stop = find_one(scenario), _Caller(name), stop or threading.Event()
    make_folder(out / task.name)
    with ExitStack() as stack:
        shift: Shift
        if isinstance(task, OfflineTask):
            folder = next(_claims(out / task.name, stack))
            offline = OfflinePlay(task.name, task, agent, folder, time_limit_s=time_limit_s)
            shift = OfflineShift(lambda: clusters.sandboxes(progress), offline, stop)
        else:
            testbed = Testbed.up(progress, task.faults)
            for folder in _claims(out / task.name, stack):
                play = Play(task.name, task, agent, folder, time_limit_s=time_limit_s)
                clear_away(testbed, [play])
                if play.key not in dict(testbed.left_behind()):
                    break
                # An earlier caller was killed while it waited for its grade.
                play_live(testbed, play, progress, stop)
            shift = stack.enter_context(LiveShift(testbed, play, progress, stop))
        page = shift.page()
        loop = OwnLoop(shift, page, stack.enter_context(page.workbench()), folder)
        timer = threading.Timer(time_limit_s, _end_quietly, [loop])
        timer.daemon = True
        timer.start()
        stack.callback(timer.cancel)
        yield loop
        loop.end("exit")
        loop.result()


def _end_quietly(loop: OwnLoop) -> None:
    # If this fails, the caller's own `end` tries again, and hears why.
    with suppress(KubedrillError):
        loop.end("time limit")


def _claims(parent: Path, stack: ExitStack) -> Iterator[Path]:
    """Free folders, each of which is ours until the stack closes."""
    for folder in (parent / str(number) for number in itertools.count(1)):
        if is_free(folder):
            with suppress(Timeout):
                stack.enter_context(FileLock(parent / f".{folder.name}.lock", timeout=0, thread_local=False))
                if is_free(folder):
                    yield folder
