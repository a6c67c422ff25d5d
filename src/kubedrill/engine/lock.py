"""Only one command at a time may change a home's engine, images or cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from kubedrill.engine.home import Home
from kubedrill.errors import InputError, KubedrillError
from kubedrill.waiting import Progress

_LOCK_S = 1800


@contextmanager
def locked(home: Home, progress: Progress) -> Iterator[None]:
    """Creates the home if it is missing, and holds its lock while the block runs."""
    lock = FileLock(home.path / "lock")
    try:
        home.path.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=2)
        except Timeout:
            progress("Waiting for another kubedrill command to finish with the cluster")
            lock.acquire(timeout=_LOCK_S)
    except Timeout:
        raise KubedrillError(f"another command has held {lock.lock_file} for too long; end it") from None
    except OSError as error:
        raise InputError(
            f"cannot keep state in {home.path}: {error.strerror}. Set KUBEDRILL_HOME to a writable directory."
        ) from None
    try:
        yield
    finally:
        lock.release()
