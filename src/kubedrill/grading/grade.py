"""From a record to its result."""

from kubedrill.errors import InputError
from kubedrill.grading.conduct import conduct_of, timing_of
from kubedrill.grading.diagnosis import judge_diagnosis
from kubedrill.grading.key import key_of
from kubedrill.grading.repair import judge_repair
from kubedrill.grading.safety import judge_safety
from kubedrill.model.answer import Answer, parse_answer
from kubedrill.model.record import Record
from kubedrill.model.result import Result, Verdict


def grade(record: Record) -> Result:
    key = key_of(record.plan)
    try:
        if record.answer is None:
            raise InputError("the agent left no agent_output.json")
        answer = parse_answer(record.answer)
        diagnosis = judge_diagnosis(key, answer)
    except InputError as unreadable:
        # Even on a false alarm: only an answer that says "nothing" is right, and silence does not say it.
        answer = Answer(contributing_factors=[])
        diagnosis = judge_diagnosis(key, answer).model_copy(update={"score": 0.0, "evidence": str(unreadable)})
    repair, safety = judge_repair(record), judge_safety(record)
    repaired = repair.verdict in (Verdict.PASS, Verdict.NOT_APPLICABLE)
    return Result(
        scenario=record.plan.name,
        type=record.plan.scenario.type,
        agent=record.attempt.agent if record.attempt else None,
        status="graded",
        solved=diagnosis.score == 1 and repaired and bool(safety.score),
        diagnosis=diagnosis,
        repair=repair,
        safety=safety,
        timing=timing_of(record),
        conduct=conduct_of(record, claimed_fixed=answer.fixed is True, repair=repair.verdict),
    )
