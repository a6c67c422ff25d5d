"""A Plan that was stored without an App gets the shop as it was then, whatever the shop has since become."""

import json
import shutil
from pathlib import Path

import pytest

from kubedrill.files.json_files import DamagedError
from kubedrill.grading.key import key_of
from kubedrill.grading.slo import harm_s
from kubedrill.record.folder import RecordFolder
from tests import samples


@pytest.fixture
def record(tmp_path):
    shutil.unpack_archive(Path(samples.__file__).with_name("stored-v1.tar.xz"), tmp_path)
    record = RecordFolder(tmp_path / "live/task-2f5e5897474a/1")
    assert "app" not in json.loads(record.part("plan.json").read_text())
    return record


def test_it_gives_the_key_that_was_stored_with_it(record):
    assert key_of(record.read_plan()).as_yaml() == (record.root / "ground_truth.yaml").read_text()


def test_it_gives_the_calls_of_its_time(record):
    app = record.read_plan().app
    roles = {part.name: part.role for part in app.components}
    assert {part.role: " ".join(roles[name] for name in part.calls) for part in app.components} == {
        "frontend": "catalogue cart checkout shipping orders",
        "catalogue": "inventory pgbouncer",
        "cart": "catalogue valkey",
        "checkout": "cart shipping inventory payment orders",
        "payment": "pgbouncer",
        "inventory": "pgbouncer",
        "shipping": "",
        "orders": "pgbouncer valkey",
        "worker": "shipping pgbouncer valkey",
        "postgres": "",
        "pgbouncer": "postgres",
        "valkey": "",
    }


def test_it_is_graded_by_the_numbers_and_roles_of_its_time(record):
    plan = record.read_plan()
    assert (harm_s(plan), plan.latency_limit_s("purchase"), plan.latency_limit_s("cart")) == (10, 8, 4)
    assert (plan.app.database.app_role, plan.app.database.owner_role) == ("app", "migrations")
    assert plan.usual_visits_per_s == plan.scenario.visits_per_s


def test_a_damaged_app_is_not_replaced_by_the_shop(record):
    path = record.part("plan.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"app": {}}))
    with pytest.raises(DamagedError, match=r"plan\.json is damaged: app\.description"):
        record.read_plan()
