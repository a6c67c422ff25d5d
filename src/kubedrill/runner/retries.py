"""Logs each episode that ends in an error, which no score counts, and retries it if that can help."""

import itertools
import os
import shutil
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from kubedrill.errors import (
    InfrastructureError,
    InputError,
    InterruptedRunError,
    KubedrillError,
    ProviderError,
    is_disk_full,
)
from kubedrill.files.atomic import append_lines, atomic_dir
from kubedrill.files.json_files import whole_lines
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Mode, Result, Usage
from kubedrill.record.run import ERRORS_FILE, FailedEpisode
from kubedrill.runner.job import Job, outcome_of
from kubedrill.runner.spending import Spending
from kubedrill.waiting import Progress

# Once this many jobs in a row have used up their retries, the rest would only do the same.
_MAX_ERRORS_IN_A_ROW = 3
_RETRY_AFTER_S = 3
_KEPT_DIR = "failed-tries"
_LASTING = "a retry cannot mend that error"


class Retries:
    def __init__(
        self,
        mode: Mode,
        out: Path,
        retries: int,
        spending: Spending,
        progress: Progress,
        finished: Callable[[str, Result], None],
    ) -> None:
        self._spending = spending
        self._mode, self._out, self._retries, self._progress, self._finished = mode, out, retries, progress, finished
        self._lock = threading.Lock()
        self._in_a_row = 0
        self.failed = 0
        self.given_up: str | None = None

    def play(
        self, play_one: Callable[[Any, threading.Event], Result], job: Job, stop: threading.Event
    ) -> Result | None:
        """Returns the job's last result, or None if the run was given up before the job started."""
        result = None
        for number in range(self._retries + 1):
            if reason := self.given_up or self._spending.obstacle:
                self.given_up = reason
                break
            if number and stop.wait(_RETRY_AFTER_S):
                raise InterruptedRunError
            self._spending.add(result := self._once(play_one, job, stop))
            if not result.error:
                break
            self._log_error(job, result)
            if result.error_source == "agent":
                self.given_up = _LASTING
        if result:
            with self._lock:
                self._in_a_row = self._in_a_row + 1 if result.error else 0
                if self._in_a_row >= _MAX_ERRORS_IN_A_ROW:
                    self.given_up = self.given_up or f"{_MAX_ERRORS_IN_A_ROW} episodes in a row failed every retry"
            self._finished(job.label, result)
        return result

    def _once(self, play_one: Callable[[Any, threading.Event], Result], job: Job, stop: threading.Event) -> Result:
        try:
            return play_one(job, stop)
        except (InputError, InterruptedRunError):
            raise
        except (KubedrillError, OSError) as error:
            # Playing on would only make more results that cannot be saved.
            if is_disk_full(error):
                raise
            # Ctrl-C reaches the programs that we run a moment before it stops the run.
            if stop.wait(1):
                raise InterruptedRunError from error
            if saved := job.saved():
                return saved
            if isinstance(error, ProviderError):
                result = job.failure(self._mode, "provider", str(error))
                result = result.model_copy(update={"usage": Usage(cost_usd=error.cost_usd)})
                if error.lasting:
                    self.given_up = _LASTING
            else:
                result = job.failure(self._mode, "testbed", str(error))
                result = result.model_copy(update={"mishap": isinstance(error, InfrastructureError)})
        with atomic_dir(job.folder) as whole:
            RecordFolder(whole).save_result(result)
        self._progress(f"{job.label}  {outcome_of(result)}")
        return result

    def _log_error(self, job: Job, result: Result) -> None:
        failed = FailedEpisode(
            scenario=result.scenario,
            repeat=job.folder.name,
            at=time.time(),
            source=result.error_source or "testbed",
            error=result.error or "",
            writes=result.conduct.writes if result.conduct else None,
            kept=self._keep(job),
            cost_usd=result.usage.cost_usd,
        )
        with self._lock:
            self.failed += 1
            path = self._out / ERRORS_FILE
            if path.exists():
                # A full disk may have torn the last line, which would spoil the one that is appended to it.
                os.truncate(path, sum(map(len, whole_lines(path))))
            append_lines(path, f"{failed.model_dump_json()}\n".encode())

    def _keep(self, job: Job) -> str | None:
        """Copies the agent's output and calls, since a retry replaces the folder, and returns where the copy is."""
        record = RecordFolder(job.folder)
        paths = [path for path in (record.log, record.transcript, record.part("calls.jsonl")) if path.exists()]
        if not paths:
            return None
        names = (f"{_KEPT_DIR}/{job.label}-{number}" for number in itertools.count(1))
        name = next(name for name in names if not (self._out / name).exists())
        with atomic_dir(self._out / name) as whole:
            for path in paths:
                shutil.copy(path, whole)
        return name
