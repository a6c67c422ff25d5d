"""Grades saved records again, which needs no cluster."""

import shutil
from pathlib import Path

from kubedrill.errors import InputError
from kubedrill.files.atomic import atomic_dir, is_free
from kubedrill.fingerprints import grading_version
from kubedrill.grading.grade import grade, grade_offline
from kubedrill.record.folder import RecordFolder
from kubedrill.record.offline_task import TASK_INFO_FILE
from kubedrill.record.result import Result
from kubedrill.record.results_folder import find_episodes
from kubedrill.record.run import ERRORS_FILE, RUN_FILE


def grade_again(out: Path, into: Path | None = None) -> list[tuple[Path, Result]]:
    """Grades every record in or below `out`, which is never changed. An episode that ended in an error stays one.

    With `into`, that new folder gets a copy of the runs with the new results, which `report` and `compare` can read.
    """
    found = find_episodes(out)
    if not found.episodes:
        raise InputError(f"there is no record in {out}; give the --out folder of a run")
    if into and (not is_free(into) or into.resolve().is_relative_to(out.resolve())):
        raise InputError(f"--out must be a new or empty folder outside {out}, and {into} is not")
    graded = [(folder, _grade(RecordFolder(folder))) for folder in found.episodes]
    if into is None:
        return graded
    with atomic_dir(into) as whole:
        for folder, result in graded:
            copy = shutil.copytree(folder, whole / folder.relative_to(out), dirs_exist_ok=True)
            RecordFolder(copy).save_result(result)
        for path in (run / name for run in found.runs for name in (RUN_FILE, ERRORS_FILE) if (run / name).exists()):
            (whole / path.parent.relative_to(out)).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, whole / path.relative_to(out))
    return [(into / folder.relative_to(out), result) for folder, result in graded]


def _grade(record: RecordFolder) -> Result:
    try:
        saved = record.read_result()
        if saved and saved.status == "error":
            return saved
        result = grade_offline(record) if record.part(TASK_INFO_FILE).exists() else grade(record.read())
    except InputError as unreadable:
        # One spoilt record must not keep the others from being graded.
        return Result(scenario=record.root.parent.name, status="error", error=str(unreadable), error_source="testbed")
    if made := result.provenance:
        versions = made.versions | {"grading": grading_version()}
        result = result.model_copy(update={"provenance": made.model_copy(update={"versions": versions})})
    return result
