"""Plays of one task, one after another, each taking over the shop of the one before."""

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
    """The caller gives it up after a play whose effects inside a pod could not be taken back."""

    testbed: Testbed
    progress: Progress
    stop: threading.Event
    episodes: list[LiveEpisode] = field(default_factory=list)
    """Those that have used the current shop."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.give_up()

    def play(self, play: LiveJob) -> Result:
        if saved := play.saved():
            return saved
        if self.episodes:
            result = self._play(play, after=self.episodes[-1])
            # Before the page nothing has been tried, so a fresh shop is no second chance.
            if "paged" in RecordFolder(play.folder).marks():
                return result
            self.give_up()
        return self._play(play, after=None)

    def give_up(self) -> None:
        while self.episodes:
            self.episodes.pop().delete()

    def _play(self, play: LiveJob, after: LiveEpisode | None) -> Result:
        result, episode = play_live(self.testbed, replace(play, keep=True), self.progress, self.stop, after)
        self.episodes.append(episode)
        return result
