"""A Plan holds all that later code knows of the application, and none of its passwords."""

import ast
import json
import re

import pytest

from kubedrill import assets
from kubedrill.apps.shop import components
from kubedrill.catalogue.lookup import find_task
from kubedrill.grading.key import key_of
from kubedrill.grading.slo import harm_s
from kubedrill.model.app import Journey, TaskWords
from kubedrill.model.objects import by_ref
from kubedrill.model.observers.load import LoadConfig
from kubedrill.planning.rendering.task_text import live_task
from kubedrill.record.folder import RecordFolder


def plan_of(name):
    return find_task(name).dry_run()


def with_app(plan, **fields):
    return plan.model_copy(update={"app": plan.app.model_copy(update=fields)})


def test_a_stored_plan_does_not_follow_a_change_to_the_shop(monkeypatch, tmp_path):
    plan, record = plan_of("memory-quota"), RecordFolder(tmp_path)
    record.save("plan.json", plan)
    monkeypatch.setitem(components.CALLS, "frontend", ("cart",))
    opened = record.read_plan()
    assert (opened, key_of(opened)) == (plan, key_of(plan))
    assert plan_of("memory-quota").app != plan.app


def test_passwords_go_into_the_secrets_and_stay_out_of_the_plan():
    plan = plan_of("memory-quota")
    objects = plan.app.objects_with(
        {"app": "first-3f9", "reports": "second-3f9", "migrations": "third-3f9", "metrics_exporter": "fourth-3f9"}
    )
    assert {ref: obj["stringData"] for ref, obj in by_ref(objects).items() if "-3f9" in json.dumps(obj)} == {
        "Secret/db-app": {"DB_USER": "app", "DB_PASSWORD": "first-3f9"},
        "Secret/db-reports": {"DB_USER": "reports", "DB_PASSWORD": "second-3f9"},
        "Secret/db-migrations": {"DB_USER": "migrations", "DB_PASSWORD": "third-3f9"},
        "Secret/db-metrics": {"PASSWORD": "fourth-3f9"},
    }
    assert "-3f9" not in plan.model_dump_json()


def test_the_customers_and_the_grader_take_their_timing_from_the_app():
    plan = plan_of("memory-quota")
    limits = {"search": 4, "product": 4, "quote": 4, "cart": 4, "purchase": 8, "history": 4}
    assert (list(LoadConfig.of(plan).latency_limits_s.items()), harm_s(plan)) == (list(limits.items()), 10)
    other = with_app(plan, connection_lifetime_s=30, journeys={"quote": Journey(roles=[], is_long=True)})
    assert (LoadConfig.of(other).latency_limits_s, harm_s(other)) == (limits | {"quote": 8, "purchase": 4}, 75)


@pytest.mark.parametrize("name", ["memory-quota", "trim-idle-requests"])
def test_the_task_speaks_of_the_application_only_in_its_words(name):
    plan = with_app(plan_of(name), words=TaskWords(**dict.fromkeys(TaskWords.model_fields, "X")))
    text = live_task(plan, [], 60).replace(plan.namespaces.shop, "").replace("$SHOP_URL", "")
    text = text.replace(plan.ticket.request.strip(), "") if plan.ticket else text
    assert re.findall(r"(?i)shop|purchase|orders?\b|stock|price|product|psql", text) == []


def test_only_the_shops_own_code_reads_a_scenarios_shop():
    """An import contract cannot see an attribute."""
    readers = {
        path.relative_to(assets.ROOT).as_posix()
        for folder in ("src", "operator")
        for path in (assets.ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Attribute) and re.search(r"\b(scenario|spec)\.shop$", ast.unparse(node))
    }
    assert {name.removeprefix("src/kubedrill/") for name in readers} == {
        "apps/shop/description.py",
        "apps/shop/resolving.py",
        "suites/scenarios.py",
    }
