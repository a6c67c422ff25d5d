import json
from itertools import islice

import pytest
import yaml

from kubedrill.assets import ROOT
from kubedrill.catalogue.listing import shipped_specs
from kubedrill.catalogue.lookup import Task
from kubedrill.catalogue.resource_files import read_resources
from kubedrill.model.base import ref_of
from kubedrill.planning.planner import Site, make_plan
from kubedrill.planning.rendering.manifests import render_for
from kubedrill.planning.rendering.task_text import live_task
from kubedrill.suites.scenarios import scenarios

FOUND = read_resources(ROOT / "faults")
TICKETS = {fault.name: (fault, file) for fault, file in FOUND if fault.spec.ticket}
SPECS = {name: fault.spec for name, (fault, _) in TICKETS.items()}
FILE = TICKETS["sweep-unused"][1]


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (lambda spec: spec["traps"].pop("obvious-part"), "needs a trap named obvious-part"),
        (lambda spec: spec.update(victim="Deployment/cart"), "spec.victim: is for incidents"),
        (lambda spec: spec.pop("ticket"), "spec.victim: is missing"),
        (lambda spec: spec["ticket"].update(keeps=[]), "spec.ticket.keeps: must not be empty"),
        (lambda spec: spec["ticket"].update(flawless=["buy"]), "flawless names 'buy'"),
        (lambda spec: spec["ticket"]["parts"][0].update(gone="Secret/db-ap"), "did you mean 'Secret/db-app'"),
        (lambda spec: spec["ticket"]["parts"][0].update(gone="Node/one"), "outside the shop's namespace"),
        (lambda spec: spec["ticket"]["keeps"][0]["probe"].update(like="Service/cart"), "is not a workload"),
        (lambda spec: spec["ticket"]["keeps"][0]["probe"].pop("like"), "withSettings needs like"),
    ],
)
def test_a_mistake_in_a_ticket_is_named(invoke, tmp_path, edit, said):
    document = TICKETS["sweep-unused"][0].as_json()
    edit(document["spec"])
    (tmp_path / "mine.json").write_text(json.dumps(document))
    result = invoke("validate", "mine.json")
    assert (result.exit_code, said in result.stderr) == (2, True), result.stderr


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("capture", FILE, "--out=out"), "cannot be captured"),
        (("run", FILE, "--agent=idle", "--out=out", "--access=read-only"), "cannot be played with read-only"),
        (("open", FILE, "--access=read-only"), "cannot be played with read-only"),
        (("generate", "--seed=s", "--count=1", "--out=out", f"--faults={FILE}", "--difficulty=hard"), "no difficulty"),
        (("generate", "--seed=s", "--count=1", "--out=out", "--family=pool", "--tickets"), "only incidents"),
    ],
)
def test_what_needs_a_diagnosis_refuses_a_ticket(invoke, arguments, said):
    result = invoke(*arguments)
    assert (result.exit_code, said in result.stderr) == (2, True), result.stderr


def test_a_scenario_must_say_that_it_is_a_ticket(invoke, tmp_path):
    scenario = Task.alone(TICKETS["sweep-unused"][0]).scenario.as_json()
    del scenario["spec"]["type"]
    (tmp_path / "mine.json").write_text(json.dumps(scenario))
    assert "is a ticket, so give type: ticket" in invoke("validate", FILE, "mine.json").stderr


def test_tickets_leave_a_row_of_incidents_as_it_was():
    incidents = {name: spec for name, spec in shipped_specs().items() if not spec.ticket}
    one, other = (list(islice(scenarios("s", faults, []), 6)) for faults in (incidents, incidents | SPECS))
    assert one == other


def test_generated_tickets_vary_and_fit_their_shops():
    parts = {name: set() for name in SPECS}
    for scenario in islice(scenarios("a seed", SPECS, []), 3 * len(SPECS)):
        plan = make_plan(scenario, SPECS, Site())
        added = [ref_of(step.apply) for step in plan.setup if step.apply]
        assert (plan.changes, set(added) & set(map(ref_of, plan.app.objects))) == ([], set())
        parts[scenario.spec.faults[0].name].add(repr(plan.ticket.parts))
    assert {name: len(seen) for name, seen in parts.items()} == dict.fromkeys(SPECS, 3)


def test_the_request_is_text_and_comes_with_its_own_alerts_alone():
    plan = Task.alone(TICKETS["trim-idle-requests"][0]).dry_run()
    alerts = [
        {"labels": {"alertname": name, "severity": "warning"}, "annotations": {"summary": "{{ 6 * 7 }}"}}
        for name in ("IdleSpendOverBudget", "KubePodNotReady")
    ]
    task = live_task(plan, alerts, 60)
    assert "- **IdleSpendOverBudget** (warning): {{ 6 * 7 }}\n" in task
    assert not [text for text in ("KubePodNotReady", *(check.says for check in plan.checks)) if text in task]


def test_a_tickets_alert_becomes_one_rule():
    plan = Task.alone(TICKETS["trim-idle-requests"][0]).dry_run()
    unused = dict.fromkeys(("namespace_uid", "gateway_settings", "customers", "shop_url", "remote_write"), "x")
    secrets = dict.fromkeys(("token", "server_pem", "ca_pem"), "x") | {
        "passwords": {"metrics_exporter": "x"},
        "aws": {},
    }
    objects = render_for(plan, "observers", gateway_ports=[1], credentials=secrets, **unused)
    (text,) = (obj["data"]["rules.yml"] for obj in objects if "rules.yml" in obj.get("data", {}))
    rule, asked = yaml.safe_load(text)["groups"][-1]["rules"][-1], plan.ticket.alerts["IdleSpendOverBudget"]
    assert (rule["expr"], rule["annotations"]["summary"]) == (asked.expr, asked.summary)
