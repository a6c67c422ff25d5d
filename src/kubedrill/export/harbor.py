"""Writes an offline task in Harbor's task format."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import jinja2

from kubedrill import assets
from kubedrill.agents.reference import answer_line
from kubedrill.errors import InputError
from kubedrill.model.ending import WORK_DIR
from kubedrill.model.key import Grouping
from kubedrill.model.record import write_whole
from kubedrill.suite.folders import appearing, is_free
from kubedrill.suite.offline_tasks import OfflineTask

_SKELETON = Path(__file__).with_name("harbor_task")
_LITTER = shutil.ignore_patterns("__pycache__")


def export_tasks(tasks: Sequence[OfflineTask], out: Path) -> list[Path]:
    """An earlier export of a task is replaced."""
    folders = [out / task.about.name for task in tasks]
    for task, folder in zip(tasks, folders, strict=True):
        if task.about.causes is None:
            raise InputError(f"{task.snapshot} was not made by `kubedrill capture`, so it has no reference solution")
        if not (is_free(folder) or (folder / "tests/kubedrill").is_dir()):
            raise InputError(f"{folder} holds something other than an exported task; choose another --out")
    for task, folder in zip(tasks, folders, strict=True):
        with appearing(folder) as whole:
            _write(task, whole)
    return folders


def _write(task: OfflineTask, folder: Path) -> None:
    shutil.copytree(_SKELETON, folder, ignore=_LITTER, dirs_exist_ok=True)
    write_whole(folder / "instruction.md", f"{task.text}\nYour working directory is `{WORK_DIR}`.\n")
    settings: jinja2.Template = jinja2.Template((folder / "task.toml").read_text(), keep_trailing_newline=True)
    write_whole(folder / "task.toml", settings.render(about=task.about))
    for name, path in task.files.items():
        copy = folder / "environment/snapshot" / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)

    write_whole(folder / "tests/key.json", Grouping.read(task.key_file).model_dump_json(indent=2) + "\n")
    shutil.copytree(assets.PACKAGE / "scoring", folder / "tests/kubedrill/scoring", ignore=_LITTER)
    shutil.copy(assets.PACKAGE / "errors.py", folder / "tests/kubedrill")
    write_whole(folder / "tests/kubedrill/__init__.py", "")

    solution = folder / "solution/solve.sh"
    write_whole(solution, f"#!/bin/bash\nset -eu\ncd {WORK_DIR}\n{answer_line(task.about.causes or [])}\n")
    solution.chmod(0o755)
