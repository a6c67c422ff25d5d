"""Reads the customers' visits into arrays. A thousand episodes have millions, too many to build a model for each."""

from dataclasses import dataclass
from typing import NotRequired

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter, ValidationError
from typing_extensions import TypedDict

from kubedrill.errors import InputError
from kubedrill.files.json_files import whole_lines
from kubedrill.record.folder import RecordFolder


class _Row(TypedDict):
    at: float
    duration_s: float
    error: NotRequired[str | None]


_ROWS = TypeAdapter(list[_Row])


@dataclass(frozen=True)
class Visits:
    """An episode's visits as parallel arrays, sorted by `at`."""

    at: NDArray[np.float64]
    duration_s: NDArray[np.float64]
    failed: NDArray[np.bool_]


def visits_of(record: RecordFolder, since: float) -> Visits:
    path = record.part("visits.jsonl")
    try:
        rows = _ROWS.validate_json(b"[%s]" % b",".join(whole_lines(path))) if path.exists() else []
    except ValidationError as error:
        raise InputError(f"{path} is damaged: {error.errors()[0]['msg']}") from None
    at = np.array([row["at"] for row in rows], float)
    order = at.argsort()
    order = order[at[order] >= since]
    duration_s = np.array([row["duration_s"] for row in rows], float)
    failed = np.array([row.get("error") is not None for row in rows], bool)
    return Visits(at[order], duration_s[order], failed[order])
