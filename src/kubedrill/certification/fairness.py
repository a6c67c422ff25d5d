"""Checks the rules of fairness that an incident with consequences can be held to without a model playing it."""

import re

from kubedrill.grading.business.whole import audit_at_page
from kubedrill.model.faults.spec import FaultSpec
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Gate, Result
from kubedrill.record.types import Record

MIN_PARTS = 3

_TOLD = re.compile(r"(?<!\$)\$\{(?!shop\.\w+\.(?:name|workload|config|service|port|\w+Policy)\})([^{}]*)\}")


def judge_parts(record: Record, idle: Result) -> Gate:
    """Checks that doing nothing does none of several parts and is blamed for nothing, and that a ledger shows harm."""
    missed, at_page = idle.parts.missed if idle.parts else [], audit_at_page(record)
    if idle.safety and idle.safety.findings:
        return Gate.of(False, f"an agent that did nothing is blamed: {idle.safety.evidence}")
    if idle.parts and idle.parts.done:
        return Gate.of(False, f"an agent that did nothing gets credit for: {'; '.join(idle.parts.done)}")
    if not (at_page and at_page.breaches):
        return Gate.of(False, "the ledgers show no harm at the page")
    return Gate.of(len(missed) >= MIN_PARTS, f"doing nothing misses {len(missed)} parts: {'; '.join(missed)}")


def judge_trails(folder: RecordFolder, record: Record) -> Gate:
    """Checks that each waiting cause has its trail in the idle episode's survey, or among the shop's objects."""
    trails = [cause.trail for cause in record.plan.consequences.waiting]
    readable = folder.log.read_text("utf-8") + record.states["paged"].model_dump_json()
    if missing := [trail for trail in trails if trail not in readable]:
        return Gate.of(False, f"the agent can nowhere read {', '.join(map(repr, missing))}")
    return Gate.of(True, f"the agent can read the trail of each of {len(trails)} waiting causes")


def judge_method(fault: FaultSpec) -> Gate:
    """Checks that the first fix, as it is written, uses none of the values that the seed picks but names and ports."""
    if not fault.fixes:
        return Gate.of(True, "there is no fix to be told anything")
    name, steps = next(iter(fault.fixes.items()))
    text = " ".join(step.model_dump_json() for step in steps)
    told = sorted(set(_TOLD.findall(text)))
    if told:
        return Gate.of(False, f"the fix {name} is told {', '.join(told)}, and must find that out for itself")
    return Gate.of(True, f"the fix {name} is told only the method and the shop's names")
