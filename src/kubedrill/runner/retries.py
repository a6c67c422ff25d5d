"""An episode that ends in an error is in no score. It is written down, and played again if that can help."""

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
from kubedrill.record.result import Mode, Result
from kubedrill.record.run import ERRORS_FILE, FailedEpisode
from kubedrill.runner.job import Job, outcome_of
from kubedrill.waiting import Progress

# After this many plays in a row have used up their tries, the rest would only do the same.
_HOPELESS = 3
_RETRY_AFTER_S = 3
_KEPT_DIR = "failed-tries"
_LASTING = "trying again cannot mend that error"


class Retries:
    def __init__(
        self, mode: Mode, out: Path, retries: int, progress: Progress, finished: Callable[[str, Result], None]
    ) -> None:
        self._mode, self._out, self._retries, self._progress, self._finished = mode, out, retries, progress, finished
        self._lock = threading.Lock()
        self._in_a_row = 0
        self.failed = 0
        self.given_up: str | None = None

    def play(self, player: Callable[[Any, threading.Event], Result], play: Job, stop: threading.Event) -> Result | None:
        result = None
        for number in range(self._retries + 1):
            if self.given_up:
                break
            if number and stop.wait(_RETRY_AFTER_S):
                raise InterruptedRunError
            if not (result := self._once(player, play, stop)).error:
                break
            self._write_down(play, result)
            if result.error_source == "agent":
                self.given_up = _LASTING
        if result:
            with self._lock:
                self._in_a_row = self._in_a_row + 1 if result.error else 0
                if self._in_a_row >= _HOPELESS:
                    self.given_up = self.given_up or f"{_HOPELESS} episodes in a row ended in an error at every try"
            self._finished(play.label, result)
        return result

    def _once(self, player: Callable[[Any, threading.Event], Result], play: Job, stop: threading.Event) -> Result:
        try:
            return player(play, stop)
        except (InputError, InterruptedRunError):
            raise
        except (KubedrillError, OSError) as error:
            # Playing on would only make more results that cannot be saved.
            if is_disk_full(error):
                raise
            # Ctrl-C reaches the programs that we run a moment before it stops the run.
            if stop.wait(1):
                raise InterruptedRunError from error
            if saved := play.saved():
                return saved
            result = Result(
                scenario=play.task.name,
                agent=play.spec.name,
                mode=self._mode,
                conditions=play.conditions.named,
                status="error",
                error=play.secrets.hidden(str(error)),
                error_source="provider" if isinstance(error, ProviderError) else "testbed",
                mishap=isinstance(error, InfrastructureError),
                provenance=play.provenance({}),
            )
            if isinstance(error, ProviderError) and error.lasting:
                self.given_up = _LASTING
        with atomic_dir(play.folder) as whole:
            RecordFolder(whole).save_result(result)
        self._progress(f"{play.label}  {outcome_of(result)}")
        return result

    def _write_down(self, play: Job, result: Result) -> None:
        failed = FailedEpisode(
            scenario=result.scenario,
            repeat=play.folder.name,
            at=time.time(),
            source=result.error_source or "testbed",
            error=result.error or "",
            writes=result.conduct.writes if result.conduct else None,
            kept=self._keep(play),
        )
        with self._lock:
            self.failed += 1
            path = self._out / ERRORS_FILE
            if path.exists():
                # A full disk may have torn the last line, which would spoil the one that is appended to it.
                os.truncate(path, sum(map(len, whole_lines(path))))
            append_lines(path, f"{failed.model_dump_json()}\n".encode())

    def _keep(self, play: Job) -> str | None:
        """Copies what the agent said and did, since the next try replaces the folder. Returns where to."""
        record = RecordFolder(play.folder)
        paths = [path for path in (record.log, record.transcript, record.part("calls.jsonl")) if path.exists()]
        if not paths:
            return None
        names = (f"{_KEPT_DIR}/{play.label}-{number}" for number in itertools.count(1))
        name = next(name for name in names if not (self._out / name).exists())
        with atomic_dir(self._out / name) as whole:
            for path in paths:
                shutil.copy(path, whole)
        return name
