"""A generated task, from its seed to a score with no cluster."""

import json

import pytest

pytestmark = pytest.mark.rotation("suites")

GENERATE = ("generate", "--seed=the seed of the live tests", "--difficulty=hard", "--count=1")
FAULTS = ("--faults=blocked-ingress", "--faults=missing-image")


def test_a_captured_task_is_solved_offline(kubedrill, tmp_path):
    kubedrill(*GENERATE, *FAULTS, f"--out={tmp_path / 'suite'}")
    (captured,) = kubedrill("capture", tmp_path / "suite", f"--out={tmp_path / 'frozen'}")
    assert kubedrill("capture", tmp_path / "suite", f"--out={tmp_path / 'frozen'}") == [captured]
    (result,) = kubedrill("run", captured["folder"], "--agent=reference", "--repeats=1", f"--out={tmp_path / 'out'}")
    assert (result["mode"], result["type"], result["solved"]) == ("offline", "incident", True)


def test_verify_keeps_a_sound_task(kubedrill, tmp_path):
    printed = kubedrill(*GENERATE, *FAULTS, "--verify", f"--records={tmp_path / 'records'}", f"--out={tmp_path / 's'}")
    assert (printed["count"], printed["reasons"]) == (1, {})
    assert json.loads((tmp_path / "s/manifest.json").read_text())["verified"]
