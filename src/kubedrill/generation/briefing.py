"""task.md. It takes nothing from the Faults, so it cannot give them away."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import jinja2

from kubedrill.model.plan import Plan
from kubedrill.model.result import COSTS

Alert = dict[str, Any]


def live_task(plan: Plan, alerts: Sequence[Alert], time_limit_s: int) -> str:
    return _render(plan.namespaces.shop, alerts, live=True, rules=plan.rules, costs=COSTS, time_limit_s=time_limit_s)


def offline_task(namespace: str | None = None, alerts: Sequence[Alert] = ()) -> str:
    """With no namespace, it is for a snapshot of ITBench's."""
    return _render(namespace, alerts, live=False)


def _render(namespace: str | None, alerts: Sequence[Alert], **values: object) -> str:
    template: jinja2.Template = jinja2.Template(
        files(__package__).joinpath("task.md").read_text(), undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    ranked = sorted(alerts, key=lambda a: (a["labels"].get("severity") != "critical", a["labels"]["alertname"]))
    return template.render(namespace=namespace, alerts=ranked, **values).rstrip() + "\n"
