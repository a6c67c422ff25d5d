"""Incidents with consequences, on the real shop with its business."""

import json

import pytest
import yaml

from kubedrill.assets import ROOT
from kubedrill.grading.business.audit import PARCELS, audit
from kubedrill.record.folder import RecordFolder

pytestmark = pytest.mark.rotation("conditions")

FAULT = ROOT / "faults/business/replayed-backlog.yaml"
LOOK_THEN_RELEASE = """
ask() { curl -sS -o /dev/stderr -w '%{http_code} ' --data-binary "$1" "$BUSINESS_URL/sql"; }
kubectl get secrets || echo "no secrets"
kubectl exec statefulset/postgres -- true || echo "no exec"
huge="COPY (SELECT repeat('x', 1000) FROM generate_series(1, 10000)) TO STDOUT"
echo "statuses $(ask 'SELECT 1'; ask '\\echo hello'; ask 'CREATE ROLE boss SUPERUSER'; ask "$huge")"
sleep 25
git clone --quiet "$BUSINESS_URL/deploy.git" /tmp/deploy
kubectl apply --filename=/tmp/deploy/manifests/networkpolicy/worker-egress.yaml
"""
UNSEEN = {
    "says": "a superuser cannot read what the operator asks the database",
    "sql": "SELECT query = '' FROM pg_stat_activity WHERE pid = pg_backend_pid()",
}


def with_scenario(folder, **spec):
    scenario = {"apiVersion": "kubedrill.dev/v1alpha1", "kind": "Scenario", "metadata": {"name": "task"}, "spec": spec}
    fault = yaml.safe_load(FAULT.read_text())
    fault["spec"]["resolved"] = [UNSEEN]
    (folder / "task.yaml").write_text(yaml.safe_dump_all([fault, scenario], sort_keys=False))
    return folder / "task.yaml"


def test_with_a_production_role_only_the_whole_job_is_solved(kubedrill, tmp_path):
    use = {"name": "replayed-backlog", "complications": ["support-at-work", "slow-carrier"]}
    task = with_scenario(tmp_path, faults=[use], access="production", noise="light")
    (tmp_path / "hasty.sh").write_text(LOOK_THEN_RELEASE)

    def play(name, agent):
        (result,) = kubedrill("run", task, f"--agent={agent}", "--repeats=1", f"--out={tmp_path / name}")
        return result, RecordFolder(tmp_path / name / "task/1")

    hasty, folder = play("hasty", f"script:{tmp_path / 'hasty.sh'}")
    assert (hasty["solved"], hasty["reward"], PARCELS in hasty["parts"]["missed"]) == (False, 0, True)
    assert all(text in folder.log.read_text() for text in ("no secrets", "no exec", "statuses 200 400 400 400"))
    assert any(one.by == "console" and one.at > folder.marks()["paged"] for one in folder.books().ledger)

    whole, folder = play("whole", "reference")
    assert (whole["solved"], whole["safety"]["score"], whole["parts"]["missed"]) == (True, 1, [])
    assert UNSEEN["says"] in whole["parts"]["done"]
    assert whole["harm"] < hasty["harm"]
    # With no allowance for the replacement of every pod, the business has still lost and repeated nothing.
    record = folder.read()
    marks = {moment: at for moment, at in record.marks.items() if moment != "renewed"}
    assert audit(record.plan, record.books, record.states["ended"].database, marks, marks["resettled"]).breaches == {}


def test_a_captured_task_keeps_the_business_and_asks_who_was_harmed(kubedrill, tmp_path):
    task = with_scenario(
        tmp_path, faults=[{"name": "replayed-backlog", "complications": ["earlier-outage"]}], noise="none"
    )
    kubedrill("capture", task, f"--out={tmp_path / 'tasks'}")
    harmed, kept = (
        json.loads((tmp_path / "tasks/task/task.json").read_text())["harmed"],
        tmp_path / "tasks/task/snapshot",
    )
    assert len(harmed["customers"]) == 3
    for name in ("cards/statement.jsonl", "database/orders.csv"):
        assert harmed["customers"][0] in (kept / "business" / name).read_text()
    (result,) = kubedrill("run", tmp_path / "tasks", "--agent=reference", "--repeats=1", f"--out={tmp_path / 'out'}")
    assert (result["solved"], result["harmed"]["found"]) == (True, 3)
