"""Gitea, from its chart to a graded incident."""

import json

import pytest

pytestmark = pytest.mark.rotation("catalogue")


def test_a_portable_fault_is_repaired_on_gitea_and_no_secret_is_in_the_record(kubedrill, tmp_path):
    (result,) = kubedrill("run", "wrong-target-port", "--app=gitea", "--agent=reference", f"--out={tmp_path}")
    assert (result["solved"], result["task"]["app"]) == (True, "gitea")
    assert "issues and" in result["repair"]["gates"]["intact"]["evidence"]
    plan = json.loads((tmp_path / "wrong-target-port/1/record/plan.json").read_text())
    (secret,) = (obj for obj in plan["app"]["objects"] if (obj["kind"], obj["metadata"]["name"]) == ("Secret", "gitea"))
    assert secret["stringData"] == {"ADMIN_PASSWORD": "", "INTERNAL_TOKEN": "", "SECRET_KEY": ""}
