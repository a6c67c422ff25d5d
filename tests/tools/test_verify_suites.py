import shutil

from kubedrill.assets import ROOT
from kubedrill.record.suite_manifest import manifest_in
from tools.verify_suites import note_outcome


def test_a_suite_is_verified_only_while_none_of_its_own_tasks_has_a_flaw(tmp_path):
    suite = shutil.copytree(ROOT / "scenarios/smoke", tmp_path / "smoke")
    shipped = manifest_in(suite)
    assert note_outcome(suite, {"task-of-another-suite": "it never pages"})
    assert manifest_in(suite) == shipped.model_copy(update={"verified": True})
    assert not note_outcome(suite, {shipped.tasks[0]: "it never pages"})
    assert manifest_in(suite) == shipped.model_copy(update={"verified": False})
