"""A stored Plan gives the same key and topology, whatever later becomes of the shop."""

from kubedrill.catalogue.lookup import find_task
from kubedrill.grading.key import key_of
from kubedrill.model.plan import Plan
from kubedrill.model.scenarios import shop


def test_a_stored_plan_does_not_follow_a_change_to_the_shop(monkeypatch):
    plan = find_task("memory-quota").dry_run()
    stored, key, topology = plan.model_dump_json(), key_of(plan), plan.app.topology("shop")
    monkeypatch.setattr(shop, "ROLES", tuple(role for role in shop.ROLES if role != "worker"))
    monkeypatch.setitem(shop.CALLS, "frontend", ("cart",))
    opened = Plan.model_validate_json(stored)
    assert (key_of(opened), opened.app.topology("shop")) == (key, topology)
    assert {"source": "worker", "target": "valkey", "protocol": "resp"} in topology["dependencies"]
    assert Plan(**{name: value for name, value in plan if name != "app"}).app != plan.app
