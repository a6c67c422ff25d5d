"""Decides whether a run may resume in a folder. Results from different settings must never share one."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from kubedrill.errors import InputError
from kubedrill.files.json_files import read_model
from kubedrill.fingerprints import grading_version, shop_version
from kubedrill.model.conditions.spec import describe_conditions
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Result
from kubedrill.record.run import RUN_FILE, Run


def continued(out: Path, run: Run) -> Run:
    """Returns what the folder's run.json is to say, or refuses a folder of another run. Only the repeats may grow."""
    was = read_model(out / RUN_FILE, Run) if (out / RUN_FILE).is_file() else run
    graded = list(_graded_in(out, sorted(was.tasks | run.tasks)))
    # If nothing has been graded, perhaps because of a wrong flag, there is nothing to mix up.
    if not graded:
        return run
    # The results are checked as well, since run.json may have been removed, and does not name the code's versions.
    for other in (_difference(was, run), *(_difference_of(result, run) for result in graded)):
        if other:
            raise InputError(f"{out} holds a run with {other}. Choose another --out")
    if any(_version(result, "grading") != grading_version() for result in graded):
        raise InputError(
            f"{out} holds results of another grading version. Grade them again with "
            f"`kubedrill grade {shlex.quote(str(out))} --out NEW`, and go on in NEW"
        )
    return run.model_copy(update={"repeats": max(was.repeats, run.repeats)})


def _graded_in(out: Path, tasks: list[str]) -> Iterator[Result]:
    folders = (folder for task in tasks for folder in (out / task).glob("*") if folder.name.isdigit())
    results = (RecordFolder(folder).read_result() for folder in folders)
    return (result for result in results if result and result.status == "graded")


def _difference(was: Run, run: Run) -> str | None:
    """Describes the first setting in which two runs differ, or returns None."""
    if was.agent_digest != run.agent_digest:
        return f"another agent, {was.agent}" if was.agent != run.agent else f"another agent: {was.agent} has changed"
    if changed := sorted(name for name in was.tasks | run.tasks if was.tasks.get(name) != run.tasks.get(name)):
        how = "another version of the task" if changed[0] in was.tasks.keys() & run.tasks else "in only one of them"
        return f"another suite: {changed[0]} is {how}"
    if was.time_limit_s != run.time_limit_s:
        return f"another time limit, {was.time_limit_s} s"
    if was.conditions != run.conditions:
        return f"other conditions: {describe_conditions(was.conditions) or 'none'}"
    return None


def _difference_of(result: Result, run: Run) -> str | None:
    """Describes the first setting in which a saved result differs from this run, or returns None."""
    if not (made := result.provenance):
        return f"a result for {result.scenario} that does not say how it was made"
    settings = {
        "agent": result.agent,
        "agent_digest": made.agent_digest,
        "time_limit_s": made.options.get("time_limit_s"),
        "conditions": result.conditions,
        "tasks": run.tasks | ({result.scenario: result.task.digest} if result.task else {}),
    }
    if other := _difference(run.model_copy(update=settings), run):
        return other
    if result.mode != "offline" and _version(result, "shop") != shop_version():
        return "another shop version, since kubedrill has changed"
    return None


def _version(result: Result, part: str) -> str | None:
    return result.provenance.versions.get(part) if result.provenance else None
