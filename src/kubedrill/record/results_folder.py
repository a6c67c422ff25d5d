"""Finds the episodes in a results folder, so that `report`, `compare` and `grade` all count the same ones.

People keep other things there too: backups of an episode, a command's redirected output, another tool's result.json.
"""

import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kubedrill.errors import InputError
from kubedrill.record.folder import RecordFolder
from kubedrill.record.offline_task import TASK_INFO_FILE
from kubedrill.record.run import RUN_FILE

_RECORD_FILES = ("plan.json", TASK_INFO_FILE, "attempt.json", "timeline.jsonl")


@dataclass(frozen=True)
class FoundEpisodes:
    """The contents of some results folders. Each path starts with the folder that was searched, as the user gave it."""

    episodes: list[Path] = field(default_factory=list)
    """The folder of each episode. It has a result.json, a record or both, and either may be damaged."""
    runs: list[Path] = field(default_factory=list)
    """The folders that have a run.json."""
    copies: dict[Path, Path] = field(default_factory=dict)
    """For each copy that was left out, the episode that it is a copy of."""
    ignored: list[str] = field(default_factory=list)
    """A sentence for the user about each folder that only looks like an episode."""


def find_episodes(*outs: Path) -> FoundEpisodes:
    """Finds each episode in or below these folders once, however often it was copied, linked or given."""
    found, candidates = FoundEpisodes(), []
    for folder, files in _walk(outs):
        if RUN_FILE in files:
            found.runs.append(folder)
        if "result.json" in files or _has_record(folder):
            candidates.append(folder)

    in_place = set(filter(_is_in_place, candidates))
    originals: dict[str | Path, Path] = {}
    # When an episode has copies, the one that counts is the one where a run would have put it.
    for folder in sorted(candidates, key=lambda folder: (folder not in in_place, not _is_in_a_run(folder))):
        key = fingerprint_of(folder) or folder
        if key in originals:
            found.copies[folder] = originals[key]
            found.ignored.append(f"{folder} is left out, since it is a copy of {originals[key]}")
        elif folder in in_place or (_has_record(folder) and not _is_in_a_run(folder)):
            originals[key] = folder
        else:
            found.ignored.append(f"{folder} is left out, since it is not the <task>/<repeat> folder of an episode")
    kept = set(originals.values())
    found.episodes.extend(folder for folder in candidates if folder in kept)
    return found


def fingerprint_of(folder: Path) -> str | None:
    """Returns a digest that only an episode and its copies share, or None if it has no timeline.

    Two repeats often have equal results, but their timelines differ. A regraded copy differs in its result.
    """
    record = RecordFolder(folder)
    try:
        timeline = record.part("timeline.jsonl").read_bytes()
        result = record.result.read_bytes() if record.result.exists() else b""
    except OSError:
        return None
    return hashlib.sha256(timeline + result).hexdigest()


def _walk(outs: Sequence[Path]) -> Iterator[tuple[Path, list[str]]]:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read {error.filename}, which may hold results: {error.strerror}")

    seen = set()
    for out in outs:
        for path, children, files in os.walk(out, onerror=refuse, followlinks=True):
            folder = Path(path)
            if (real := folder.resolve()) in seen:
                children.clear()
                continue
            seen.add(real)
            # A hidden folder is a result that is still being written, and only root can read a volume's lost+found.
            names = [] if _has_record(folder) else [n for n in children if not n.startswith(".") and n != "lost+found"]
            children[:] = sorted(names, key=lambda name: (len(name) if name.isdigit() else 0, name))
            yield folder, files


def _has_record(folder: Path) -> bool:
    return any(RecordFolder(folder).part(name).is_file() for name in _RECORD_FILES)


def _is_in_a_run(folder: Path) -> bool:
    return (folder.resolve().parent.parent / RUN_FILE).is_file()


def _is_in_place(folder: Path) -> bool:
    """Returns whether a folder is at <task>/<repeat>, where a run would have put its episode."""
    real = folder.resolve()
    if not real.name.isdigit():
        return False
    try:
        result = RecordFolder(folder).read_result()
    except InputError:
        # The file is either a damaged result, which its reader will report, or another tool's result.json.
        return _has_record(folder) or _is_in_a_run(folder)
    # A task's folder may have been renamed, but one that stands beside the task's own is a backup.
    return result is None or result.scenario == real.parent.name or not (real.parent.parent / result.scenario).exists()
