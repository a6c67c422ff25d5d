"""Plays a Fault's trials one after another, each in the shop of the one before wherever that is sound."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kubedrill.catalogue.lookup import Task
from kubedrill.certification import verdicts
from kubedrill.certification.scripted import ScriptedEpisode
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Gate, Result, Verdict
from kubedrill.runner.live.client import Testbed
from kubedrill.runner.live.reuse import SharedShop
from kubedrill.runner.live.session import LiveJob
from kubedrill.waiting import Progress

READ_FROM_IDLE = ("hurts", "snapshot", "evidence", "leaks", "silence-alerts")


@dataclass(frozen=True)
class CertificationRun:
    """Two threads may each play some of the trials."""

    testbed: Testbed
    task: Task
    folder: Path
    thorough: bool
    keep: bool
    progress: Progress
    checks: dict[str, Gate] = field(default_factory=dict)

    def play(self, trials: Sequence[ScriptedEpisode], stop: threading.Event) -> None:
        """Ends at the first check that does not pass, since the Fault must then be changed and played anew."""
        with SharedShop(self.testbed, self.progress, stop) as shop:
            for trial in trials:
                if any(check.verdict is not Verdict.PASS for check in list(self.checks.values())):
                    break
                agent = trial.agent(thorough=self.thorough)
                play = LiveJob(f"{self.task.name}/{trial.name}", self.task, agent, self.folder / trial.name)
                self._judge(trial, RecordFolder(play.folder), shop.play(play))
                if trial.leaves_traces and not self.keep:
                    shop.give_up()
            if self.keep and shop.episodes and (names := shop.episodes[0].status().namespaces):
                kept = shop.episodes.pop(0)
                kept.let_go()
                self.progress(f"Kept in {names.shop} for a week, or until `kubectl delete episode {kept.name}`")

    def _judge(self, trial: ScriptedEpisode, folder: RecordFolder, result: Result) -> None:
        checks = {trial.name: verdicts.judge_trial(trial, folder, result)}
        if trial.name == "idle" and result.status == "graded":
            record = folder.read()
            if not record.plan.ticket:
                checks["hurts"] = verdicts.judge_harm(record)
                checks["snapshot"] = verdicts.judge_snapshot(folder, record)
                checks["evidence"] = verdicts.judge_evidence(folder)
            checks["leaks"] = verdicts.judge_leaks(folder, record)
            if self.thorough:
                checks["silence-alerts"] = verdicts.judge_silence(result)
        for name, check in checks.items():
            if check.verdict is not Verdict.PASS:
                self.progress(f"{self.task.name}/{name}  does not pass: {check.evidence}")
        self.checks.update(checks)
