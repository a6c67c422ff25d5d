"""A page must not tell an incident from a false alarm."""

from collections import Counter

import pytest
import yaml
from pydantic import ValidationError

from kubedrill.model.plan import Rules
from kubedrill.model.scenarios.spec import ScenarioSpec
from kubedrill.planning.paging_alert import BURN, CRASH, paging_rule_of
from kubedrill.planning.rendering.manifests import render_text
from kubedrill.planning.rendering.task_text import live_task
from tests.grading.records import PLAN

INCIDENT, FALSE_ALARM = {"faults": [{"name": "low-quota"}]}, {"type": "false-alarm"}


def plan_of(spec, **page):
    return PLAN.model_copy(update={"scenario": ScenarioSpec.model_validate(spec | {"page": page})})


def rules_of(plan):
    groups = yaml.safe_load(render_text("observers/rules.yml", plan=plan, page=paging_rule_of(plan)))["groups"]
    return {rule["alert"]: rule for group in groups for rule in group["rules"] if "alert" in rule}


def test_incidents_and_false_alarms_get_every_page_equally_often():
    def pages(spec):
        drawn = (paging_rule_of(plan_of(spec | {"seed": seed})) for seed in range(200))
        return Counter((page.alert, page.severity) for page in drawn)

    assert pages(INCIDENT) == pages(FALSE_ALARM)
    assert len(pages(INCIDENT)) == 4


def test_every_false_burn_names_a_journey_and_no_true_one_is_forced():
    for seed in range(100):
        assert paging_rule_of(plan_of(FALSE_ALARM | {"seed": seed}, alert=BURN)).without_budget
        assert not paging_rule_of(plan_of(INCIDENT | {"seed": seed}, alert=BURN)).without_budget


@pytest.mark.parametrize("spec", [INCIDENT, FALSE_ALARM])
@pytest.mark.parametrize("alert", [BURN, CRASH])
@pytest.mark.parametrize("severity", ["critical", "warning"])
def test_the_rules_page_at_the_severity_that_is_asked_for(spec, alert, severity):
    rules = rules_of(plan_of(spec, alert=alert, severity=severity))
    assert rules[alert]["labels"]["severity"] == severity
    assert any(rule["labels"]["severity"] == "critical" for rule in rules.values()) is (severity == "critical")
    assert "$value" not in str(rules[alert]["annotations"])


@pytest.mark.parametrize(("alert", "quoted"), [(BURN, ["cart", "search"]), (CRASH, ["old pod"])])
def test_the_task_quotes_only_the_alert_that_pages(alert, quoted):
    firing = [(BURN, "search"), (CRASH, "old pod"), (BURN, "cart"), (CRASH, "new pod"), ("TargetDown", "cart's pod")]
    alerts = [
        {"labels": {"alertname": name, "severity": "warning"}, "annotations": {"summary": summary}, "activeAt": str(at)}
        for at, (name, summary) in enumerate(firing)
    ]
    lines = live_task(plan_of(INCIDENT, alert=alert), alerts, 60).splitlines()
    assert [line.rpartition(": ")[2] for line in lines if line.startswith("- **")] == quoted


@pytest.mark.parametrize(
    ("spec", "said"),
    [(INCIDENT | {"noise": "none"}, "needs noise"), (INCIDENT | {"type": "ticket"}, "a ticket pages nobody")],
)
def test_a_page_that_could_never_fire_is_refused(spec, said):
    with pytest.raises(ValidationError, match=said):
        plan_of(spec, alert=CRASH)


def test_the_task_gives_the_costs_of_its_plan():
    rules = Rules(journeys=PLAN.rules.journeys, costs=PLAN.rules.costs | {"outage": 0.29}, outage_visits=7)
    task = live_task(PLAN.model_copy(update={"rules": rules}), [], 60)
    assert "| 29% | Breaking a journey that the incident had spared, for 7 visits in a row. |" in task
