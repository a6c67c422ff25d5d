"""Records of real episodes of connection-hog, without their snapshots. Every later release must open them whole."""

import shutil
from pathlib import Path

from kubedrill.model.record import RecordFolder


def unpack(name, out):
    """`name` is "fixed" or "idle"."""
    folder = out / "connection-hog" / name
    shutil.unpack_archive(Path(__file__).with_name(f"{name}-v1.tar.xz"), folder)
    return RecordFolder(folder)
