"""`kubedrill certify` on the real cluster."""

import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from kubedrill.catalogue.certificates import current_certificate
from kubedrill.catalogue.listing import shipped_faults
from kubedrill.catalogue.lookup import Task
from kubedrill.catalogue.scaffolding.fault import write_fault
from kubedrill.certification.scripted import scripted_episodes
from tests.rotation import commit_number


@pytest.mark.slow
def test_a_new_fault_is_certified_as_it_is_written(kubedrill, tmp_path):
    file = write_fault("my-fault", tmp_path)
    (outcome,) = kubedrill("certify", file, "--parallel=2", f"--out={tmp_path / 'out'}")
    assert {name: check["verdict"] for name, check in outcome["checks"].items()} == dict.fromkeys(
        [
            *("hurts", "snapshot", "evidence", "leaks", "idle", "restart-all", "fix-restore-the-timeout"),
            *("trap-forget-the-restart", "trap-barely-enough", "clean"),
        ],
        "pass",
    )
    assert (tmp_path / "my-fault.certificate").exists()


@pytest.mark.rotation("catalogue")
def test_a_fix_and_a_trick_still_do_what_a_current_certificate_says(kubedrill, tmp_path):
    # A stale certificate claims nothing, so its Fault cannot fail the tests.
    faults = [
        (fault, file) for _, (fault, file) in sorted(shipped_faults().items()) if current_certificate(fault, file)
    ]
    if not faults:
        pytest.skip("every shipped certificate is stale. To renew them: kubedrill certify --stale")
    rng = random.Random(commit_number())
    fault, file = rng.choice(faults)
    # The copy keeps the committed certificate from being read or replaced.
    copy = shutil.copy(file, tmp_path)
    episodes = scripted_episodes(Task.alone(fault).dry_run(), thorough=False)
    checks = [rng.choice([t.name for t in episodes if t.expect == expect]) for expect in ("pass", "fail")]

    def certify(check):
        return kubedrill("certify", copy, f"--only={check}", f"--out={tmp_path / check}")[0]["checks"][check]["verdict"]

    with ThreadPoolExecutor() as threads:
        assert list(threads.map(certify, checks)) == ["pass", "pass"], f"{fault.name}: {checks}"
