"""Writes files and folders so that a reader finds them whole or not at all, whenever the writer is killed."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kubedrill.errors import InputError

_NEW, _REPLACED = "whole", "whole.replaced"


def write_whole(path: Path, text: str) -> None:
    """Replaces a file atomically. If several writers race, the last one to finish wins."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Each writer has its own file. The tempfile module would ignore the umask, and make the result private.
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_text(text, "utf-8", newline="")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def append_lines(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        file.write(data)


def make_folder(folder: Path) -> None:
    """Creates a folder that the user named, or raises InputError with the reason why it cannot be written to."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        link = next((path for path in (folder, *folder.parents) if path.is_symlink() and not path.exists()), None)
        reason = f"{link} is a link to {link.readlink()}, which is missing" if link else error.strerror
        raise InputError(f"cannot write to {folder}: {reason}") from None
    if not os.access(folder, os.W_OK):
        raise InputError(f"cannot write to {folder}: it is read-only")


def is_free(folder: Path) -> bool:
    """Returns whether the folder is missing or empty."""
    return not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))


@contextmanager
def atomic_dir(folder: Path) -> Iterator[Path]:
    """Yields an empty folder to fill, which replaces `folder` if the block ends without an error."""
    make_folder(folder.parent)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
        whole = Path(scratch, _NEW)
        whole.mkdir()
        yield whole
        # Deleting the old folder in place would leave half of it to a reader. A rename replaces an empty one itself.
        if folder.is_dir() and not (folder.is_symlink() or is_free(folder)):
            folder.rename(Path(scratch, _REPLACED))
        whole.rename(folder)


def remove_unfinished(parent: Path) -> None:
    """Removes what `atomic_dir` left when its process was killed. No other process may be writing to `parent`."""
    for scratch in {left.parent for name in (_NEW, _REPLACED) for left in parent.glob(f".*/{name}")}:
        shutil.rmtree(scratch, ignore_errors=True)
