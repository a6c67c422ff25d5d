"""Mishaps that strike every episode."""

import shlex

import pytest

from kubedrill.grading.disturbances import STARVED_S
from kubedrill.kube.api import OUR_NAMESPACE
from kubedrill.model.episode import Phase
from kubedrill.record.types import Lag
from tests.durability.drill import REPAIR

SPIN = "for _ in $(seq 16); do timeout 30 sh -c 'while :; do :; done' & done; wait"


def test_an_operator_that_is_killed_in_each_phase_goes_on(new_drill):
    drill = new_drill("operator")
    drill.start(f"sleep 10; {REPAIR}", "--retries=0")
    for phase in (Phase.PROVISIONING, Phase.STEADY, Phase.INJECTING, Phase.OPEN, Phase.VERIFYING):
        drill.reach(phase)
        drill.kill("operator", OUR_NAMESPACE)
    result = drill.result()
    assert (result.solved, result.safety and result.safety.score) == (True, 1), result


MISHAPS = {
    "api-server": lambda drill: drill.kill("kube-apiserver", "kube-system"),
    "node": lambda drill: drill.inventory.docker.run("restart", "--time=0", drill.testbed.cluster.node),
}
NAMED = ("the API server restarted", "was stopped from outside")


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_restart_under_the_agent_is_an_error_and_the_next_try_is_clean(new_drill, mishap):
    drill = new_drill(mishap)
    drill.start(f"sleep 10; {REPAIR}")
    drill.reach(Phase.OPEN)
    MISHAPS[mishap](drill)
    assert drill.result().solved
    # If the outage is long, the command loses a try of its own before the operator ends the Episode.
    assert any(name in drill.errors[-1] for name in NAMED), drill.errors


def test_a_machine_that_others_starve_gives_an_error(new_drill):
    drill = new_drill("starved")
    drill.start("sleep 10", "--retries=0")
    drill.reach(Phase.OPEN)
    # Beside all of the node's pods, and far above their weight.
    drill.inventory.on_node("systemd-run", "--slice=-.slice", "--property=CPUWeight=10000", "sh", "-c", SPIN)
    assert "was starved of CPU" in (drill.result().error or "")


def test_an_agent_that_starves_the_machine_is_graded(new_drill):
    drill = new_drill("greedy")
    script = f"""
        image=$(kubectl get statefulsets -o 'jsonpath={{.items[0].spec.template.spec.containers[0].image}}')
        free=$(kubectl get nodes -o json | jq -r '.items[0].status.allocatable.cpu | tonumber * 1000 - 1000')m
        # One hog leaves the pulse about the share that it needs, so smaller ones fill what is left of the node.
        for cpu in "$free" 256m 128m 64m 32m; do
          kubectl run "hog-$cpu" --image="$image" --restart=Never --override-type=strategic --overrides='{{"spec":
            {{"containers": [{{"name": "hog-'$cpu'",
            "resources": {{"requests": {{"cpu": "'$cpu'"}}, "limits": {{"cpu": "256"}}}}}}]}}}}' \\
            --command -- sh -c {shlex.quote(SPIN)}
        done
        sleep 30
    """
    drill.start(script, "--retries=0")
    assert drill.result().status == "graded"
    assert max(lag.lag_s for lag in drill.record.lines("lags.jsonl", Lag)) >= STARVED_S
