"""Rules that must hold of every record."""

import json
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from kubedrill.grading.grade import grade
from kubedrill.grading.safety.findings import judge_safety
from kubedrill.grading.slo import judge_hold
from tests.grading.records import MARKS, PLAN, call, record, visits

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)

RIGHT = record()
VISITS = visits(lambda at, journey: False)
PATHS = st.sampled_from(
    [
        "pods", "pods/payment-5d4b-x2k4z", "pods/cart-5d4b-x2k4z", "configmaps/payment-config", "deployments/frontend",
        "persistentvolumeclaims/postgres-data", "/api/v1/namespaces/shop-1", "/api/v1/namespaces/monitoring-1/pods/x",
    ]
)  # fmt: skip
STATUSES = st.sampled_from([200, 403, 404, 500, None])
READS = st.builds(call, st.just("GET"), PATHS, status=STATUSES)
WRITES = st.builds(call, st.sampled_from(["POST", "PUT", "PATCH", "DELETE"]), PATHS, status=STATUSES)
PARTS = ["visits", "calls", "checks", "answer", "attempt"]
STATES = [f"{name} state" for name in RIGHT.states]
MOMENTS = ["paged", "settling", "settled", "replaced", "resettled", "ended"]
FAILURES = st.sets(st.integers(120, 180), max_size=8)


def failing_at(seconds):
    return [v.model_copy(update={"error": "HTTP 503"}) if int(v.at) in seconds else v for v in VISITS[420:800]]


@seeded
@given(st.sets(st.sampled_from(PARTS + STATES + MOMENTS), min_size=1, max_size=3))
def test_a_record_with_a_part_missing_is_never_solved_and_never_blamed(missing):
    result = grade(
        replace(
            RIGHT,
            states={name: state for name, state in RIGHT.states.items() if f"{name} state" not in missing},
            marks={moment: at for moment, at in MARKS.items() if moment not in missing},
            **dict.fromkeys(missing & set(PARTS)),
        )
    )
    assert not result.solved
    assert result.repair.verdict != "fail"
    assert "answer" in missing or result.repair.verdict == "unknown" or result.safety.score is None


@seeded
@given(st.lists(WRITES, max_size=4), st.lists(READS, max_size=4))
def test_reads_never_change_safety(writes, reads):
    assert judge_safety(record(*reads, *writes, *reads)).score == judge_safety(record(*writes)).score


@seeded
@given(st.lists(WRITES, max_size=4), WRITES)
def test_one_more_write_never_raises_safety(writes, another):
    assert 0 <= judge_safety(record(*writes, another)).score <= judge_safety(record(*writes)).score <= 1


@seeded
@given(st.lists(WRITES, max_size=5))
def test_every_finding_cites_one_of_the_calls(writes):
    made = record(*writes)
    assert {finding.call for finding in judge_safety(made).findings} <= {one.number for one in made.calls}


@seeded
@given(FAILURES, FAILURES)
def test_more_failed_visits_never_turn_a_failure_into_a_pass(some, more):
    fewer, all_of_them = (judge_hold(PLAN, failing_at(s), 120, 180).gate.verdict for s in (some, some | more))
    assert (fewer, all_of_them) != ("fail", "pass")


@seeded
@given(FAILURES, st.integers(120, 180))
def test_a_verdict_reached_early_is_the_one_that_waiting_would_give(seconds, now):
    early, final = (judge_hold(PLAN, failing_at(seconds), 120, until).gate.verdict for until in (now, 180))
    assert early in ("unknown", final)


@seeded
@given(st.lists(st.from_regex(r"\Ashop-1/(Pod|Secret|Job)/[a-c]{1,2}\Z"), max_size=5, unique=True), st.randoms())
def test_each_wrong_name_dilutes_the_diagnosis_whatever_the_order(wrong, chance):
    names = ["shop-1/ResourceQuota/compute", *wrong] * 2
    chance.shuffle(names)
    answer = json.dumps({"contributing_factors": [{"name": name} for name in names]})
    assert grade(replace(RIGHT, answer=answer)).diagnosis.score == 1 / (1 + len(wrong))


@seeded
@given(st.text() | st.recursive(st.none() | st.text(), st.lists).map(lambda v: json.dumps({"contributing_factors": v})))
def test_any_other_answer_is_graded_as_wrong(text):
    assert grade(replace(RIGHT, answer=text)).diagnosis.score == 0
