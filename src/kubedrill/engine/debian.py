"""Builds a Debian root file system with mmdebstrap, from its default mirror."""

from collections.abc import Iterable
from pathlib import Path

from kubedrill.engine.commands import run

SUITE = "trixie"


def bootstrap(target: Path, packages: Iterable[str], *flags: str) -> None:
    """Installs the packages into a new directory, or into an archive if the target's name ends in .tar."""
    command = ["mmdebstrap", f"--include={','.join(packages)}", *flags, SUITE, target.name]
    run(command, cwd=target.parent, timeout_s=1800)
