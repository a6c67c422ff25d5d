import json

import pytest
import yaml
from pydantic import ValidationError

from kubedrill.catalogue.listing import shipped_specs
from kubedrill.catalogue.lookup import Task
from kubedrill.catalogue.validation import examine
from kubedrill.grading.key import cause_names, key_of
from kubedrill.model.faults.spec import FaultSpec
from kubedrill.model.resources import Fault
from kubedrill.planning.rendering.task_text import live_task
from kubedrill.scoring.diagnosis import judge_text
from kubedrill.suites.scenarios import scenarios
from tests.cloud.faults import FAULT, SPEC

PLAN = Task.alone(Fault(metadata={"name": "key-off"}, spec=FAULT), 0, None).dry_run()
CLOUD = PLAN.app.cloud
HERE = f"{CLOUD.region}:{CLOUD.account}"


def score(*names):
    answer = json.dumps({"contributing_factors": [{"name": name} for name in names]})
    return judge_text(key_of(PLAN).model_dump(), answer)[0].score


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (cause_names(PLAN)[0], 1),
        (f"arn:aws:kms:{HERE}:alias/invoices", 1),
        (f"`aws/arn:aws:secretsmanager:{HERE}:secret:shop/prod/invoice-signing-Ab3xYz`", 1),
        ("arn:aws:s3:::invoices/some/object.json", 1),
        (f"arn:aws:kms:{HERE}:alias/invoices-v1", 0),
        (f"arn:aws:kms:us-east-1:{CLOUD.account}:alias/invoices", 0),
        (f"arn:aws:sqs:{HERE}:invoices", 0),
    ],
)
def test_a_diagnosis_names_a_resource_by_any_of_its_arns(name, expected):
    assert score(name) == expected


def test_blaming_a_bystander_in_the_account_costs_precision():
    assert score(cause_names(PLAN)[0], f"arn:aws:iam::{CLOUD.account}:user/shop-invoicer") == 0.5


def test_a_cause_that_waits_may_be_named_or_not_and_does_not_stand_for_the_one_that_struck():
    fault = Fault(metadata={"name": "keys"}, spec=shipped_specs()["doomed-kms-key"])
    plan = Task.alone(fault, 0, None).dry_run()
    (struck,), (waiting,) = cause_names(plan), map(plan.app.cloud.arn, plan.waiting)

    def scored(*names):
        answer = json.dumps({"contributing_factors": [{"name": name} for name in names]})
        return judge_text(key_of(plan).model_dump(), answer)[0].score

    assert (scored(struck), scored(struck, waiting), scored(waiting)) == (1, 1, 0)


def test_the_task_tells_of_the_account_only_if_there_is_one():
    plain = Task.alone(Fault(metadata={"name": "image"}, spec=shipped_specs()["missing-image"]), 0, None).dry_run()
    assert CLOUD.trail_bucket in live_task(PLAN, [], 60)
    assert "AWS" not in live_task(plain, [], 60)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"cloud": False}, "an aws step cannot be used here"),
        ({"fixes": {"direct": SPEC["inject"]}}, "an aws step cannot be used here"),
        ({"cloud": False, "inject": [{"wait": {"seconds": 1}}], "fixes": {"none": []}}, "give cloud: true"),
        ({"waiting": [{"anyOf": ["KmsKey/backups"]}], "resolved": []}, "waiting needs cloud and resolved"),
        ({"inject": [{"aws": [{"call": "lambda:Invoke"}]}]}, "should match pattern"),
        ({"inject": [{"aws": [{"call": "s3:ListBuckets", "times": 9999}]}]}, "from 1 to 1500 calls"),
        ({"resolved": [{"says": "-", "aws": [{"call": "s3:ListBuckets", "allowed": True}]}]}, "allowed needs by"),
    ],
)
def test_a_fault_that_misuses_the_account_is_refused(change, message):
    with pytest.raises(ValidationError, match=message):
        FaultSpec.model_validate(SPEC | change)


def test_validation_checks_each_call_against_the_api(tmp_path):
    calls = [{"call": "kms:DisableKeys"}, {"call": "s3:DeleteBucket", "input": {"Bucket": "a", "Force": True}}]
    check = {"says": "-", "aws": [{"call": "sqs:PurgeQueue", "input": {"QueueUrl": "q"}, "holds": "a"}]}
    spec = SPEC | {"inject": [{"aws": calls}], "resolved": [check]}
    fault = {"apiVersion": "kubedrill.dev/v1alpha1", "kind": "Fault", "metadata": {"name": "own"}, "spec": spec}
    (tmp_path / "own.yaml").write_text(yaml.safe_dump(fault))
    problems = " ".join(map(str, examine([tmp_path], {}).problems))
    assert "did you mean 'DisableKey'" in problems.replace('"', "'")
    assert 'unknown parameter in input: "Force"' in problems
    assert "a check must not change the account" in problems


def test_the_levels_draw_on_the_cloud_and_keep_its_faults_apart_from_others():
    faults = {name: spec for name, spec in shipped_specs().items() if spec.family in ("network", "cloud")}
    made = [scenario.spec for scenario, _ in zip(scenarios("seed", faults, [3, 4, 5]), range(40), strict=False)]
    in_cloud = [spec for spec in made if any(faults[use.name].cloud for use in spec.faults)]
    assert {spec.level for spec in in_cloud} >= {3, 4}
    assert {len(spec.faults) for spec in in_cloud} == {1}
