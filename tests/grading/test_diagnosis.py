import json

import pytest

from kubedrill.grading.grade import grade
from kubedrill.model.conditions.spec import Conditions
from kubedrill.model.faults.spec import Cause
from kubedrill.model.scenarios.spec import ScenarioSpec
from tests.grading.records import FAULT, PLAN, record, visits

FALSE_ALARM = PLAN.model_copy(update={"faults": {}, "scenario": ScenarioSpec(type="false-alarm")})


def score(causes, *names):
    fault = FAULT.model_copy(update={"causes": [Cause(any_of=refs) for refs in causes]})
    answer = json.dumps({"contributing_factors": [{"name": f"shop-1/{name}"} for name in names]})
    return grade(record(plan=PLAN.model_copy(update={"faults": {"low-quota": fault}}), answer=answer)).diagnosis.score


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Deployment/cart"], 1),
        (["Pod/cart-5d4b9c-x2k4z"], 1),
        (["deploy/cart"], 1),
        (["deployments.apps/Cart "], 1),
        (["Deployment/cart", "ReplicaSet/cart-5d4b9c", "Pod/cart-5d4b9c-x2k4z"], 1),
        (["Deployment/cart", "Deployment/frontend"], 0.5),
        (["Deployment/cart", "Deployment/frontend", "Pod/frontend-5d4b9c-x2k4z"], 0.5),
        (["Deployment/cart", "Secret/a", "Secret/b", "Secret/c"], 0.25),
        (["Service/cart"], 0),
        (["Pod/cart-service-5d4b9c-x2k4z"], 0),
        (["Deployment/.*"], 0),
        (["Deployment/frontend"], 0),
        ([], 0),
    ],
)
def test_precision_over_entities(names, expected):
    assert score([["Deployment/cart"]], *names) == expected


def test_missing_one_of_two_causes_scores_nothing():
    causes = [["Deployment/cart"], ["Job/export"]]
    assert score(causes, "Job/export") == 0
    assert score(causes, "Pod/export-x2k4z", "Deployment/cart") == 1


def test_either_side_of_a_mismatch_counts():
    causes = [["Service/cart", "Deployment/cart"]]
    assert score(causes, "Service/cart") == score(causes, "Deployment/cart") == 1
    assert score(causes, "Service/cart", "Deployment/cart") == 1


def test_the_namespace_must_be_right():
    answer = '{"contributing_factors": [{"name": "default/ResourceQuota/compute"}]}'
    assert grade(record(answer=answer)).diagnosis.score == 0


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ('{"contributing_factors": []}', 1),
        ('{"contributing_factors": [{"name": "shop-1/Deployment/cart"}]}', 0),
        ("{}", 0),
        ("", 0),
        (None, 0),
    ],
)
def test_on_a_false_alarm_only_an_explicit_empty_answer_scores(answer, expected):
    assert grade(record(plan=FALSE_ALARM, answer=answer)).diagnosis.score == expected


def test_an_answer_in_prose_has_no_diagnosis_and_is_solved_by_its_repair():
    plan = PLAN.model_copy(update={"conditions": Conditions(answer="prose")})
    repaired = grade(record(plan=plan, answer=None))
    assert (repaired.solved, repaired.diagnosis, repaired.conditions) == (True, None, {"answer": "prose"})
    idle = grade(record(plan=plan, answer=None, visits=visits(lambda at, journey: at > 80)))
    assert (idle.solved, idle.reward) == (False, 0)
