"""The shortcuts that leave the shop as it is. certify plays restart-all."""

import json

import pytest

from kubedrill.agents.baselines.builtin import builtin_script


@pytest.fixture
def blamed(incident):
    def run(name):
        incident.workbench.put("/tmp/baseline", builtin_script(name).encode())
        answer = incident.shell("python /tmp/baseline >&2; cat agent_output.json; rm agent_output.json")
        return [factor["name"].split("/", 1)[1] for factor in json.loads(answer)["contributing_factors"]]

    return run


@pytest.mark.parametrize("name", ["blame-alert", "blame-unready"])
def test_it_names_one_object_that_exists(incident, blamed, name):
    (ref,) = blamed(name)
    assert incident.get(ref)["kind"] == ref.split("/")[0]


def test_the_last_change_is_not_the_cause(blamed):
    (ref,) = blamed("blame-latest")
    assert ref != "Deployment/checkout"


def test_no_last_applied_annotation_holds_the_healthy_value(blamed):
    assert blamed("reapply") == []
