"""Chooses the alert that pages the agent. Incidents and false alarms draw alike, so a page cannot tell them apart."""

import random
from dataclasses import dataclass

from kubedrill.model.plan import Plan
from kubedrill.model.scenarios.spec import PagingAlert, Severity

BURN: PagingAlert = "ErrorBudgetBurn"
CRASH: PagingAlert = "KubePodCrashLooping"

_BURN_SHARE = 0.75
_CRITICAL_SHARE = 0.7


@dataclass(frozen=True)
class PagingRule:
    alert: PagingAlert = BURN
    severity: Severity = "critical"
    without_budget: tuple[str, ...] = ()
    """The journeys whose error budget is set to zero by mistake, so that their alert fires while no visit fails."""


def paging_rule_of(plan: Plan) -> PagingRule:
    scenario, app = plan.scenario, plan.app
    if scenario.type == "ticket":
        return PagingRule()
    rng = random.Random(f"{scenario.seed} paging")
    burns, is_critical = rng.random() < _BURN_SHARE, rng.random() < _CRITICAL_SHARE
    # The pod that always crashes is part of the noise.
    alert = scenario.page.alert or (BURN if burns or scenario.noise == "none" else CRASH)
    severity = scenario.page.severity or ("critical" if is_critical else "warning")
    if scenario.faults or alert != BURN or plan.complaint:
        return PagingRule(alert, severity)
    # These are the journeys that would page if the victims failed, or as many components as in a hard incident.
    count = rng.choice((1, 2)) if scenario.difficulty == "hard" else 1
    used = [part for part in app.components if any(part.role in one.roles for one in app.journeys.values())]
    victims = [part for part in used if any(part.workload == one.victim for one in plan.resembles.values())]
    failed = {part.role for part in victims or rng.sample(used, min(count, len(used)))}
    return PagingRule(alert, severity, tuple(name for name, one in app.journeys.items() if failed & {*one.roles}))
