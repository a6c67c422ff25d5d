"""Selects the files that an agent's image is built from, leaving out any that would give it a task's answer."""

import hashlib
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from docker.utils.build import exclude_paths

from kubedrill.errors import InputError
from kubedrill.record.folder import RecordFolder
from kubedrill.record.key import KEY_FILE
from kubedrill.record.run import RUN_FILE
from kubedrill.record.suite_manifest import MANIFEST_FILE

# A folder that has such a file, with such words in it, holds tasks or results and so their answers.
_FOLDER_MARKS = {KEY_FILE: b"", RUN_FILE: b'"agent_digest"', MANIFEST_FILE: b'"Suite"'}
# These words mark a single file as a Fault, a Scenario, a result or a report, which holds answers too.
_FILE_MARKS = {
    ".yaml": (b"kubedrill.dev/v1",),
    ".yml": (b"kubedrill.dev/v1",),
    ".json": (b"kubedrill.dev/v1", b'"error_source"'),
    ".html": (b"<title>kubedrill report",),
}
_NOT_DIGESTED = {"__pycache__", ".git"}
# Any other link is copied as a link. The engine must read this file, wherever its link leads.
_DOCKERFILE = Path("Dockerfile")


@dataclass(frozen=True)
class BuildContext:
    root: Path
    paths: list[Path]
    """The paths relative to the root, with each folder before its contents."""

    @classmethod
    def of(cls, root: Path) -> Self:
        """Lists a folder, without what .dockerignore names and without results, suites, Faults and Scenarios.

        `COPY . .` would otherwise put their answers into the image.
        """
        ignore = root / ".dockerignore"
        lines = ignore.read_text("utf-8-sig", "replace").splitlines() if ignore.is_file() else []
        patterns = [line.strip() for line in lines if line.strip() and not line.startswith("#")]
        paths = sorted(map(Path, exclude_paths(str(root.absolute()), patterns)))
        marked = {folder for folder in {path.parent for path in paths} if _holds_answers(root / folder)}
        if Path() in marked:
            raise InputError(f"{root} holds results or a task too; give the agent a folder of its own")
        kept = (path for path in paths if marked.isdisjoint([path, *path.parents]))
        return cls(root, [path for path in kept if not _gives_answers_away(root / path)])

    def digest(self) -> str:
        """Returns a digest of the files. Folders do not count, since a run creates the folders above its results."""
        whole = hashlib.sha256()
        for path in filter(lambda path: _NOT_DIGESTED.isdisjoint(path.parts), self.paths):
            if (source := self.root / path).is_symlink() and path != _DOCKERFILE:
                whole.update(repr((path.as_posix(), str(source.readlink()))).encode())
            elif source.is_file():
                with source.open("rb") as file:
                    content = hashlib.file_digest(file, "sha256").hexdigest()
                whole.update(repr((path.as_posix(), bool(source.stat().st_mode & 0o100), content)).encode())
        return whole.hexdigest()

    def copy_to(self, folder: Path) -> None:
        for path in self.paths:
            source, target = self.root / path, folder / path
            target.parent.mkdir(parents=True, exist_ok=True)
            if source.is_symlink() or source.is_file():
                shutil.copy2(source, target, follow_symlinks=path == _DOCKERFILE)
            elif source.is_dir():
                target.mkdir()


def _holds_answers(folder: Path) -> bool:
    is_marked = any(_has_near_its_start(folder / name, words) for name, words in _FOLDER_MARKS.items())
    return is_marked or _has_near_its_start(RecordFolder(folder).part("timeline.jsonl"), b"moment")


def _gives_answers_away(path: Path) -> bool:
    return any(_has_near_its_start(path, words) for words in _FILE_MARKS.get(path.suffix, ()))


def _has_near_its_start(path: Path, words: bytes) -> bool:
    if not (path.is_file() and os.access(path, os.R_OK)):
        return False
    with path.open("rb") as file:
        return words in file.read(8192)
