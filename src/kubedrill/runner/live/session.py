"""Plays on the cluster. An Episode outlives a command that is killed, so the same play takes it up again."""

import hashlib
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from kubedrill.agents.protocol import Page
from kubedrill.agents.support.access import GatewayAccess
from kubedrill.agents.support.clock import Clock
from kubedrill.agents.support.secrets import TASK_FILES, Secrets
from kubedrill.catalogue.lookup import Task
from kubedrill.errors import KubedrillError
from kubedrill.files.atomic import atomic_dir, write_whole
from kubedrill.files.json_files import read_model
from kubedrill.fingerprints import grading_version, shop_version
from kubedrill.grading.grade import grade
from kubedrill.model.base import digest
from kubedrill.model.episode import AgentSpec, EpisodeSpec, EpisodeStatus, Phase
from kubedrill.record.ending import Ending
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Provenance, Result
from kubedrill.runner.job import Job, outcome_of
from kubedrill.runner.live.approvals import Approver, approving
from kubedrill.runner.live.client import LiveEpisode, Testbed
from kubedrill.runner.live.telemetry_export import Stream, Telemetry
from kubedrill.runner.pool import finish_all
from kubedrill.runner.turns import Turns
from kubedrill.sandbox.exits import judge_exit
from kubedrill.waiting import Progress, sleep_unless

_ANSWERED = (Phase.VERIFYING, Phase.GRADED)


@dataclass(frozen=True)
class LiveJob(Job):
    task: Task
    keep: bool = False
    telemetry: Telemetry | None = None
    approver: Approver | None = None
    turns: Turns | None = None

    @property
    def key(self) -> str | None:
        """What its Episode is known by. One that is kept belongs to a series, and cannot be taken up alone."""
        parts = (str(self.folder.resolve()), digest(self.spec, self.conditions), self.task.digest, self.time_limit_s)
        # An Episode from before an upgrade would otherwise be recorded under the new versions.
        versions = (shop_version(), grading_version())
        return None if self.keep else hashlib.sha256(repr((*parts, *versions)).encode()).hexdigest()[:32]

    @property
    def ending_file(self) -> Path:
        """Holds what the host's agent left, until the record is here to take it."""
        return self.folder.with_name(f".{self.folder.name}.ending.json")

    def live_provenance(self, testbed: Testbed, images: Mapping[str, str]) -> Provenance:
        provenance = self.provenance(images, shop=shop_version(), kubernetes=testbed.api.version())
        options = provenance.options | (self.telemetry.options if self.telemetry else {})
        return provenance.model_copy(update={"uncertified": self.task.uncertified, "options": options})

    def can_go_on(self, episode: LiveEpisode) -> bool:
        phase = episode.status().phase
        if episode.is_held():
            return False
        if self.profile:
            return self.ending_file.exists() and phase is not Phase.ERROR
        return phase in _ANSWERED if self.telemetry else phase is not Phase.ERROR


def clear_away(testbed: Testbed, plays: Sequence[LiveJob]) -> None:
    """The Episodes of these plays that cannot be taken up, and would hold a slot."""
    by_key = {play.key: play for play in plays}
    for key, episode in testbed.left_behind():
        if key in by_key and not by_key[key].can_go_on(episode):
            episode.delete()


class LiveSession:
    def __init__(
        self,
        testbed: Testbed,
        play: LiveJob,
        progress: Progress,
        stop: threading.Event,
        after: LiveEpisode | None = None,
    ) -> None:
        self._play, self._progress, self._stop = play, progress, stop
        self._clock = Clock(play.time_limit_s, stop, play.conditions)
        # What the host does for the Episode until its agent has ended.
        self._attending = ExitStack()
        self._stream: Stream | None = None
        self._is_collected = False
        earlier = (episode for key, episode in testbed.left_behind() if key == play.key and play.can_go_on(episode))
        self._earlier = next(earlier, None)
        if self._earlier:
            progress(f"{play.label}  Taking up the Episode of an earlier run")
        else:
            play.ending_file.unlink(missing_ok=True)
        spec = EpisodeSpec(
            scenario=play.task.name,
            agent=play.spec,
            time_limit_s=play.time_limit_s,
            keep=play.keep,
            after=after.name if after else None,
            remote_write=bool(play.telemetry and play.telemetry.remote_write),
            conditions=play.conditions,
            hold=play.turns is not None,
        )
        self.episode = self._earlier or testbed.start(play.task, spec, play.key, sleep_unless(stop))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._attending.close()
        if self._is_collected:
            return
        play = self._play
        # The first error is the one to report.
        with suppress(KubedrillError):
            answered = play.ending_file.exists() if play.profile else self.episode.status().phase in _ANSWERED
            # Once the agent's work is done, the Episode ends by itself, and its record waits for the same command.
            if play.keep or not answered:
                self.episode.delete()

    def play(self) -> Result:
        if self._earlier and self._play.profile:
            # The command may have been killed between saving the ending and sending it.
            self._submit(read_model(self._play.ending_file, Ending))
        elif self._open().phase is Phase.OPEN and not isinstance(self._play.agent, AgentSpec):
            self.end(self._play.agent.attend(self._page()))
        return self.result()

    def page(self) -> Page:
        if (status := self._open()).phase is not Phase.OPEN:
            raise KubedrillError(f"the incident could not be opened: {status.message or status.phase}")
        return self._page()

    def end(self, ending: Ending) -> None:
        if self._stream and self._stream.error:
            raise self._stream.error
        # What can be hidden in the answer depends on the task, so that is left until it is sent.
        texts, hidden = {"log": ending.log, "transcript": ending.transcript}, self._play.secrets.hidden
        ending = ending.model_copy(update={name: hidden(text) for name, text in texts.items() if text})
        write_whole(self._play.ending_file, ending.model_dump_json())
        self._submit(ending)

    def result(self) -> Result:
        self._follow(Phase.VERIFYING)
        self._attending.close()
        # For an agent of the host's, what counts is the stream while it worked, which `end` has checked.
        if self._stream and not self._play.profile and (error := self._stream.error):
            self.episode.delete()
            raise error
        self._follow(Phase.GRADED)
        with atomic_dir(self._play.folder) as whole:
            self.episode.download(whole)
            result = self._complete(RecordFolder(whole))
        self._is_collected = True
        self._play.ending_file.unlink(missing_ok=True)
        if not self._play.keep:
            self.episode.delete()
        return result

    def _follow(self, until: Phase, *, or_prepared: bool = False) -> EpisodeStatus:
        def say(step: str) -> None:
            self._progress(f"{self._play.label}  {step}")

        open_s = self._play.time_limit_s + self._play.conditions.most_waiting_s
        return self.episode.follow(say, until=until, or_prepared=or_prepared, open_s=open_s, stop=self._stop)

    def _access(self) -> GatewayAccess:
        names = self.episode.status().namespaces
        assert names, "an Episode has them from before it is admitted"
        return GatewayAccess(self.episode.testbed.cluster.kubectl, names)

    def _open(self) -> EpisodeStatus:
        play = self._play
        if play.turns and not self._earlier and not self._follow(Phase.STEADY, or_prepared=True).phase.is_final:
            self._progress(f"{play.label}  Provisioning: ready for its turn")
            self._attending.enter_context(play.turns.taken(self._stop))
            self.episode.let_go()
        if play.telemetry and not self._earlier and not self._follow(Phase.STEADY).phase.is_final:
            self._stream = self._attending.enter_context(play.telemetry.stream(self._access(), self._progress))
        status = self._follow(Phase.OPEN)
        if play.approver and status.phase is Phase.OPEN:
            self._attending.enter_context(approving(self._access(), play.label, play.approver, self._clock.excuse))
        return status

    def _page(self) -> Page:
        access = self._access()
        task = access.workbench.get("task.md", max_bytes=2**20) or ""
        if self._stream:
            self._stream.catch_up()
        self._progress(f"{self._play.label}  Open: {self._play.spec.name} is at work")
        return Page(
            task, self._clock, lambda: nullcontext(access.workbench), access, is_ticket=self._play.task.is_ticket
        )

    def _submit(self, ending: Ending) -> None:
        if self.episode.status().phase is Phase.OPEN:
            sendable = without_secrets(ending, self._play.secrets, lambda: self.episode.read_from_record(TASK_FILES))
            self.episode.end(sendable.as_spec())

    def _complete(self, record: RecordFolder) -> Result:
        """Adds what only the host has and nothing grades: the provenance, and its agent's log and transcript."""
        play, result = self._play, read_model(record.result, Result)
        testbed = self.episode.testbed
        images = (record.read_plan() or testbed.cluster).images.model_dump()
        provenance = play.live_provenance(testbed, images)
        record.save("provenance.json", provenance)
        if play.ending_file.exists():
            read_model(play.ending_file, Ending).save_output(record)
        if play.secrets.hide_in(record) and result.error_source != "testbed":
            # The agent itself has put a key into the cluster. The operator, which is never told the keys, may have
            # quoted a piece of it that no search would find. Only then is the result made again, from the clean record.
            result = judge_exit(grade(record.read()), record)
        result = result.model_copy(update={"provenance": provenance})
        record.save_result(result)
        return result


def without_secrets(ending: Ending, secrets: Secrets, read_task: Callable[[], str]) -> Ending:
    """Hides the keys in the graded parts of an ending. `read_task` is called only if a key is found in them."""
    files = ending.handover.files if ending.handover else []
    if all(secrets.hidden(text) == text for text in (ending.answer or "", *files)):
        return ending
    hidden = secrets.absent_from(read_task()).hidden
    handover = ending.handover and ending.handover.model_copy(update={"files": list(map(hidden, files))})
    return ending.model_copy(update={"answer": ending.answer and hidden(ending.answer), "handover": handover})


def play_live(
    testbed: Testbed, play: LiveJob, progress: Progress, stop: threading.Event, after: LiveEpisode | None = None
) -> tuple[Result, LiveEpisode]:
    """The caller deletes an Episode that is kept."""
    with LiveSession(testbed, play, progress, stop, after) as shift:
        result = shift.play()
    progress(f"{play.label}  {outcome_of(result)}")
    return result, shift.episode


def live_player(
    plays: Sequence[LiveJob], progress: Progress, turns: Turns | None = None
) -> Callable[[LiveJob, threading.Event], Result]:
    """Brings up all that these plays need."""
    testbed = Testbed.up(progress, [fault for play in plays for fault in play.task.faults])
    clear_away(testbed, plays)

    def play_one(play: LiveJob, stop: threading.Event) -> Result:
        testbed.await_api(sleep_unless(stop))
        # A try that lost the cluster could not delete its Episode.
        clear_away(testbed, [play])
        return play_live(testbed, replace(play, turns=turns), progress, stop)[0]

    return play_one


def play_all(plays: Sequence[LiveJob], progress: Progress, *, parallel: int = 1) -> list[Result]:
    """Each once, with no second try."""
    return finish_all(plays, lambda left: live_player(left, progress), progress, parallel=parallel)
