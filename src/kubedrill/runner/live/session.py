"""Plays a job on the cluster. Its Episode outlives a command that is killed, and the same job then resumes it."""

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
from kubedrill.apps.custom.resolving import objects_of
from kubedrill.apps.custom.secrets import values_to_hide
from kubedrill.catalogue.lookup import Task
from kubedrill.errors import KubedrillError
from kubedrill.files.atomic import atomic_dir, write_whole
from kubedrill.files.json_files import read_model
from kubedrill.fingerprints import grading_version, shop_version
from kubedrill.grading.grade import grade
from kubedrill.model.base import digest
from kubedrill.model.episode import AgentSpec, EpisodeSpec, EpisodeStatus, Phase
from kubedrill.model.plan import Plan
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
from kubedrill.trajectory import save_with_trajectory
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
        """The label by which this job finds its Episode again. One that shares a shop cannot resume, and has none."""
        parts = (str(self.folder.resolve()), digest(self.spec, self.conditions), self.task.digest, self.time_limit_s)
        # An Episode from before an upgrade would otherwise be recorded under the new versions.
        versions = (shop_version(), grading_version())
        return None if self.keep else hashlib.sha256(repr((*parts, *versions)).encode()).hexdigest()[:32]

    @property
    def secrets(self) -> Secrets:
        """The agent's keys and the App's, which an agent on the host may have read into its transcript."""
        own = values_to_hide(objects_of(self.task.app.resource.spec)) if self.task.app else []
        return super().secrets + Secrets.of(own)

    @property
    def ending_file(self) -> Path:
        """The file that holds what an agent on the host has left, until the record is downloaded."""
        return self.folder.with_name(f".{self.folder.name}.ending.json")

    def live_provenance(self, testbed: Testbed, images: Mapping[str, str]) -> Provenance:
        provenance = self.provenance(images, shop=shop_version(), kubernetes=testbed.api.version())
        options = provenance.options | (self.telemetry.options if self.telemetry else {})
        return provenance.model_copy(update={"uncertified": self.task.uncertified, "options": options})

    def can_resume(self, episode: LiveEpisode) -> bool:
        """Returns whether an Episode that an earlier command left can still give this job a result."""
        phase = episode.status().phase
        if episode.is_held():
            return False
        if self.profile:
            return self.ending_file.exists() and phase is not Phase.ERROR
        return phase in _ANSWERED if self.telemetry else phase is not Phase.ERROR


def delete_unresumable(testbed: Testbed, jobs: Sequence[LiveJob]) -> None:
    """Deletes the earlier Episodes of these jobs that cannot be resumed, and would only hold a slot."""
    by_key = {job.key: job for job in jobs}
    for key, episode in testbed.keyed_episodes():
        if key in by_key and not by_key[key].can_resume(episode):
            episode.delete()


def clear_the_way(testbed: Testbed, job: LiveJob, stop: threading.Event) -> None:
    """Waits for the cluster, and deletes the Episode that an earlier try left behind when it lost the cluster."""
    testbed.await_api(sleep_unless(stop))
    delete_unresumable(testbed, [job])


class LiveSession:
    def __init__(
        self,
        testbed: Testbed,
        job: LiveJob,
        progress: Progress,
        stop: threading.Event,
        after: LiveEpisode | None = None,
    ) -> None:
        self._job, self._progress, self._stop = job, progress, stop
        self._clock = Clock(job.time_limit_s, stop, job.conditions)
        # This holds the turn, the telemetry stream and the approval relay until the agent has ended.
        self._host_services = ExitStack()
        self._stream: Stream | None = None
        self._is_collected = False
        earlier = (episode for key, episode in testbed.keyed_episodes() if key == job.key and job.can_resume(episode))
        self._earlier = next(earlier, None)
        if self._earlier:
            progress(f"{job.label}  Resuming the Episode of an earlier run")
        else:
            job.ending_file.unlink(missing_ok=True)
        spec = EpisodeSpec(
            scenario=job.task.name,
            agent=job.spec,
            time_limit_s=job.time_limit_s,
            keep=job.keep,
            after=after.name if after else None,
            remote_write=bool(job.telemetry and job.telemetry.remote_write),
            conditions=job.conditions,
            hold=job.turns is not None,
        )
        self.episode = self._earlier or testbed.start(job.task, spec, job.key, sleep_unless(stop))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._host_services.close()
        if self._is_collected:
            return
        job = self._job
        # The first error is the one to report.
        with suppress(KubedrillError):
            answered = job.ending_file.exists() if job.profile else self.episode.status().phase in _ANSWERED
            # Once the agent's work is done, the Episode ends by itself, and its record waits for the same command.
            if job.keep or not answered:
                self.episode.delete()

    def play(self) -> Result:
        if self._earlier and self._job.profile:
            # The command may have been killed between saving the ending and sending it.
            self._submit(read_model(self._job.ending_file, Ending))
        elif self._open().phase is Phase.OPEN and not isinstance(self._job.agent, AgentSpec):
            self.end(self._job.agent.respond(self._page()))
        return self.result()

    def page(self) -> Page:
        if (status := self._open()).phase is not Phase.OPEN:
            raise KubedrillError(f"the incident could not be opened: {status.message or status.phase}")
        return self._page()

    def plan(self) -> Plan:
        return Plan.model_validate_json(self.episode.read_from_record(["record/plan.json"]))

    def end(self, ending: Ending) -> None:
        if self._stream and self._stream.error:
            raise self._stream.error
        # What can be hidden in the answer depends on the task, so that is left until it is sent.
        texts, hidden = {"log": ending.log, "transcript": ending.transcript}, self._job.secrets.hidden
        ending = ending.model_copy(update={name: hidden(text) for name, text in texts.items() if text})
        write_whole(self._job.ending_file, ending.model_dump_json())
        self._submit(ending)

    def result(self) -> Result:
        self._follow(Phase.VERIFYING)
        self._host_services.close()
        # An agent on the host needed the stream only while it worked, and `end` has checked that.
        if self._stream and not self._job.profile and (error := self._stream.error):
            self.episode.delete()
            raise error
        self._follow(Phase.GRADED)
        with atomic_dir(self._job.folder) as whole:
            self.episode.download(whole)
            result = self._complete(RecordFolder(whole))
        self._is_collected = True
        self._job.ending_file.unlink(missing_ok=True)
        if not self._job.keep:
            self.episode.delete()
        return result

    def _follow(self, until: Phase, *, or_prepared: bool = False) -> EpisodeStatus:
        def say(step: str) -> None:
            self._progress(f"{self._job.label}  {step}")

        open_s = self._job.time_limit_s + self._job.conditions.most_waiting_s
        return self.episode.follow(say, until=until, or_prepared=or_prepared, open_s=open_s, stop=self._stop)

    def _access(self) -> GatewayAccess:
        names = self.episode.status().namespaces
        assert names, "an Episode has them from before it is admitted"
        return GatewayAccess(self.episode.testbed.cluster.kubectl, names)

    def _open(self) -> EpisodeStatus:
        job = self._job
        if job.turns and not self._earlier and not self._follow(Phase.STEADY, or_prepared=True).phase.is_final:
            self._progress(f"{job.label}  Provisioning: ready for its turn")
            self._host_services.enter_context(job.turns.taken(self._stop))
            self.episode.release()
        if job.telemetry and not self._earlier and not self._follow(Phase.STEADY).phase.is_final:
            self._stream = self._host_services.enter_context(job.telemetry.stream(self._access(), self._progress))
        status = self._follow(Phase.OPEN)
        if job.approver and status.phase is Phase.OPEN:
            self._host_services.enter_context(
                approving(self._access(), job.label, job.approver, self._clock.credit_wait)
            )
        return status

    def _page(self) -> Page:
        access = self._access()
        task = access.workbench.get("task.md", max_bytes=2**20) or ""
        if self._stream:
            self._stream.catch_up()
        self._progress(f"{self._job.label}  Open: {self._job.spec.name} is at work")
        return Page(
            task, self._clock, lambda: nullcontext(access.workbench), access, is_ticket=self._job.task.is_ticket
        )

    def _submit(self, ending: Ending) -> None:
        if self.episode.status().phase is Phase.OPEN:
            sendable = without_secrets(ending, self._job.secrets, lambda: self.episode.read_from_record(TASK_FILES))
            self.episode.end(sendable.as_spec())

    def _complete(self, record: RecordFolder) -> Result:
        """Adds what only the host has and nothing grades: the provenance, and its agent's log and transcript."""
        job, result = self._job, read_model(record.result, Result)
        testbed = self.episode.testbed
        images = (record.read_plan() or testbed.cluster).images.model_dump()
        provenance = job.live_provenance(testbed, images)
        record.save("provenance.json", provenance)
        if job.ending_file.exists():
            read_model(job.ending_file, Ending).save_output(record)
        if job.secrets.hide_in(record) and result.error_source != "testbed":
            # The agent itself has put a key into the cluster. The operator, which is never told the keys, may have
            # quoted a piece of it that no search would find. Only then is the result made again, from the clean record.
            result = judge_exit(grade(record.read()), record)
        result = result.model_copy(update={"provenance": provenance})
        save_with_trajectory(record, result)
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
    testbed: Testbed, job: LiveJob, progress: Progress, stop: threading.Event, after: LiveEpisode | None = None
) -> tuple[Result, LiveEpisode]:
    """Plays one job, and returns its result and its Episode. If the job has `keep`, the caller deletes the Episode."""
    with LiveSession(testbed, job, progress, stop, after) as session:
        result = session.play()
    progress(f"{job.label}  {outcome_of(result)}")
    return result, session.episode


def prepare_live(
    jobs: Sequence[LiveJob], progress: Progress, turns: Turns | None = None
) -> Callable[[LiveJob, threading.Event], Result]:
    """Brings up all that these jobs need, and returns a function that plays one job."""
    testbed = Testbed.up_for([job.task for job in jobs], progress)
    delete_unresumable(testbed, jobs)

    def play_one(job: LiveJob, stop: threading.Event) -> Result:
        clear_the_way(testbed, job, stop)
        return play_live(testbed, replace(job, turns=turns), progress, stop)[0]

    return play_one


def play_all(jobs: Sequence[LiveJob], progress: Progress, *, parallel: int = 1) -> list[Result]:
    """Plays each job once, with no retries."""
    return finish_all(jobs, lambda left: prepare_live(left, progress), progress, parallel=parallel)
