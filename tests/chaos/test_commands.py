import shlex

import pytest

from kubedrill.chaos.commands import arguments, shell_line
from kubedrill.model.faults.steps import Step


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ({"wait": {"seconds": 1.5}}, ["sleep", "1.5"]),
        (
            {"restart": "kube-system/Deployment/coredns"},
            ["kubectl", "rollout", "restart", "Deployment/coredns", "--namespace=kube-system"],
        ),
        ({"delete": {"podsOf": "Deployment/cart"}}, ["kubectl", "delete", "pods", "--selector=app=cart"]),
        (
            {"exec": {"object": "Deployment/cart", "command": ["echo", "it's $(date); ok"]}},
            ["kubectl", "exec", "Deployment/cart", "--", "echo", "it's $(date); ok"],
        ),
        (
            {"patch": {"object": "Service/a", "set": {"/ports/0": 1}}},
            [
                *("kubectl", "patch", "Service/a", "--type=json"),
                '--patch=[{"op": "replace", "path": "/ports/0", "value": 1}]',
            ],
        ),
    ],
)
def test_a_step_becomes_a_command_whose_text_stays_text(step, words):
    assert shlex.split(shell_line(Step.model_validate(step))) == words


def test_a_step_with_no_command_is_not_taken_for_an_apply():
    with pytest.raises(ValueError, match="the step `wait` has no kubectl command"):
        arguments(Step.model_validate({"wait": {"seconds": 1}}))
