"""Plays an episode whose agent is the caller: a Python program, or the client of our MCP server."""

import os
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from kubedrill.agents.protocol import Page
from kubedrill.agents.support import shell
from kubedrill.agents.support.transcript import Transcript, saveable
from kubedrill.catalogue.apps import find_app
from kubedrill.catalogue.lookup import Task, find_task
from kubedrill.catalogue.offline_tasks import OfflineTask, find_offline_tasks
from kubedrill.errors import EpisodeOverError, InputError, InterruptedRunError, KubedrillError, ProviderError
from kubedrill.model.episode import MAX_TIME_LIMIT_S, EndedBy
from kubedrill.record.ending import Ending
from kubedrill.record.result import ErrorSource, Mode, Result, Usage
from kubedrill.runner.job import Session
from kubedrill.runner.live.client import Testbed
from kubedrill.runner.live.session import LiveJob, LiveSession, clear_the_way, delete_unresumable, play_live
from kubedrill.runner.offline import OfflineJob, OfflineSession
from kubedrill.sandbox.agent_script import AgentScript
from kubedrill.sandbox.preparation import prepare_sandboxes
from kubedrill.sandbox.workbench import Workbench
from kubedrill.sessions.callers import Caller, locked_if_idle, next_folder, save_error
from kubedrill.waiting import Progress, sleep_unless

# An episode is started at most this often, as it is by `kubedrill run` by default.
_MAX_STARTS = 3
_RETRY_AFTER_S = 3
_UNFINISHED = "the episode has no grade: its program is still running, or was interrupted or killed"

_Starter = Callable[[], AbstractContextManager[Session]]
Sandbox = Callable[[Page], AbstractContextManager[Workbench]]
"""Opens the place in which the agent works and leaves its answer."""


class OwnLoop:
    def __init__(self, session: Session, page: Page, workbench: Workbench, folder: Path) -> None:
        self.task, self.folder = page.task, folder
        self.mode: Mode = "live" if page.access else "offline"
        self.transcript = Transcript()
        self.transcript.add("user", page.task)
        self.session, self._clock, self._workbench = session, page.clock, workbench
        self._lock = threading.Lock()
        self._ended_by: EndedBy | None = None
        self.has_ended = False
        self._result: Result | None = None
        self._clock.start()

    def shell(self, command: str, timeout_s: float, max_bytes: int = shell.MAX_OUTPUT_BYTES) -> shell.Output:
        self.require_open()
        self.transcript.add("call", command)
        try:
            output = shell.run(self._workbench, command, min(timeout_s, self._clock.left_s), max_bytes)
        except KubedrillError:
            # The workbench is deleted when the episode ends, even while a command runs.
            self.require_open()
            raise
        # An output that is within the usual limit has been cut once, and a second cut would misstate what is missing.
        self.transcript.add("tool", shell.cut(str(output)) if max_bytes > shell.MAX_OUTPUT_BYTES else str(output))
        return output

    def end(
        self,
        ended_by: EndedBy,
        answer: str | None = None,
        usage: Usage | None = None,
        crash: BaseException | None = None,
    ) -> None:
        """Ends the agent's access and hands in its answer, or the workbench's. Only the first call counts."""
        with self._lock:
            if self.has_ended:
                return
            self._clock.end()
            self._ended_by = self._ended_by or ("time limit" if self._clock.left_s <= 0 else ended_by)
            script = AgentScript(self._workbench)
            script.stop()
            if answer is None or self._ended_by == "time limit":
                answer = script.answer()
            crash = crash if self._ended_by == "exit" else None
            ending = Ending(
                ended_by=self._ended_by,
                answer=answer and saveable(answer),
                transcript=str(self.transcript),
                usage=usage or Usage(),
                exit_code=_exit_code(crash) if crash else None,
                log=saveable("".join(traceback.format_exception(crash))) if crash else None,
            )
            self.session.end(ending)
            self.has_ended = True

    def result(self) -> Result:
        with self._lock:
            self._result = self._result or self.session.result()
            return self._result

    def require_open(self) -> None:
        if self._ended_by or self._clock.left_s <= 0:
            raise EpisodeOverError(f"the episode has ended, by {self._ended_by or 'time limit'}")


def find_one(scenario: str, app: str | None = None) -> Task | OfflineTask:
    frozen = find_offline_tasks([scenario])
    if len(frozen) > 1:
        raise InputError(f"{scenario} holds {len(frozen)} tasks; give one of them")
    return frozen[0] if frozen else find_task(scenario, app=find_app(app))


@contextmanager
def open_loop(
    scenario: str,
    out: Path,
    name: str,
    time_limit_s: int,
    progress: Progress,
    stop: threading.Event | None = None,
    app: str | None = None,
    sandbox: Sandbox = lambda page: page.workbench(),
) -> Iterator[OwnLoop]:
    """Starts an episode, and yields it at the page. From then on it gets a result, however the block is left."""
    if type(time_limit_s) is not int or not 1 <= time_limit_s <= MAX_TIME_LIMIT_S:
        raise InputError(f"the time limit must be a whole number from 1 to {MAX_TIME_LIMIT_S} s, not {time_limit_s!r}")
    task, agent, stop = find_one(scenario, app), Caller(name), stop or threading.Event()
    # The caller may change its directory while it works.
    with next_folder(out.absolute() / task.name) as folder, ExitStack() as stack:
        job: LiveJob | OfflineJob
        if isinstance(task, OfflineTask):
            job = OfflineJob(task.name, task, agent, folder, time_limit_s=time_limit_s)
            start = _offline_starter(job, progress, stop)
        else:
            job = LiveJob(task.name, task, agent, folder, time_limit_s=time_limit_s)
            start = _live_starter(job, progress, stop)
        with _errors_saved(job):
            loop = _start_until_page(start, sandbox, folder, progress, stop, stack)
            save_error(job, loop.mode, "agent", _UNFINISHED)
            timer = threading.Timer(time_limit_s, _end_quietly, [loop])
            timer.daemon = True
            timer.start()
            stack.callback(timer.cancel)
            try:
                yield loop
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                if loop.has_ended or not _source_of(error):
                    loop.end("exit", crash=error)
                    loop.result()
                raise
            loop.end("exit")
            loop.result()


def _offline_starter(job: OfflineJob, progress: Progress, stop: threading.Event) -> _Starter:
    sandboxes = prepare_sandboxes(progress)
    return lambda: nullcontext(OfflineSession(lambda: sandboxes, job, stop))


def _live_starter(job: LiveJob, progress: Progress, stop: threading.Event) -> _Starter:
    testbed = Testbed.up_for([job.task], progress)
    _finish_earlier(testbed, job, progress, stop)

    def start() -> LiveSession:
        clear_the_way(testbed, job, stop)
        return LiveSession(testbed, job, progress, stop)

    return start


def _finish_earlier(testbed: Testbed, job: LiveJob, progress: Progress, stop: threading.Event) -> None:
    """Fetches the grades that killed callers were waiting for, and frees the slots of those that had not answered."""
    keyed_episodes = dict(testbed.keyed_episodes())
    for earlier in (replace(job, folder=folder) for folder in job.folder.parent.glob("[0-9]*")):
        if earlier.key in keyed_episodes:
            with locked_if_idle(earlier.folder) as is_ours:
                if is_ours:
                    delete_unresumable(testbed, [earlier])
                    if earlier.key in dict(testbed.keyed_episodes()):
                        play_live(testbed, earlier, progress, stop)


def _start_until_page(
    start: _Starter, sandbox: Sandbox, folder: Path, progress: Progress, stop: threading.Event, stack: ExitStack
) -> OwnLoop:
    """Starts the episode and waits for its page, with retries after a testbed error. `stack` cleans it up."""
    starts_left = _MAX_STARTS
    while True:
        try:
            with ExitStack() as started:
                session = started.enter_context(start())
                page = session.page()
                workbench = started.enter_context(sandbox(page))
                if stop.is_set():
                    raise InterruptedRunError
                stack.push(started.pop_all())
                return OwnLoop(session, page, workbench, folder)
        except KubedrillError as error:
            starts_left -= 1
            if not (starts_left and _source_of(error)):
                raise
            progress(f"Trying again after an error of the testbed: {error}")
            sleep_unless(stop)(_RETRY_AFTER_S)


@contextmanager
def _errors_saved(job: LiveJob | OfflineJob) -> Iterator[None]:
    try:
        yield
    except (KubedrillError, SystemExit) as error:
        if source := _source_of(error):
            reason = f"the agent exited with {error.code}" if isinstance(error, SystemExit) else str(error)
            save_error(job, "live" if isinstance(job, LiveJob) else "offline", source, reason)
        raise


def _source_of(error: BaseException) -> ErrorSource | None:
    """Returns who failed, or None if the exception is the caller's own doing."""
    if isinstance(error, ProviderError) or _exit_code(error) == os.EX_TEMPFAIL:
        return "provider"
    is_callers = isinstance(error, InputError | EpisodeOverError | InterruptedRunError)
    return "testbed" if isinstance(error, KubedrillError) and not is_callers else None


def _exit_code(error: BaseException) -> int:
    """Returns the code that Python exits with if nobody catches this exception."""
    if isinstance(error, SystemExit) and isinstance(error.code, int | None):
        return error.code or 0
    return 1


def _end_quietly(loop: OwnLoop) -> None:
    # If this fails, the caller's own `end` tries again, and raises the error.
    with suppress(KubedrillError):
        loop.end("time limit")
