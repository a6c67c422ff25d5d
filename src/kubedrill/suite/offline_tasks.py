"""Finds offline tasks: those that `capture` wrote, and ITBench's own snapshots."""

import hashlib
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kubedrill import assets
from kubedrill.cluster.home import Home
from kubedrill.errors import InputError
from kubedrill.generation.briefing import offline_task
from kubedrill.model.key import KEY_FILE, Grouping
from kubedrill.model.offline import ABOUT_FILE, About
from kubedrill.model.record import read_model
from kubedrill.suite.folders import appearing

SAMPLE = "sample"

_SAMPLE_ARCHIVE = assets.ROOT / "scenarios/sample.tar.xz"
_SIGNALS = ("k8s_*_raw.tsv", "otel_*_raw.tsv", "alerts", "metrics")
# ITBench keeps the key beside the evidence, and its agent leaves earlier answers there.
_SECRETS = ("ground_truth", "agent_output", "judge_output")


@dataclass(frozen=True)
class OfflineTask:
    about: About
    text: str
    """Of task.md."""
    snapshot: Path
    key_file: Path

    @property
    def name(self) -> str:
        return self.about.name

    @cached_property
    def files(self) -> dict[str, Path]:
        """All that the agent may see, by its path in snapshot/."""
        named = {path.relative_to(self.snapshot).as_posix(): path for path in sorted(self.snapshot.rglob("*"))}
        return {
            name: path
            for name, path in named.items()
            if path.is_file()
            and not any(part.lower().startswith((".", *_SECRETS)) for part in name.split("/"))
            and not path.samefile(self.key_file)
        }

    @cached_property
    def digest(self) -> str:
        """Sizes stand for the snapshot's contents, which can be a gigabyte."""
        sizes = [(name, path.stat().st_size) for name, path in self.files.items()]
        return hashlib.sha256(repr((self.text, self.key_file.read_bytes(), sizes)).encode()).hexdigest()[:16]


def find_offline_tasks(arguments: Sequence[str]) -> list[OfflineTask]:
    """None if the arguments are live tasks."""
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
    # A live result has a key and a snapshot too, but its key asks for masked causes.
    if not path.is_dir() or (path / "result.json").exists():
        return
    if (path / ABOUT_FILE).exists() and (path / "snapshot").is_dir():
        yield _captured(path)
    elif (path / KEY_FILE).exists() or any(path.glob(_SIGNALS[0])):
        yield _of_itbench(path)
    else:
        for child in sorted(child for child in path.iterdir() if not child.name.startswith(".")):
            yield from _tasks_below(child)


def _captured(folder: Path) -> OfflineTask:
    Grouping.read(folder / KEY_FILE)
    try:
        text = (folder / "task.md").read_text("utf-8-sig", "replace")
    except OSError as error:
        raise InputError(f"cannot read {folder / 'task.md'}: {error.strerror}") from None
    return OfflineTask(read_model(folder / ABOUT_FILE, About), text, folder / "snapshot", folder / KEY_FILE)


def _of_itbench(folder: Path) -> OfflineTask:
    key = Grouping.read(folder / KEY_FILE)
    if not any(any(folder.glob(pattern)) for pattern in _SIGNALS):
        raise InputError(f"{folder} holds a key, but neither a snapshot of ITBench's nor {ABOUT_FILE} and snapshot/")
    type_ = "incident" if any(group.root_cause for group in key.groups) else "false-alarm"
    about = About.model_validate({"name": folder.resolve().name.lstrip("."), "type": type_, "task_digest": ""})
    return OfflineTask(about, offline_task(), folder, folder / KEY_FILE)


def _unpacked_sample() -> Path:
    folder = Home.current().path / f"{SAMPLE}-{hashlib.sha256(_SAMPLE_ARCHIVE.read_bytes()).hexdigest()[:7]}"
    if not folder.exists():
        with appearing(folder) as whole:
            shutil.unpack_archive(_SAMPLE_ARCHIVE, whole)
    return folder
