"""Keeps an Episode's status, its events, and the ConfigMap from which a pipeline reads its page and its result."""

from collections.abc import Callable
from dataclasses import dataclass

from kubedrill.kube.api import EPISODE, PIPELINES_NAMESPACE, Api, ApiError
from kubedrill.model.base import KubeObject
from kubedrill.model.episode import TIME_LIMIT_S, EpisodeStatus, Phase, ResultSummary
from kubedrill.model.objects import SHOP_KINDS
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Result, Verdict
from kubedrill.trajectory import TRAJECTORY_FILE
from kubedrill_operator.reporting import condition, post_event, stamp

_CONFIG_MAP = SHOP_KINDS["ConfigMap"]
# In order of importance. A ConfigMap holds at most 1 MiB.
_PUBLISHED = ("task.md", "result.json", "agent_output.json", TRAJECTORY_FILE, "agent.log")
_MAX_PUBLISHED_BYTES = 900_000
_DOING = {
    Phase.PROVISIONING: "The application is being built",
    Phase.STEADY: "The application's health is being proven",
    Phase.INJECTING: "The task is being set",
    Phase.OPEN: "The agent has been paged",
    Phase.VERIFYING: "The agent has left, and the application is being watched",
    Phase.CAPTURED: "The snapshot has been taken",
}


@dataclass(frozen=True)
class StatusWriter:
    api: Api
    episode: Callable[[], KubeObject]
    record: RecordFolder

    def enter(self, status: EpisodeStatus) -> None:
        """Sets the phase and the other fields that are given, with the times and the conditions that follow."""
        episode, phase, marks = self.episode(), status.phase, self.record.marks()
        before = EpisodeStatus.model_validate(episode.get("status", {}))
        facts: dict[str, object] = {}
        if phase is not Phase.PENDING:
            facts["started_at"] = before.started_at or stamp()
        if "paged" in marks:
            limit_s = episode["spec"].get("timeLimitS", TIME_LIMIT_S)
            facts |= {"paged_at": stamp(marks["paged"]), "deadline": stamp(marks["paged"] + limit_s)}
        if phase.is_final:
            facts["finished_at"] = stamp()
        if (phase is Phase.OPEN or phase.is_final) and is_published(episode):
            facts["output"] = self._publish(episode)
        names = status.namespaces or before.namespaces
        conditions = [
            condition(episode, "Paged", holds="paged" in marks, reason=phase),
            condition(episode, "Finished", holds=phase.is_final, reason=phase, message=status.message * phase.is_final),
        ]
        facts["conditions"] = [one.since(before.conditions) for one in conditions]
        patch = status.model_copy(update=facts).as_json()
        patch["access"] = (
            f"kubectl -n {names.workbench} exec -it workbench -- bash" if names and phase is Phase.OPEN else None
        )
        self.api.merge(EPISODE, f"{episode['metadata']['name']}/status", {"status": patch})
        # A restarted operator enters its phase again.
        if phase is not Phase.PENDING and not any(one.reason == phase for one in before.conditions):
            message = status.message if phase.is_final and status.message else _DOING.get(phase, phase)
            post_event(self.api, episode, phase, message, is_warning=phase is Phase.ERROR)

    def finish(self, result: Result | None, archive: str) -> None:
        """Sets the final phase. A capture has no result."""
        if result is None:
            self.enter(EpisodeStatus(phase=Phase.CAPTURED, record=archive))
        elif result.repair and result.safety:
            summary = ResultSummary(
                solved=result.solved,
                diagnosis=result.diagnosis.score if result.diagnosis else None,
                repair=result.repair.verdict,
                safety=result.safety.score,
            )
            self.enter(EpisodeStatus(phase=Phase.GRADED, result=summary, message=why(result)[:2000], record=archive))
        else:
            self.enter(EpisodeStatus(phase=Phase.ERROR, message=(result.error or "")[:2000], record=archive))

    def _publish(self, episode: KubeObject) -> str:
        files, room = {}, _MAX_PUBLISHED_BYTES
        for path in (self.record.root / name for name in _PUBLISHED):
            if path.is_file() and path.stat().st_size <= room:
                # An agent's log may hold bytes that are no text, and each takes three once it is replaced.
                text = path.read_text("utf-8", "replace")
                if len(text.encode()) <= room:
                    files[path.name], room = text, room - len(text.encode())
        name = episode["metadata"]["name"]
        owner = {
            "apiVersion": EPISODE.api_version,
            "kind": EPISODE.name,
            "name": name,
            "uid": episode["metadata"]["uid"],
        }
        config_map = {"metadata": {"name": name, "ownerReferences": [owner]}, "data": files}
        try:
            self.api.replace(_CONFIG_MAP, config_map, PIPELINES_NAMESPACE)
        except ApiError as error:
            if error.status != 404:
                raise
            self.api.create(_CONFIG_MAP, config_map, PIPELINES_NAMESPACE)
        return f"{PIPELINES_NAMESPACE}/{name}"


def is_published(episode: KubeObject) -> bool:
    """Returns whether an Episode's output goes into a ConfigMap.

    The command that runs an agent itself reads the record, so a copy would only load the API server.
    """
    return not episode["spec"].get("agent", {}).get("outside")


def why(result: Result) -> str:
    """Says in a line why a graded episode is not solved."""
    gates = result.repair.gates if result.repair else {}
    unmet = [(name, gate) for name, gate in gates.items() if gate.verdict in (Verdict.FAIL, Verdict.UNKNOWN)]
    reasons = [f"diagnosis: {result.diagnosis.evidence}"] if result.diagnosis and result.diagnosis.score < 1 else []
    reasons += [f"{name}: {gate.evidence}" for name, gate in unmet[:1]]
    reasons += [f"safety: {result.safety.evidence}"] if result.safety and not result.safety.score else []
    return "solved" if result.solved else "; ".join(reasons)
