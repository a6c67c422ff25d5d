"""Finds offline tasks: those that `capture` wrote, and ITBench's own snapshots."""

import hashlib
import shutil
import tarfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from filelock import FileLock

from kubedrill import assets
from kubedrill.catalogue.snapshot_files import evidence_in
from kubedrill.engine.home import Home
from kubedrill.errors import InputError
from kubedrill.files.atomic import atomic_dir, make_folder
from kubedrill.files.json_files import read_model
from kubedrill.planning.rendering.task_text import offline_task
from kubedrill.record.folder import RecordFolder
from kubedrill.record.key import KEY_FILE, Grouping
from kubedrill.record.offline_task import TASK_INFO_FILE, TaskInfo
from kubedrill.scoring.answer import decode

SAMPLE = "sample"

_SAMPLE_ARCHIVE = assets.ROOT / "scenarios/sample.tar.xz"
_UNPACKING_S = 120
_TABLES = ("k8s_*_raw.tsv", "otel_*_raw.tsv")
_SIGNALS = (*_TABLES, "alerts", "alerts_*.json", "metrics")


@dataclass(frozen=True)
class OfflineTask:
    """A snapshot of an incident with its answer key, which can be played with no cluster."""

    about: TaskInfo
    text: str
    """The text of task.md."""
    snapshot: Path
    key_file: Path
    files: dict[str, Path]
    """Every file that the agent may see, by its path in snapshot/."""

    @property
    def name(self) -> str:
        return self.about.name

    @cached_property
    def digest(self) -> str:
        """A digest of the task. File sizes stand in for the snapshot's contents, which can be a gigabyte."""
        sizes = [(name, path.stat().st_size) for name, path in self.files.items()]
        return hashlib.sha256(repr((self.text, self.key_file.read_bytes(), sizes)).encode()).hexdigest()[:16]


def find_offline_tasks(arguments: Sequence[str]) -> list[OfflineTask]:
    """Returns the offline tasks that the arguments name, or an empty list if they name live tasks."""
    found = {argument: list(_tasks_below(Path(argument))) for argument in arguments}
    if SAMPLE in found and not found[SAMPLE]:
        found[SAMPLE] = list(_tasks_below(_unpacked_sample()))
    if any(found.values()) and (live := [argument for argument, tasks in found.items() if not tasks]):
        lack = "holds no snapshot" if Path(live[0]).exists() else "is no file or folder"
        raise InputError(f"{live[0]} {lack}. If it is a live task, run it apart: live and offline are never pooled")
    tasks: dict[str, OfflineTask] = {}
    for task in (task for some in found.values() for task in some):
        other = tasks.setdefault(task.about.name, task)
        if not other.key_file.samefile(task.key_file):
            places = f"{other.key_file.parent} and {task.key_file.parent}"
            raise InputError(f"{places} are both named {task.about.name}, so their results would share a folder")
    return list(tasks.values())


def _tasks_below(path: Path) -> Iterator[OfflineTask]:
    # A result's folder is skipped. It has a key and a snapshot too, but its key includes masked causes.
    if not path.is_dir() or (RecordFolder(path).result.exists() and (path / "record").is_dir()):
        return
    if (path / TASK_INFO_FILE).exists():
        yield _read_captured(path)
    elif (path / KEY_FILE).exists() or any(any(path.glob(pattern)) for pattern in _TABLES):
        yield _read_itbench(path)
    else:
        for child in sorted(child for child in path.iterdir() if not child.name.startswith(".")):
            yield from _tasks_below(child)


def _read_captured(folder: Path) -> OfflineTask:
    if not (folder / "snapshot").is_dir():
        raise InputError(f"{folder} has {TASK_INFO_FILE} but no snapshot/; copy or capture the task again")
    Grouping.read(folder / KEY_FILE)
    try:
        text = decode((folder / "task.md").read_bytes()).replace("\r\n", "\n")
    except OSError as error:
        raise InputError(f"cannot read {folder / 'task.md'}: {error.strerror}") from None
    if not text.strip():
        raise InputError(f"{folder / 'task.md'} is empty; copy or capture the task again")
    about, snapshot = read_model(folder / TASK_INFO_FILE, TaskInfo), folder / "snapshot"
    return OfflineTask(about, text, snapshot, folder / KEY_FILE, evidence_in(snapshot, folder / KEY_FILE))


def _read_itbench(folder: Path) -> OfflineTask:
    key = Grouping.read(folder / KEY_FILE)
    if not any(any(folder.glob(pattern)) for pattern in _SIGNALS):
        raise InputError(
            f"{folder} holds a key, but neither a snapshot of ITBench's nor {TASK_INFO_FILE} and snapshot/"
        )
    type_ = "incident" if any(group.root_cause for group in key.groups) else "false-alarm"
    about = TaskInfo.model_validate({"name": folder.resolve().name.lstrip("."), "type": type_, "task_digest": ""})
    return OfflineTask(about, offline_task(), folder, folder / KEY_FILE, evidence_in(folder, folder / KEY_FILE))


def _unpacked_sample() -> Path:
    folder = Home.current().path / f"{SAMPLE}-{hashlib.sha256(_SAMPLE_ARCHIVE.read_bytes()).hexdigest()[:7]}"
    make_folder(folder.parent)
    # Commands that start together would replace the folder under each other.
    with FileLock(folder.with_suffix(".lock"), timeout=_UNPACKING_S), tarfile.open(_SAMPLE_ARCHIVE) as archive:
        sizes = {folder / member.name: member.size for member in archive if member.isfile()}
        # A cache cleaner may have deleted some of the files.
        if not all(path.is_file() and path.stat().st_size == size for path, size in sizes.items()):
            with atomic_dir(folder) as whole:
                shutil.unpack_archive(_SAMPLE_ARCHIVE, whole)
    return folder
