"""Plays episodes of one task in sequence, each taking over the shop of the one before."""

import threading
from dataclasses import dataclass, field, replace
from typing import Self

from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Result
from kubedrill.runner.live.client import LiveEpisode, Testbed
from kubedrill.runner.live.session import LiveJob, play_live
from kubedrill.waiting import Progress


@dataclass(frozen=True)
class SharedShop:
    """A shop that episodes take over in turn. Call `discard` after one whose changes cannot be undone."""

    testbed: Testbed
    progress: Progress
    stop: threading.Event
    episodes: list[LiveEpisode] = field(default_factory=list)
    """The Episodes that have used the current shop."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.discard()

    def play(self, job: LiveJob) -> Result:
        if saved := job.saved():
            return saved
        # Nothing takes the entries of a provider's ledger back, or puts an AWS account back as it was.
        if any(fault.spec.consequences or fault.spec.cloud for fault in job.task.faults):
            self.discard()
        if self.episodes:
            result = self._play(job, after=self.episodes[-1])
            # An episode that failed before the page has tested nothing, so a fresh shop is no second chance.
            if "paged" in RecordFolder(job.folder).marks():
                return result
            self.discard()
        return self._play(job, after=None)

    def discard(self) -> None:
        while self.episodes:
            self.episodes.pop().delete()

    def _play(self, job: LiveJob, after: LiveEpisode | None) -> Result:
        result, episode = play_live(self.testbed, replace(job, keep=True), self.progress, self.stop, after)
        self.episodes.append(episode)
        return result
