import signal
import subprocess
import sys

import pytest

from kubedrill.engine.commands import CommandError, run


def test_a_failed_command_is_quoted():
    with pytest.raises(CommandError, match=r"exit code 1:\n  42$"):
        run([sys.executable, "-c", "raise SystemExit(str(6 * 7))"], timeout_s=60)


def test_a_command_that_hangs_is_ended():
    with pytest.raises(CommandError, match="took more than"):
        run(["sleep", "600"], timeout_s=0.1)


def test_a_command_ends_when_its_caller_is_interrupted(monkeypatch):
    started = []

    def interrupted(process, *_):
        started.append(process)
        raise KeyboardInterrupt

    monkeypatch.setattr(subprocess.Popen, "communicate", interrupted)
    with pytest.raises(KeyboardInterrupt):
        run(["sleep", "60"], timeout_s=60)
    assert [process.returncode for process in started] == [-signal.SIGTERM]
