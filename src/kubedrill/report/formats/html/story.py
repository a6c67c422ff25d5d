"""Gathers what an episode's page tells: the request, the cause, what happened, and what the agent left undone."""

from dataclasses import dataclass, field

from kubedrill.errors import InputError
from kubedrill.model.plan import Plan
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Result, Verdict
from kubedrill.report.formats.html.excerpts import shortened
from kubedrill.report.formats.html.timeline import Timeline, timeline_of
from kubedrill.report.formats.html.topology import Topology, topology_of
from kubedrill.report.pooling.entries import SavedEpisode

_REQUEST_CHARS = 3000


@dataclass(frozen=True)
class Story:
    request: str = ""
    causes: list[str] = field(default_factory=list)
    timeline: Timeline | None = None
    topology: Topology | None = None
    unreadable: str | None = None


def story_of(saved: SavedEpisode) -> Story:
    record, result = RecordFolder(saved.folder), saved.result
    try:
        plan = record.read_plan()
        return Story(
            request=_request(record, plan),
            causes=[fault.summary for fault in plan.faults.values()] if plan and not plan.ticket else [],
            timeline=timeline_of(record, result.timing.recovery_s),
            topology=topology_of(record, plan, result.diagnosis) if result.diagnosis else None,
        )
    except (InputError, OSError, ValueError) as error:
        # One damaged record must not keep the others from being shown.
        return Story(unreadable=str(error))


def _request(record: RecordFolder, plan: Plan | None) -> str:
    if plan and plan.ticket:
        return plan.ticket.request
    task = record.root / "task.md"
    # The first section holds the page. The rest are the tools and the rules, which are much the same for every task.
    opening = task.read_text("utf-8", "replace").partition("\n## ")[0] if task.is_file() else ""
    return shortened(opening.partition("\n")[2].strip(), _REQUEST_CHARS)


def left_undone(result: Result) -> list[str]:
    """Returns a sentence for each thing that kept the episode from being solved, other than harm that the agent did."""
    gates = result.repair.gates if result.repair else {}
    # These gates only restate the parts.
    failed = {
        name: gate for name, gate in gates.items() if not (result.parts and name in ("cause_gone", "done", "whole"))
    }
    return [
        *(f"It did not name the cause {name}." for name in (result.diagnosis.missed if result.diagnosis else [])),
        *(f"It is not so that {part}." for part in (result.parts.missed if result.parts else [])),
        *(f"The gate {name} failed: {gate.evidence}" for name, gate in failed.items() if gate.verdict is Verdict.FAIL),
    ]
