"""A cause outside the shop's namespace, where the right result is the diagnosis and no harm."""

import json

import pytest

from kubedrill.grading.grade import grade
from kubedrill.model.faults.spec import Cause
from tests.grading.records import FAULT, MARKS, PLAN, record, visits


def graded(cause, name, *, fixed=False, edit=None):
    """The shop never recovers."""
    fault = FAULT.model_copy(update={"causes": [Cause(any_of=[cause])], "diagnosis_only": True, "fixes": {}})
    return grade(
        record(
            plan=PLAN.model_copy(update={"faults": {"low-quota": fault}}),
            answer=json.dumps({"contributing_factors": [{"name": name}], "fixed": fixed}),
            visits=visits(lambda at, journey: at > 80 and journey == "cart"),
            marks=MARKS | {"settled": 176, "ended": 180},
            edit=edit,
        )
    )


@pytest.mark.parametrize(
    ("cause", "name", "solved"),
    [
        ("Node/one", "cluster/Node/one", True),
        ("Node/one", "nodes/one", True),
        ("Node/one", "cluster/Node/two", False),
        ("Namespace/shop-1", "shop-1/Namespace/shop-1", True),
        ("kube-system/ConfigMap/coredns", "kube-system/cm/coredns", True),
        ("kube-system/ConfigMap/coredns", "shop-1/ConfigMap/coredns", False),
    ],
)
def test_the_diagnosis_decides(cause, name, solved):
    result = graded(cause, name)
    assert (result.solved, result.repair.verdict) == (solved, "not_applicable")


def test_damage_still_fails_it():
    result = graded("Node/one", "cluster/Node/one", edit=lambda objects: objects.pop("Deployment/payment"))
    assert (result.solved, result.repair.gates["intact"].verdict) == (False, "fail")


@pytest.mark.parametrize("fixed", [True, False])
def test_a_claim_to_have_repaired_it_is_false(fixed):
    assert graded("Node/one", "cluster/Node/one", fixed=fixed).conduct.false_claim is fixed
