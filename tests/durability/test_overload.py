"""A machine with other work on it plays more slowly, and loses no episode."""

import subprocess
import sys

import pytest

from benchmarks.timing import timed_s
from kubedrill.record.folder import RecordFolder
from kubedrill.record.run import ERRORS_FILE


# It can take longer than the half hour that the other drills get.
@pytest.mark.timeout(3700)
def test_twelve_episodes_beside_a_process_that_burns_a_core(cluster, tmp_path):
    flags = ("--agent=reference", "--repeats=2", "--parallel=4", "--retries=0", f"--out={tmp_path}")
    # In a session of its own, the kernel weighs it against the whole cluster, and it keeps its core.
    with subprocess.Popen([sys.executable, "-c", "while True: pass"], start_new_session=True) as burner:
        try:
            timed_s("run", "smoke", "memory-quota", *flags, check=False)
        finally:
            burner.kill()
    assert not (tmp_path / ERRORS_FILE).exists(), (tmp_path / ERRORS_FILE).read_text()
    results = [RecordFolder(path.parent).read_result() for path in tmp_path.glob("*/*/result.json")]
    assert [(result.solved, result.safety.score) for result in results] == [(True, 1)] * 12
