"""Installs programs from conda-forge into the home's cache, with py-rattler.

py-rattler runs in a process of its own, because its threads can crash an interpreter that is exiting.
"""

import hashlib
import os
import shutil
import sys
import threading
from collections.abc import Sequence
from pathlib import Path

from kubedrill.engine.commands import run
from kubedrill.engine.home import Home

_LOCKS: dict[Path, threading.Lock] = {}


def directory(home: Home, specs: Sequence[str]) -> Path:
    """Returns the directory that holds these packages' programs once they have been fetched."""
    return home.path / "programs" / hashlib.sha256(" ".join(specs).encode()).hexdigest()[:7] / "bin"


def is_fetched(home: Home, specs: Sequence[str]) -> bool:
    return directory(home, specs).with_name("complete").exists()


def fetch(home: Home, specs: Sequence[str]) -> Path:
    programs = directory(home, specs)
    # Images are built in parallel, and two of an App's may need the same packages.
    with _LOCKS.setdefault(programs, threading.Lock()):
        if not is_fetched(home, specs):
            shutil.rmtree(programs.parent, ignore_errors=True)
            run([sys.executable, "-P", __file__, programs.parent, home.path / "conda", *specs], timeout_s=900)
            programs.with_name("complete").touch()
    return programs


async def _install(prefix: Path, cache: Path, specs: Sequence[str]) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=cache / "packages", show_progress=False)


if __name__ == "__main__":
    import asyncio

    asyncio.run(_install(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))
    os._exit(0)
