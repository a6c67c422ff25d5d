"""Runs agents on offline tasks, each in a sandbox of its own."""

import shutil
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from kubedrill import cluster as clusters
from kubedrill.agents.builtin import offline_script
from kubedrill.cluster.sandbox import Sandboxes
from kubedrill.episode.agent_script import AgentScript
from kubedrill.errors import KubedrillError
from kubedrill.grading.grade import grade_offline
from kubedrill.model.base import digest
from kubedrill.model.episode import AgentSpec
from kubedrill.model.key import KEY_FILE
from kubedrill.model.offline import ABOUT_FILE
from kubedrill.model.record import Attempt, RecordFolder, write_whole
from kubedrill.model.result import Result
from kubedrill.suite.episodes import InterruptedRunError
from kubedrill.suite.folders import appearing
from kubedrill.suite.offline_tasks import OfflineTask
from kubedrill.suite.running import finish_all, outcome_of, saved_result
from kubedrill.waiting import Progress

_GRACE_S = 300


@dataclass(frozen=True)
class OfflinePlay:
    label: str
    task: OfflineTask
    agent: AgentSpec
    folder: Path
    time_limit_s: int = 1800

    def saved(self) -> Result | None:
        return saved_result(self.folder, self.agent, self.task.digest)

    @property
    def script(self) -> str:
        return offline_script(self.agent, self.task.about.causes)


def play_offline(plays: Sequence[OfflinePlay], progress: Progress, *, parallel: int = 1) -> list[Result]:
    # An agent that cannot work offline is refused before anything is built.
    scripts = {play.folder: play.script for play in plays}

    def prepare(left: Sequence[OfflinePlay]) -> Callable[[OfflinePlay, threading.Event], Result]:
        sandboxes = clusters.sandboxes(progress)

        def play_one(play: OfflinePlay, stop: threading.Event) -> Result:
            with appearing(play.folder) as folder:
                result = _graded(sandboxes, play, scripts[play.folder], RecordFolder(folder), stop)
                RecordFolder(folder).save_result(result)
            progress(f"{play.label}  {outcome_of(result)}")
            return result

        return play_one

    return finish_all(plays, prepare, progress, parallel=parallel)


def _graded(
    sandboxes: Sandboxes, play: OfflinePlay, script: str, record: RecordFolder, stop: threading.Event
) -> Result:
    task = play.task
    record.mark("admitted", time.time())
    text = f"{task.text}\nYou have {play.time_limit_s} seconds.\n"
    try:
        with sandboxes.open(task.files, play.time_limit_s + _GRACE_S) as workbench:
            workbench.put("task.md", text.encode())
            _attend(AgentScript(workbench), play, script, record, stop)
    except InterruptedRunError:
        raise
    except (KubedrillError, OSError) as error:
        return Result(scenario=task.about.name, agent=play.agent.name, mode="offline", status="error", error=str(error))
    write_whole(record.root / "task.md", text)
    shutil.copyfile(task.key_file, record.root / KEY_FILE)
    record.save(ABOUT_FILE, task.about.model_copy(update={"task_digest": task.digest}))
    record.mark("ended", time.time())
    return grade_offline(record)


def _attend(agent: AgentScript, play: OfflinePlay, script: str, record: RecordFolder, stop: threading.Event) -> None:
    record.mark("paged", time.time())
    deadline = time.monotonic() + play.time_limit_s
    agent.start(script)
    while not (exited := agent.has_exited()) and time.monotonic() < deadline:
        if stop.wait(0.2):
            raise InterruptedRunError("the run was stopped")
    record.mark("answered", time.time())
    attempt = Attempt(
        agent=play.agent.name,
        agent_digest=digest(play.agent),
        ended_by="exit" if exited else "time limit",
        exit_code=agent.exit_code() if exited else None,
    )
    agent.stop()
    if (answer := agent.answer()) is not None:
        write_whole(record.answer, answer)
    write_whole(record.root / "agent.log", agent.log())
    record.save("attempt.json", attempt)
