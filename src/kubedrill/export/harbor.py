"""Writes tasks in Harbor's task format."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

import jinja2

from kubedrill import assets
from kubedrill.agents.baselines.reference import answer_line
from kubedrill.catalogue.listing import known_specs
from kubedrill.catalogue.lookup import Task
from kubedrill.catalogue.offline_tasks import OfflineTask
from kubedrill.errors import InputError
from kubedrill.files.atomic import atomic_dir, is_free, write_whole
from kubedrill.record.ending import WORK_DIR
from kubedrill.record.key import Grouping
from kubedrill.suites.generation import as_yaml

LIVE_TASK_FILE = "scenario.yaml"
"""The file in a live task's environment/ that holds the Scenario and its Faults. No agent is given it."""

_SKELETON = Path(__file__).with_name("harbor_task")
_LIVE_SKELETON = Path(__file__).with_name("harbor_live_task")


def export_tasks(tasks: Sequence[OfflineTask], out: Path) -> list[Path]:
    """Writes each task into a folder of `out`, replacing any earlier export of it, and returns the folders."""
    folders = [out / task.about.name for task in tasks]
    for task, folder in zip(tasks, folders, strict=True):
        if task.about.causes is None:
            raise InputError(f"{task.snapshot} was not made by `kubedrill capture`, so it has no reference solution")
        _require_replaceable(folder, "tests/kubedrill")
    for task, folder in zip(tasks, folders, strict=True):
        with atomic_dir(folder) as whole:
            _write(task, whole)
    return folders


def export_live_tasks(tasks: Sequence[Task], out: Path, time_limit_s: int) -> list[Path]:
    """Does the same for tasks that kubedrill.harbor plays on the cluster."""
    folders = [out / task.name for task in tasks]
    for folder in folders:
        _require_replaceable(folder, f"environment/{LIVE_TASK_FILE}")
    for task, folder in zip(tasks, folders, strict=True):
        with atomic_dir(folder) as whole:
            _copy(_files_below(_LIVE_SKELETON), whole)
            families = sorted({fault.spec.family for fault in task.faults})
            _fill_in(whole / "task.toml", families=families, time_limit_s=time_limit_s)
            # Harbor reads this before the episode starts, and the page is known only then.
            write_whole(whole / "instruction.md", f"You are on call. Read `{WORK_DIR}/task.md`, and do as it says.\n")
            own = [fault for fault in task.faults if fault.spec != known_specs(task.app).get(fault.name)]
            documents = b"---\n".join([as_yaml(task.scenario), *map(as_yaml, own)])
            write_whole(whole / "environment" / LIVE_TASK_FILE, documents.decode())
    return folders


def _require_replaceable(folder: Path, mark: str) -> None:
    if not (is_free(folder) or (folder / mark).exists()):
        raise InputError(f"{folder} holds something other than an exported task; choose another --out")


def _fill_in(path: Path, **values: object) -> None:
    template: jinja2.Template = jinja2.Template(path.read_text(), keep_trailing_newline=True)
    write_whole(path, template.render(values))


def _write(task: OfflineTask, folder: Path) -> None:
    _copy(_files_below(_SKELETON), folder)
    write_whole(folder / "instruction.md", f"{task.text}\nYour working directory is `{WORK_DIR}`.\n")
    _fill_in(folder / "task.toml", about=task.about)
    _copy(task.files, folder / "environment/snapshot")

    write_whole(folder / "tests/key.json", Grouping.read(task.key_file).model_dump_json(indent=2) + "\n")
    if harmed := task.about.harmed:
        write_whole(folder / "tests/harmed.json", harmed.model_dump_json(indent=2) + "\n")
    _copy(_files_below(assets.PACKAGE / "scoring"), folder / "tests/kubedrill/scoring")
    shutil.copyfile(assets.PACKAGE / "errors.py", folder / "tests/kubedrill/errors.py")
    write_whole(folder / "tests/kubedrill/__init__.py", "")

    solution = folder / "solution/solve.sh"
    answer = answer_line(task.about.causes or [], harmed=harmed.customers if harmed else ())
    write_whole(solution, f"#!/bin/bash\nset -eu\ncd {WORK_DIR}\n{answer}\n")
    # Other users must read these in the container. The task's own folder keeps the umask, which guards the key here.
    for path in folder.rglob("*"):
        path.chmod(0o755 if path.is_dir() or path.suffix == ".sh" else 0o644)


def _files_below(folder: Path) -> dict[str, Path]:
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {name: path for name, path in files.items() if "__pycache__" not in name}


def _copy(files: Mapping[str, Path], folder: Path) -> None:
    """Copies files into a folder. Unlike shutil.copytree, it raises the error of a full disk unchanged."""
    for name, path in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name)
