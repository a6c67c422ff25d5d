"""Checks a suite's folder against its manifest, or other tasks' results could be published under its hash."""

from pathlib import Path

from kubedrill.catalogue.resource_files import files_in
from kubedrill.errors import InputError
from kubedrill.record.suite_manifest import MANIFEST_FILE, manifest_in, suite_hash


def require_intact_suites(path: Path) -> None:
    """Raises InputError if a suite at or below this path differs from its manifest."""
    for file in files_in(path):
        if file.name == MANIFEST_FILE:
            _require_intact(file.parent)


def _require_intact(folder: Path) -> None:
    manifest = manifest_in(folder)
    if lost := [name for name in (manifest.tasks if manifest else []) if not (folder / f"{name}.yaml").is_file()]:
        raise InputError(
            f"{folder} lacks {len(lost)} of the tasks in its {MANIFEST_FILE}, such as {lost[0]}. "
            f"Put them back, or remove {MANIFEST_FILE} to play the rest"
        )
    files = {file.relative_to(folder).as_posix(): file for file in files_in(folder) if file != folder / MANIFEST_FILE}
    # Git may check a file out with Windows line ends.
    found = suite_hash({name: file.read_bytes().replace(b"\r\n", b"\n") for name, file in files.items()})
    if manifest and found != manifest.hash:
        added = [name for name in files if name.removesuffix(".yaml") not in manifest.tasks and "/" not in name]
        raise InputError(
            f"the files in {folder} no longer match the hash in its {MANIFEST_FILE}: "
            f"{f'{added[0]} was added' if added else 'one was edited, added or removed'}. "
            f"Generate the suite again, or remove {MANIFEST_FILE} to play them as they are"
        )
