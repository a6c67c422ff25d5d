"""Renders what the golden tests pin. After a change that is meant to alter it, run: python -m tests.golden.rendering"""

import hashlib
import json
from pathlib import Path

from kubedrill.catalogue.listing import shipped_faults
from kubedrill.catalogue.lookup import Task, find_tasks
from kubedrill.model.observers.credentials import Credentials
from kubedrill.model.observers.endpoints import GATEWAY_PORTS, urls
from kubedrill.planning.folding import fold
from kubedrill.planning.paging_alert import paging_rule_of
from kubedrill.planning.rendering.manifests import render_for
from kubedrill.planning.rendering.task_text import live_task, offline_task

FOLDER = Path(__file__).parent
DIGESTS = FOLDER / "digests.json"
# The digests show that something changed. These tasks' texts are kept whole, so that a diff shows what.
IN_FULL = ("faults/memory-quota", "faults/revoke-access")

_PASSWORDS = {
    name: f"{name}-password"
    for name in ("app", "reports", "migrations", "cards", "parcels", "mail", "metrics_exporter")
}
_CREDENTIALS = Credentials(token="token", ca_pem="authority", server_pem="server", passwords=_PASSWORDS)


def shipped_tasks():
    tasks = {f"{suite}/{task.name}": task for suite in ("smoke", "public") for task in find_tasks([suite])}
    return tasks | {f"faults/{name}": Task.alone(fault) for name, (fault, _) in shipped_faults().items()}


def texts_of(task):
    plan = task.dry_run()
    page = paging_rule_of(plan)
    names = plan.ticket.alerts if plan.ticket else [page.alert]
    alerts = [
        {
            "labels": {"alertname": name, "severity": page.severity},
            "annotations": {"summary": "It fires."},
            "activeAt": "",
        }
        for name in names
    ]
    passwords = {name: f"{name}-password" for name in plan.app.passwords}
    shop, setup = fold(plan.app.objects_with(passwords), plan.setup)
    observers = render_for(
        plan,
        "observers",
        gateway_ports=GATEWAY_PORTS,
        namespace_uid="uid",
        credentials=_CREDENTIALS,
        gateway_settings="{}",
        customers="{}",
        shop_url="http://shop",
        remote_write=False,
    )
    platform = render_for(plan, "namespaces", gateway_ports=GATEWAY_PORTS) + observers
    platform += render_for(plan, "workbench", gateway_ip="10.0.0.1", urls=urls("gateway"))
    return {
        "plan": plan.model_dump_json(exclude={"app"}),
        "app": plan.app.model_dump_json(),
        "shop": json.dumps([shop, [step.as_json() for step in setup]], sort_keys=True),
        "platform": json.dumps(platform, sort_keys=True),
        "task.md": live_task(plan, alerts, 1800),
        "offline task.md": offline_task(plan, alerts),
    }


def digests_of(texts):
    return {part: hashlib.sha256(text.encode()).hexdigest()[:10] for part, text in texts.items()}


def text_file(name):
    return FOLDER / f"{Path(name).name}.md"


if __name__ == "__main__":
    rendered = {name: texts_of(task) for name, task in sorted(shipped_tasks().items())}
    rows = [f"  {json.dumps(name)}: {json.dumps(digests_of(texts))}" for name, texts in rendered.items()]
    DIGESTS.write_text("{\n" + ",\n".join(rows) + "\n}\n")
    for name in IN_FULL:
        text_file(name).write_text(rendered[name]["task.md"])
