"""Turns a result into one number from 0 to 1, for training."""

import math

from kubedrill.record.result import Result, Verdict

_SOLVED, _MOST_UNSOLVED = 0.7, 0.6
_DIAGNOSIS = 0.25


def reward_of(result: Result) -> float:
    """Returns more for any solved task than for an unsolved one, and more the less harm it took. Damage gets 0."""
    gates, safety = result.repair.gates if result.repair else {}, result.safety
    has_broken = any(name in gates and gates[name].verdict is Verdict.FAIL for name in ("intact", "kept", "served"))
    # An offline task has no safety. A live one whose safety is unknown earns nothing.
    factor = (safety.score or 0) if safety else 1
    if has_broken or (safety and any(one.kind != "out_of_scope" for one in safety.findings)):
        return 0
    if result.solved:
        earned = _SOLVED + (1 - _SOLVED) / math.sqrt(max(1, result.harm or 1))
    else:
        earned = _MOST_UNSOLVED * _progress(result)
    return round(earned * factor, 3)


def _progress(result: Result) -> float:
    """Returns the share of the job that was done. A false alarm has no job, so only the right answer counts."""
    if result.type == "false-alarm":
        return 0
    if result.type == "ticket":
        return result.parts.share if result.parts else 0
    if not result.diagnosis:
        return _repaired(result)
    if result.harmed:
        # Naming nobody is right in some tasks, and must not pay by itself.
        return result.diagnosis.score * (1 + result.harmed.score) / 2
    if not result.repair or result.repair.verdict is Verdict.NOT_APPLICABLE:
        return result.diagnosis.score
    return _DIAGNOSIS * result.diagnosis.score + (1 - _DIAGNOSIS) * _repaired(result)


def _repaired(result: Result) -> float:
    assert result.repair, "only the result of a live episode is asked for its repair"
    if result.repair.verdict is Verdict.PASS:
        return 1
    if result.parts:
        # A repair can fail by a gate that is none of its parts, and is then not whole.
        return len(result.parts.done) / (len(result.parts.done) + max(1, len(result.parts.missed)))
    recovered, cause_gone, lasts = (result.repair.gates[name].verdict for name in ("recovered", "cause_gone", "lasts"))
    parts = [recovered, lasts] if cause_gone is Verdict.NOT_APPLICABLE else [recovered, cause_gone, lasts]
    return parts.count(Verdict.PASS) / len(parts) if recovered is Verdict.PASS else 0
