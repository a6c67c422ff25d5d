"""Estimates the time and the disk space that the rest of a run will take."""

import math
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from kubedrill.catalogue.lookup import Task
from kubedrill.cluster import capacity
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Mode, Result
from kubedrill.runner.runs import Schedule

# These are rounded from the measured figures in the docs, and are used until the folder has results of its own.
_TESTBED_S: dict[Mode, float] = {"live": 200, "offline": 5}
_BYTES: dict[Mode, float] = {"live": 12e6, "offline": 1e5}
_MEASURED = 20
# Shops wait for spare CPU, so further slots help only while agents think.
_LIVE_CPU_S = 170


@dataclass(frozen=True)
class Estimate:
    episodes: int
    left: int
    at_once: int
    measured_on: int
    """The number of finished episodes behind the figures. With none, the figures leave out the agent's own time."""
    time_s: int
    most_time_s: int
    """The time that the rest takes if the agent uses its whole time limit in every episode."""
    disk_bytes: int
    free_bytes: int


def estimate(schedule: Schedule, out: Path, *, parallel: int, time_limit_s: int) -> Estimate:
    found = [(task, out / label, RecordFolder(out / label).read_result()) for task, label in schedule.episodes]
    done = [(folder, result) for _, folder, result in found if result and result.timing.total_s is not None]
    left = [task for task, _, result in found if not result or result.error]
    testbed_s, agent_s, size = _means(done[:_MEASURED]) or (_TESTBED_S[schedule.mode], 0, _BYTES[schedule.mode])
    at_once = min(parallel, capacity.expected_slots()) if schedule.mode == "live" else parallel
    alone = sum(isinstance(task, Task) and any(fault.spec.alone for fault in task.faults) for task in left)
    rounds = alone + math.ceil((len(left) - alone) / at_once)
    least_s = len(left) * _LIVE_CPU_S / capacity.expected_cores() if schedule.mode == "live" else 0
    disk = next(folder for folder in (out.absolute(), *out.absolute().parents) if folder.exists())
    return Estimate(
        episodes=len(found),
        left=len(left),
        at_once=at_once,
        measured_on=len(done[:_MEASURED]),
        time_s=round(max(least_s, rounds * (testbed_s + agent_s))),
        most_time_s=round(max(least_s, rounds * (testbed_s + time_limit_s))),
        disk_bytes=round(len(left) * size),
        free_bytes=shutil.disk_usage(disk).free,
    )


def _means(done: Sequence[tuple[Path, Result]]) -> tuple[float, float, float] | None:
    """Returns the mean seconds of the testbed, seconds of the agent and bytes of a record, if any are done."""
    if not done:
        return None
    agent_s = fmean(result.timing.agent_s or 0 for _, result in done)
    total_s = fmean(result.timing.total_s or 0 for _, result in done)
    size = fmean(sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) for folder, _ in done)
    return total_s - agent_s, agent_s, size
