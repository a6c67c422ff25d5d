"""Plans one Episode, runs the phases that kubedrill.episode.phases.order lists, and grades the record.

A restarted operator runs the phase in the Episode's status again from its start.
"""

import json
import logging
import shutil
from collections.abc import Callable
from datetime import datetime

from pydantic import ValidationError

from kubedrill.agents.baselines.builtin import live_script
from kubedrill.agents.support.secrets import Secrets
from kubedrill.certification.scripted import certification_script
from kubedrill.episode import cluster_objects
from kubedrill.episode.context import HIDDEN_VALUES, EpisodeContext
from kubedrill.episode.phases.order import phases_of
from kubedrill.errors import InfrastructureError, InputError, KubedrillError
from kubedrill.files.atomic import write_whole
from kubedrill.grading.grade import grade
from kubedrill.grading.key import key_of
from kubedrill.kube.api import EPISODE
from kubedrill.model.base import KubeObject
from kubedrill.model.episode import AgentSpec, EpisodeSpec, EpisodeStatus, Phase
from kubedrill.model.plan import Plan
from kubedrill.model.problems import ProblemsError, problems_in
from kubedrill.record.key import KEY_FILE
from kubedrill.record.result import Result
from kubedrill.sandbox.exits import judge_exit
from kubedrill.trajectory import write_trajectory
from kubedrill_operator import pending
from kubedrill_operator.episode_status import StatusWriter, is_published
from kubedrill_operator.installation import Installation

log = logging.getLogger(__name__)

_WAITING = "waiting for a slot and for spare CPU"
_WAITING_ALONE = "waiting until no other Episode runs or is kept"


class StoppedError(BaseException):
    """Raised when the Episode is deleted or the operator stops. `except Exception` must not catch it."""


def _with_script(agent: AgentSpec, plan: Plan) -> AgentSpec:
    """Fills in the script of an agent that the Episode only names. Some scripts are written from the Plan."""
    if agent.script is not None or agent.outside:
        return agent
    script = certification_script(agent, plan) if agent.certification else live_script(agent.name, plan)
    return agent.model_copy(update={"script": script})


class Driver:
    def __init__(self, installation: Installation, name: str, uid: str, sleep: Callable[[float], None]) -> None:
        self._installation, self._api = installation, installation.api
        self._name, self._uid, self._sleep = name, uid, sleep
        self._record, self._scratch = installation.folders(uid)
        self._status_writer = StatusWriter(self._api, self._episode, self._record)

    def run(self) -> None:
        if not self._status().phase.is_final:
            try:
                result = self._play()
            except Exception as error:
                # Whatever went wrong, the Episode must end and say why, or its slot would be held for ever.
                # The sleep raises instead if the error came from a deletion or a shutdown.
                self._sleep(0)
                log.exception("Episode %s failed", self._name)
                result = self._failure(error)
            if not self._is_kept():
                self._undo()
            self._finish(result)
        if not self._is_kept():
            self._installation.delete_namespaces(self._uid)

    def _failure(self, error: Exception) -> Result:
        """Returns the result of an Episode that this error has ended."""
        reason = str(error) if isinstance(error, KubedrillError) else f"the operator failed: {error!r}"
        created_at = datetime.fromisoformat(str(self._episode()["metadata"]["creationTimestamp"])).timestamp()
        is_infrastructure = isinstance(error, InfrastructureError)
        if not is_infrastructure and self._api.started_at() > created_at:
            is_infrastructure, reason = True, f"the API server restarted, and then: {reason}"
        try:
            spec = self._spec()
        except InputError:
            spec = EpisodeSpec.model_construct(scenario=str(self._episode()["spec"]["scenario"]))
        return Result(
            scenario=spec.scenario,
            agent=spec.agent.name if spec.agent else None,
            mode=spec.conditions.mode,
            conditions=spec.conditions.named,
            status="error",
            error=f"in {self._status().phase}: {reason}",
            error_source="testbed",
            mishap=is_infrastructure,
        )

    def _undo(self) -> None:
        """Undoes the Fault's changes outside the shop. The Episode keeps its slot while kopf retries a failure."""
        try:
            cluster_objects.undo(self._api, self._scratch)
        except KubedrillError as error:
            self._say(f"the Fault's changes to the cluster could not be undone: {error}"[:2000])
            raise

    def _is_kept(self) -> bool:
        return bool(self._episode()["spec"].get("keep"))

    def _play(self) -> Result | None:
        """Plans, plays and grades the Episode. Returns None for a capture, which has no result."""
        spec = self._spec()
        if not (plan := self._record.read_plan()):
            plan = pending.plan_episode(self._installation, self._uid, spec, self._sleep, self._wait_for)
            self._record.save("plan.json", plan)
        if not plan.ticket:
            write_whole(self._record.root / KEY_FILE, key_of(plan).as_yaml())
        agent = _with_script(spec.agent, plan) if spec.agent else None
        context = EpisodeContext(
            self._api,
            plan,
            self._record,
            self._scratch,
            self._spec,
            self._say,
            self._sleep,
            self._installation.admission,
        )
        if self._status().phase is Phase.PENDING:
            message = _WAITING_ALONE if plan.runs_alone else _WAITING
            names, folder = plan.namespaces, str(self._record.root)
            self._status_writer.enter(
                EpisodeStatus(message=message, namespaces=names, alone=plan.runs_alone, folder=folder)
            )
            while not self._installation.slots.admit(self._name):
                self._sleep(1)

        predecessor = pending.predecessor(self._installation, plan.after) if plan.after else None
        work = phases_of(plan, agent, capture=spec.capture, predecessor=predecessor, hold=self._hold)
        phases = list(work)
        for phase in phases[phases.index(self._status().phase) :]:
            self._status_writer.enter(EpisodeStatus(phase=phase))
            for do in work[phase]:
                do(context)
        return None if spec.capture else judge_exit(grade(self._record.read()), self._record)

    def _wait_for(self, what: str) -> None:
        self._status_writer.enter(EpisodeStatus(message=f"waiting for {what}"))

    def _hold(self, context: EpisodeContext) -> None:
        """Waits while spec.hold is set, and at the longest until the Episode expires."""
        if self._spec().hold:
            context.mark("held")
            self._status_writer.enter(
                EpisodeStatus(phase=Phase.PROVISIONING, message="ready for its turn", prepared=True)
            )
            while self._spec().hold:
                self._sleep(0.5)
        if "held" in self._record.marks():
            context.mark("released")

    def _finish(self, result: Result | None) -> None:
        """Zips the record for the host to download, and sets the Episode's final phase."""
        if result:
            self._record.save_result(result)
        if (hidden := self._scratch.part(HIDDEN_VALUES)).exists():
            Secrets.of(json.loads(hidden.read_text())).hide_everywhere(self._record.root)
        # This copy is for the ConfigMap. A host writes its own, with the provenance and its agent's transcript.
        if result and is_published(self._episode()):
            write_trajectory(self._record, result)
        archive = shutil.make_archive(str(self._record.root.with_name("record")), "zip", self._record.root)
        self._status_writer.finish(result, archive)

    def _episode(self) -> KubeObject:
        episode = self._api.get(EPISODE, self._name)
        if episode is None or episode["metadata"]["uid"] != self._uid:
            raise StoppedError
        return episode

    def _spec(self) -> EpisodeSpec:
        try:
            return EpisodeSpec.model_validate(self._episode()["spec"])
        except ValidationError as error:
            # The CRD's schema cannot express all that the model checks.
            raise InputError(f"the Episode's spec is wrong: {ProblemsError(problems_in(error))}") from None

    def _status(self) -> EpisodeStatus:
        return EpisodeStatus.model_validate(self._episode().get("status", {}))

    def _say(self, message: str) -> None:
        self._api.merge(EPISODE, f"{self._name}/status", {"status": {"message": message}})
