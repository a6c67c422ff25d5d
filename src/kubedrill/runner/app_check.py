"""Proves an App healthy, replaces its pods and measures its timings, by playing a false alarm with no agent."""

from dataclasses import dataclass
from pathlib import Path

from kubedrill.catalogue.apps import LoadedApp
from kubedrill.catalogue.lookup import Task
from kubedrill.grading.slo import between, failed, judge_hold
from kubedrill.model.episode import AgentSpec
from kubedrill.model.resources import Scenario
from kubedrill.model.scenarios.spec import PageSpec, ScenarioSpec
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Gate, Result, Verdict
from kubedrill.record.types import Record
from kubedrill.runner.live.session import LiveJob, play_all
from kubedrill.waiting import Progress

# A busy machine makes everything about this many times as slow.
_MARGIN = 2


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
    (result,) = play_all([LiveJob(app.name, task, AgentSpec(name="idle"), folder)], progress)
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
    if bad := failed(visits):
        return Gate.of(False, f"{len(bad)} of {len(visits)} visits failed while nothing was wrong: {bad[-1].error}")
    slowest_s = max(visit.duration_s for visit in visits)
    evidence = f"the slowest of {len(visits)} visits took {slowest_s:.1f} s, of {limit_s:g}"
    has_room = _MARGIN * slowest_s <= limit_s
    return Gate.of(has_room, evidence if has_room else f"{evidence}; raise its limit under timing")


def _judge_settling(record: Record) -> Gate:
    marks, allowed_s = record.marks, record.plan.rules.settle_s
    took_s = (
        judge_hold(record.plan, record.visits or [], marks["replaced"], marks["resettled"]).start - marks["replaced"]
    )
    started_s = marks["replaced"] - marks["settled"]
    evidence = f"new pods started in {started_s:.0f} s, and served {took_s:.0f} s later, of {allowed_s:g}"
    has_room = _MARGIN * took_s <= allowed_s
    return Gate.of(has_room, evidence if has_room else f"{evidence}; raise timing.settleS")
