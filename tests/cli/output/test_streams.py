import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = Path(sys.executable).with_name("kubedrill")


@pytest.mark.parametrize("connect", [os.pipe, pty.openpty], ids=["pipe", "terminal"])
def test_a_run_plays_on_when_nobody_reads_its_output(captured, tmp_path, connect):
    reader, writer = connect()
    os.close(reader)
    command = [PROGRAM, "run", captured, "--agent=host:true", "--repeats=2", f"--out={tmp_path / 'out'}"]
    done = subprocess.run(command, stdout=writer, stderr=writer, timeout=120, check=False)
    os.close(writer)
    assert (done.returncode, len(list(tmp_path.glob("out/*/*/result.json")))) == (0, 2)


def test_what_the_encoding_lacks_is_escaped(tmp_path):
    environment = os.environ | {"PYTHONIOENCODING": "latin-1"}
    printed = subprocess.check_output(
        [PROGRAM, "new", "fault", "mine", "--out=é結"], cwd=tmp_path, env=environment, timeout=120
    )
    assert b"\xe9\\u7d50/mine.yaml" in printed
