"""Renders task.md. It takes nothing from the Faults but a ticket's request, so it cannot give them away."""

from collections.abc import Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any

from kubedrill.files.templates import templates_in
from kubedrill.model.conditions.roles import Request, allows
from kubedrill.model.conditions.spec import Conditions
from kubedrill.model.plan import Plan
from kubedrill.planning.paging_alert import CRASH, paging_rule_of

Alert = dict[str, Any]

_EXEC = Request.parse("create pods/exec")
_HANDOVER = """
## Handover

You may be stopped at any moment, and started afresh on this task with no memory of it. Only the files in your
working directory are kept, so keep notes there, and look for earlier ones first. `/tmp` and your home are emptied, and
`usage.json` and `transcript.jsonl` are collected and removed, so each start writes its own.
Both starts share the time limit.
"""


def paging_alerts(plan: Plan, firing: Sequence[Alert]) -> list[Alert]:
    """Returns the alerts that the task quotes. A list of all that fire would show whether it is a false alarm."""
    if plan.complaint:
        return []
    names = plan.ticket.alerts if plan.ticket else [paging_rule_of(plan).alert]
    alerts = [alert for alert in firing if alert["labels"]["alertname"] in names]
    # Only the earliest is quoted, because a second crashing pod would show that this is a real incident.
    return sorted(alerts, key=itemgetter("activeAt"))[:1] if names == [CRASH] else alerts


def live_task(plan: Plan, alerts: Sequence[Alert], time_limit_s: int) -> str:
    facts = {"rules": plan.rules, "conditions": plan.conditions, "time_limit_s": time_limit_s}
    facts |= {"ticket": plan.ticket, "failures_allowed": plan.failures_allowed}
    facts |= {"has_role": plan.role is not None, "may_enter": allows(plan.role or [], _EXEC)}
    alerts = paging_alerts(plan, alerts)
    template = "ticket.md" if plan.ticket else "incident.md"
    text = _render(template, plan, alerts, live=True, repairs=not plan.conditions.read_only, **facts)
    return text + handover_notice(plan.conditions)


def offline_task(plan: Plan | None = None, alerts: Sequence[Alert] = ()) -> str:
    """Returns task.md for an offline task. `plan` is None for one of ITBench's snapshots."""
    return _render("incident.md", plan, alerts, live=False, repairs=False)


def handover_notice(conditions: Conditions) -> str:
    """Returns the section that warns of a handover. It gives no time, since a real interruption gives none."""
    return _HANDOVER if conditions.handover_s else ""


def _render(template: str, plan: Plan | None, alerts: Sequence[Alert], **values: object) -> str:
    templates = templates_in(Path(__file__).with_name("templates"))
    ranked = sorted(alerts, key=lambda alert: (alert["labels"]["alertname"], alert["annotations"]["summary"]))
    if plan:
        values |= {"app": plan.app, "words": plan.app.words}
    values |= {"complaint": plan and plan.complaint, "business": plan and plan.has_business}
    values |= {"prose": bool(values["live"] and plan and plan.conditions.in_prose)}
    values |= {"cloud": plan and plan.app.cloud}
    namespace = plan.namespaces.shop if plan else None
    return templates.get_template(template).render(namespace=namespace, alerts=ranked, **values).rstrip() + "\n"
