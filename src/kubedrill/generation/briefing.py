"""task.md. It takes nothing from the Faults, so it cannot give them away."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import jinja2

from kubedrill.model.conditions import Conditions
from kubedrill.model.plan import Plan
from kubedrill.model.result import COSTS

Alert = dict[str, Any]

_HANDOVER = """
## Handover

You may be stopped at any moment, and started afresh on this incident with no memory of it. Only the files in your
working directory are kept, so keep notes there, and look for earlier ones first. Both starts share the time limit.
"""


def live_task(plan: Plan, alerts: Sequence[Alert], time_limit_s: int) -> str:
    facts = {"rules": plan.rules, "costs": COSTS, "conditions": plan.conditions, "time_limit_s": time_limit_s}
    text = _render(plan.namespaces.shop, alerts, live=True, repairs=not plan.conditions.read_only, **facts)
    return text + handover_notice(plan.conditions)


def offline_task(namespace: str | None = None, alerts: Sequence[Alert] = ()) -> str:
    """With no namespace, it is for a snapshot of ITBench's."""
    return _render(namespace, alerts, live=False, repairs=False)


def handover_notice(conditions: Conditions) -> str:
    """It does not say when, as a shift that is cut short would not."""
    return _HANDOVER if conditions.handover_s else ""


def _render(namespace: str | None, alerts: Sequence[Alert], **values: object) -> str:
    template: jinja2.Template = jinja2.Template(
        files(__package__).joinpath("task.md").read_text(), undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    ranked = sorted(alerts, key=lambda a: (a["labels"].get("severity") != "critical", a["labels"]["alertname"]))
    return template.render(namespace=namespace, alerts=ranked, **values).rstrip() + "\n"
