"""Runs the installed command as a user would, and times it."""

import subprocess
import sys
import time
from pathlib import Path

import click

from kubedrill.record.folder import RecordFolder

PROGRAM = Path(sys.executable).with_name("kubedrill")


def timed_s(*arguments: str | Path, timeout_s: float = 3600, check: bool = True, program: Path = PROGRAM) -> float:
    """Runs kubedrill and returns its wall time. Its progress goes to standard error, and its output is dropped."""
    start = time.monotonic()
    subprocess.run([program, *arguments], stdout=subprocess.DEVNULL, timeout=timeout_s, check=check)
    return time.monotonic() - start


def require_unused(out: Path) -> None:
    if out.exists():
        raise click.UsageError(f"{out} exists, and a run that resumes cannot be timed")


def records_in(out: Path) -> list[RecordFolder]:
    return [RecordFolder(path.parent) for path in out.glob("*/*/result.json")]
