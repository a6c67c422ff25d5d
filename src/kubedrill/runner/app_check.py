"""Proves an App healthy, replaces its pods and measures its timings, by playing a false alarm with no agent."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kubedrill.catalogue.apps import LoadedApp
from kubedrill.catalogue.lookup import Task
from kubedrill.grading.slo import between, failed, judge_hold
from kubedrill.model.episode import AgentSpec, Phase
from kubedrill.model.resources import Scenario
from kubedrill.model.scenarios.spec import PageSpec, ScenarioSpec
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Gate, Result, Verdict
from kubedrill.record.types import Record, Visit
from kubedrill.runner.live.session import LiveJob, play_all
from kubedrill.waiting import Progress

# A busy machine makes everything about this many times as slow.
_MARGIN = 2
_LESS_LOAD = "If the App is short of CPU, lower timing.visitsPerS, since a longer limit only lets more visits queue"


@dataclass(frozen=True)
class AppCheck:
    checks: dict[str, Gate]
    folder: Path

    @property
    def passed(self) -> bool:
        return all(check.verdict is Verdict.PASS for check in self.checks.values())


def check_app(app: LoadedApp, folder: Path, progress: Progress) -> AppCheck:
    spec = ScenarioSpec(type="false-alarm", app=app.name, page=PageSpec(alert="ErrorBudgetBurn"))
    task = Task(Scenario(metadata=app.resource.metadata, spec=spec), (), app=app)
    progress("Playing a false alarm: harmless changes are made around the App, and nothing should fail")

    def without_the_agent(line: str) -> None:
        # Nobody answers this page, so its grade would only mislead.
        if not any(f" {phase}: " in line for phase in (Phase.OPEN, Phase.GRADED)):
            progress(line)

    (result,) = play_all([LiveJob(app.name, task, AgentSpec(name="idle"), folder)], without_the_agent)
    return AppCheck(checks_of(result, RecordFolder(folder)), folder)


def checks_of(result: Result, folder: RecordFolder) -> dict[str, Gate]:
    if not result.repair:
        return {"healthy": Gate.of(False, result.error or "the episode was not graded")}
    record = folder.read()
    gates, marks = result.repair.gates, record.marks
    started = Gate.of(True, f"it was proven healthy {marks['steady'] - marks['admitted']:.0f} s after it was applied")
    checks = {"starts": started, "healthy": gates["recovered"], "lasts": gates["lasts"], "data": gates["intact"]}
    checks |= {f"journey {name}": _judge_latency(record, name) for name in record.plan.rules.journeys}
    return checks | ({"settles": _judge_settling(record)} if gates["lasts"].verdict is Verdict.PASS else {})


def _judge_latency(record: Record, journey: str) -> Gate:
    marks, limit_s = record.marks, record.plan.latency_limit_s(journey)
    visits = between(record.visits or [], marks["steady"], marks["settled"], journey)
    return judge_latency(visits, limit_s, is_long=record.plan.app.journeys[journey].is_long)


def judge_latency(visits: Sequence[Visit], limit_s: float, *, is_long: bool) -> Gate:
    """Judges the visits of one journey in a healthy App, and says which setting would mend a failure."""
    if bad := failed(visits):
        count = f"{len(bad)} of {len(visits)} visits failed within {bad[-1].at - bad[0].at + 1:.0f} s"
        advice = f". {_LESS_LOAD}" if bad[-1].duration_s >= limit_s else ""
        return Gate.of(False, f"{count}, while nothing was wrong: {bad[-1].error}{advice}")
    slowest_s = max(visit.duration_s for visit in visits)
    evidence = f"the slowest of {len(visits)} visits took {slowest_s:.1f} s"
    if _MARGIN * slowest_s <= limit_s:
        return Gate.of(True, f"{evidence}, of {limit_s:g}")
    setting = "timing.longLatencyS" if is_long else "timing.latencyS"
    advice = f"{_LESS_LOAD}. Otherwise set {setting} to {math.ceil(_MARGIN * slowest_s)}"
    return Gate.of(False, f"{evidence}, which is over half of its limit of {limit_s:g} s. {advice}")


def _judge_settling(record: Record) -> Gate:
    marks, allowed_s = record.marks, record.plan.rules.settle_s
    took_s = (
        judge_hold(record.plan, record.visits or [], marks["replaced"], marks["resettled"]).start - marks["replaced"]
    )
    started_s = marks["replaced"] - marks["settled"]
    evidence = f"new pods started in {started_s:.0f} s, and served {took_s:.0f} s later, of {allowed_s:g}"
    has_room = _MARGIN * took_s <= allowed_s
    return Gate.of(has_room, evidence if has_room else f"{evidence}. That is over half, so raise timing.settleS")
