"""Runs with literal results."""

from kubedrill.model.record import RecordFolder
from kubedrill.model.result import Result


def result(scenario="t", score=1.0, *, agent="a", faults=None, digest="d", time_limit_s=1800, shop="2", **fields):
    made = {"versions": {"shop": shop}, "images": {}, "options": {"time_limit_s": time_limit_s}}
    usual = {
        "scenario": scenario,
        "agent": agent,
        "type": "incident",
        "status": "graded",
        "solved": score == 1,
        "diagnosis": {"score": score, "evidence": ""},
        "task": {"digest": digest, "faults": faults or [scenario], "families": ["pool"], "difficulty": "hard"},
        "provenance": {"agent_digest": agent, "sandboxed": True, **made},
    }
    return Result.model_validate(usual | fields)


def write_run(out, scores, **fields):
    """`scores` has the diagnosis of each repeat of each task, or None for an error."""
    for scenario, repeats in scores.items():
        for number, score in enumerate(repeats, 1):
            error = {"status": "error", "error": "lost", "diagnosis": None} if score is None else {}
            RecordFolder(out / scenario / str(number)).save_result(result(scenario, score or 0, **fields | error))
    return out
