"""Grades saved records again, with no cluster."""

from pathlib import Path

from kubedrill.errors import InputError
from kubedrill.grading.grade import grade, grade_offline
from kubedrill.model.offline import ABOUT_FILE
from kubedrill.model.record import RecordFolder
from kubedrill.model.result import Result


def grade_again(out: Path) -> list[tuple[Path, Result]]:
    """Every record in or below `out`. Nothing is written, and an error of the testbed stays what it was."""
    marks = (*out.glob("**/result.json"), *(part.parent for part in out.glob("**/record/*.json")))
    folders = sorted({mark.parent for mark in marks})
    if not folders:
        raise InputError(f"there is no record in {out}; give the --out folder of a run")
    return [(folder, _grade(RecordFolder(folder))) for folder in folders]


def _grade(record: RecordFolder) -> Result:
    try:
        saved = record.read_result()
        if saved and saved.status == "error":
            return saved
        return grade_offline(record) if record.part(ABOUT_FILE).exists() else grade(record.read())
    except InputError as unreadable:
        # One spoilt record must not keep the others from being graded.
        return Result(scenario=record.root.parent.name, status="error", error=str(unreadable))
