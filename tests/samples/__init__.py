"""Records of real episodes of connection-hog, without their snapshots."""

import shutil
from pathlib import Path

from kubedrill.record.folder import RecordFolder


def unpack(name, out):
    """`name` is "fixed" or "idle"."""
    folder = out / "connection-hog" / name
    shutil.unpack_archive(Path(__file__).with_name(f"{name}-v1.tar.xz"), folder)
    return RecordFolder(folder)


def lost(was, now, where=""):
    """Lists what `was` holds that `now` lacks or has otherwise. What `now` adds is no loss."""
    if isinstance(was, dict) and isinstance(now, dict):
        return [one for key in was for one in lost(was[key], now.get(key, "nothing"), f"{where}/{key}")]
    if isinstance(was, list) and isinstance(now, list) and len(was) == len(now):
        return [one for index, pair in enumerate(zip(was, now, strict=True)) for one in lost(*pair, f"{where}/{index}")]
    return [] if was == now else [f"{where}: {was!r} became {now!r}"]
