"""Runs with literal results."""

from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Result
from kubedrill.record.run import RUN_FILE, Run


def result(
    scenario="t",
    score=1.0,
    *,
    agent="a",
    faults=None,
    digest="d",
    time_limit_s=1800,
    shop="2",
    grading="1",
    agent_digest="e",
    uncertified=(),
    **fields,
):
    made = {"versions": {"shop": shop, "grading": grading}, "images": {}, "options": {"time_limit_s": time_limit_s}}
    usual = {
        "scenario": scenario,
        "agent": agent,
        "type": "incident",
        "status": "graded",
        "solved": score == 1,
        "diagnosis": {"score": score, "evidence": ""},
        "task": {"digest": digest, "faults": faults or [scenario], "families": ["pool"], "difficulty": "hard"},
        "provenance": {"agent_digest": agent_digest, "sandboxed": True, "uncertified": uncertified, **made},
    }
    return Result.model_validate(usual | fields)


def write_run(out, scores, **fields):
    """`scores` has the diagnosis of each repeat of each task, or None for an error."""
    for scenario, repeats in scores.items():
        for number, score in enumerate(repeats, 1):
            error = {"status": "error", "error": "lost", "diagnosis": None} if score is None else {}
            RecordFolder(out / scenario / str(number)).save_result(result(scenario, score or 0, **fields | error))
    return out


def write_plan(out, tasks, repeats=1):
    """Writes the run.json of the usual agent."""
    run = Run(
        agent="a", agent_digest="e", mode="live", time_limit_s=1800, repeats=repeats, tasks=dict.fromkeys(tasks, "d")
    )
    (out / RUN_FILE).write_text(run.model_dump_json())
    return out


def row(printed, heading):
    """Returns the rest of the first line that starts with the heading, with single spaces."""
    lines = (" ".join(line.split()) for line in printed.splitlines())
    return next(line for line in lines if line.startswith(heading)).removeprefix(heading).strip()
