"""Selects the files of a snapshot that an agent may see, and refuses a snapshot that is incomplete."""

import filecmp
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from kubedrill.errors import InputError

# ITBench keeps the key beside the evidence, and people add notes and results, so only known evidence is given.
_ITBENCH_EVIDENCE = re.compile(r"(k8s|otel)_\w+\.tsv|metrics(/.+\.tsv)?|alerts([/_].+\.json)?|[^/]*topology[^/]*\.json")
_SECRET = re.compile(r"(^|/)\.|ground[-_ ]?truth|agent_output|judge_output", re.IGNORECASE)
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


def evidence_in(snapshot: Path, key_file: Path) -> dict[str, Path]:
    """Returns the files that the agent may see, by their paths in its snapshot/ folder."""
    files = dict(_files(snapshot))
    if snapshot == key_file.parent:
        # The task tells the agent to look in alerts/, and some of ITBench's snapshots have the alerts at the top.
        known = {name: path for name, path in files.items() if _ITBENCH_EVIDENCE.fullmatch(name)}
        files = {re.sub("^alerts_", "alerts/alerts_", name): path for name, path in known.items()}
    _require_complete(snapshot, files)
    return {name: path for name, path in files.items() if not filecmp.cmp(path, key_file, shallow=False)}


def _files(snapshot: Path) -> Iterator[tuple[str, Path]]:
    # Results folders are left out, since a result names the causes that its agent missed.
    runs = [file.parent for file in snapshot.glob("*/**/run.json")]
    for path in sorted(snapshot.rglob("*")):
        name = path.relative_to(snapshot).as_posix()
        # A link to a folder is kept so that it is refused: to follow it could lead to the key, or round in a circle.
        is_folder = path.is_dir() and not path.is_symlink()
        if not (is_folder or _SECRET.search(name) or any(map(path.is_relative_to, runs))):
            yield name, path


def _require_complete(snapshot: Path, files: Mapping[str, Path]) -> None:
    for path in files.values():
        if not path.is_file():
            what = "a link to a folder" if path.is_dir() else "a broken link or a special file"
            raise InputError(f"{path} is {what}; copy the task again, with what it links to")
        with path.open("rb") as file:
            if file.read(len(_LFS_POINTER)) == _LFS_POINTER:
                raise InputError(f"{path} is a Git LFS pointer and not the data; run `git lfs pull` in its checkout")
    if not any(path.stat().st_size for path in files.values()):
        raise InputError(f"{snapshot} holds no telemetry; copy or capture the task again")
