"""Plays a Fault's scripted episodes in sequence, and reuses the shop of the one before wherever that is safe."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kubedrill.catalogue.lookup import Task
from kubedrill.certification import fairness, verdicts
from kubedrill.certification.scripted import ScriptedEpisode
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Gate, Result, Verdict
from kubedrill.runner.live.client import Testbed
from kubedrill.runner.live.reuse import SharedShop
from kubedrill.runner.live.session import LiveJob
from kubedrill.waiting import Progress

READ_FROM_IDLE = ("hurts", "snapshot", "evidence", "parts", "trails", "method", "leaks", "silence-alerts")


@dataclass(frozen=True)
class CertificationRun:
    """Collects the checks of one Fault. Two threads may each play some of its episodes."""

    testbed: Testbed
    task: Task
    folder: Path
    thorough: bool
    keep: bool
    progress: Progress
    checks: dict[str, Gate] = field(default_factory=dict)

    def play(self, episodes: Sequence[ScriptedEpisode], stop: threading.Event) -> None:
        """Plays the episodes until a check does not pass, since the Fault must then be changed and certified anew."""
        with SharedShop(self.testbed, self.progress, stop) as shop:
            for episode in episodes:
                if any(check.verdict is not Verdict.PASS for check in list(self.checks.values())):
                    break
                agent = episode.agent(thorough=self.thorough)
                job = LiveJob(f"{self.task.name}/{episode.name}", self.task, agent, self.folder / episode.name)
                self._judge(episode, RecordFolder(job.folder), shop.play(job))
                if episode.leaves_traces and not self.keep:
                    shop.discard()
            if self.keep and shop.episodes and (names := shop.episodes[0].status().namespaces):
                kept = shop.episodes.pop(0)
                kept.release()
                self.progress(f"Kept in {names.shop} for a week, or until `kubectl delete episode {kept.name}`")

    def _judge(self, episode: ScriptedEpisode, folder: RecordFolder, result: Result) -> None:
        checks = {episode.name: verdicts.judge_episode(episode, folder, result)}
        if episode.name == "idle" and result.status == "graded":
            record = folder.read()
            if record.plan.has_business:
                checks["parts"] = fairness.judge_parts(record, result)
                checks["trails"] = fairness.judge_trails(folder, record)
                checks["method"] = fairness.judge_method(self.task.faults[0].spec)
            if not (record.plan.ticket or record.plan.complaint):
                checks["hurts"] = verdicts.judge_harm(record)
                checks["snapshot"] = verdicts.judge_snapshot(folder, record)
                if record.plan.evidence:
                    checks["evidence"] = verdicts.judge_evidence(folder)
            checks["leaks"] = verdicts.judge_leaks(folder, record)
            if self.thorough:
                checks["silence-alerts"] = verdicts.judge_silence(result)
        for name, check in checks.items():
            if check.verdict is not Verdict.PASS:
                self.progress(f"{self.task.name}/{name}  does not pass: {check.evidence}")
        self.checks.update(checks)
