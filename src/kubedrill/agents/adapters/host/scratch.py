"""Makes and removes the temporary working directory that a host agent gets for each episode."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from kubedrill.errors import is_disk_full

_PREFIX = "oncall-"
_LOCK = ".in-use"
_WORK = "incident"
_PROBE_BYTES = 64 * 1024


@contextmanager
def working_folder() -> Iterator[Path]:
    """Yields an empty folder whose parent is also the episode's own, so that nothing of the user's lies beside it."""
    _remove_abandoned()
    made = tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True)
    with made as root, FileLock(Path(root, _LOCK), timeout=0):
        # This folder is made after the lock is taken, since other commands remove one that they find unlocked.
        Path(root, _WORK).mkdir()
        yield Path(root, _WORK)


def require_room(folder: Path) -> None:
    """Raises OSError if the folder's disk is full, on which no agent could have saved its answer."""
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(os.urandom(_PROBE_BYTES))
    except OSError as error:
        if is_disk_full(error):
            raise OSError(error.errno, error.strerror, tempfile.gettempdir()) from None


def _remove_abandoned() -> None:
    """Removes the folders of commands that were killed, each of which holds a copy of a snapshot."""
    for root in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(Timeout, OSError):
            if root.stat().st_uid == os.getuid() and (root / _WORK).is_dir() and (root / _LOCK).is_file():
                with FileLock(root / _LOCK, timeout=0):
                    shutil.rmtree(root)
