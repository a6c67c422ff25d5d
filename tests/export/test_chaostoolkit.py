"""Against the stock `chaos` command."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from chaoslib import substitute
from click.testing import CliRunner

from kubedrill.catalogue.listing import shipped_faults
from kubedrill.catalogue.lookup import Task
from kubedrill.cli import main
from kubedrill.export.chaostoolkit import experiment_of
from kubedrill.model.resources import Fault


@pytest.fixture
def chaos(tmp_path):
    def run(*arguments, **environment):
        command = [Path(sys.executable).with_name("chaos"), "--no-version-check", *arguments]
        return subprocess.run(
            command,
            cwd=tmp_path,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            timeout=400,
            check=False,
        )

    return run


@pytest.fixture
def experiment(tmp_path):
    path = tmp_path / "experiment.json"
    assert CliRunner().invoke(main, ["export", "chaostoolkit", "blocked-ingress", f"--out={path}"]).exit_code == 0
    return path


def test_chaos_validate_accepts_an_export(chaos, experiment):
    done = chaos("validate", experiment)
    assert done.returncode == 0, done.stderr


def test_the_command_that_is_printed_can_be_pasted(invoke):
    done = invoke("export", "chaostoolkit", "blocked-ingress", "--out=my experiment.json")
    assert done.stdout.endswith("chaos run 'my experiment.json'\n")


def test_chaos_discover_lists_the_activities(chaos, tmp_path):
    done = chaos("discover", "--no-install", "kubedrill")
    found = json.loads((tmp_path / "discovery.json").read_text())["activities"]
    actions = {activity["name"] for activity in found if activity["type"] == "action"}
    assert actions == {"apply", "delete", "exec", "patch", "restart", "wait"}, done.stderr
    assert "customers_are_served" in {activity["name"] for activity in found if activity["type"] == "probe"}


@pytest.mark.parametrize(
    ("injecting", "first_step"),
    [("echo NotFound >&2; exit 1", "failed"), ("kill -INT $PPID; sleep 5", None)],
    ids=["failed", "ctrl-c"],
)
def test_a_run_whose_fault_was_not_made_fails_and_is_rolled_back(
    chaos, experiment, serve, tmp_path, injecting, first_step
):
    kubectl = tmp_path / "kubectl"
    kubectl.write_text(f'#!/bin/sh\n[ "$1" = config ] || [ -e tried ] || {{ touch tried; {injecting}; }}\n')
    kubectl.chmod(0o755)
    prometheus = serve(lambda request: (200, {"data": {"result": [{}]}}))
    done = chaos("run", experiment, PROMETHEUS_URL=prometheus.url, PATH=f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    journal = json.loads((tmp_path / "journal.json").read_text())
    assert (done.returncode, journal["status"]) == (1, "interrupted"), done.stderr
    assert [activity.get("status") for activity in journal["run"]] == [first_step]
    assert [activity["status"] for activity in journal["rollbacks"]] == ["succeeded"] * 2


def test_only_the_namespace_is_left_for_chaos_toolkit_to_fill_in():
    document = shipped_faults()["memory-quota"][0].as_json()
    command = ["echo", "$episode $$ $${prometheus_url}", "${shop.namespace}"]
    document["spec"]["inject"] = [{"exec": {"object": "Deployment/cart", "command": command}}]
    arguments = experiment_of(Task.alone(Fault.model_validate(document)).dry_run())["method"][0]["provider"][
        "arguments"
    ]
    filled = substitute(arguments, {"episode": "ab12", "prometheus_url": "no"}, {})
    assert filled["spec"]["command"] == ["echo", "$episode $$ ${prometheus_url}", "shop-ab12"]


@pytest.mark.rotation("suites")
def test_chaos_run_breaks_an_open_shop_and_rolls_it_back(kubedrill, cluster, chaos, experiment, tmp_path):
    opened = kubedrill("open", "false-alarm", f"--out={tmp_path}")
    try:
        path = f"{cluster.kubectl.program.parent}{os.pathsep}{os.environ['PATH']}"
        done = chaos("run", experiment, **opened["environment"], PATH=path, KUBECACHEDIR=str(tmp_path))
    finally:
        (Path(opened["folder"]) / "agent_output.json").write_text('{"contributing_factors": []}')
        (result,) = kubedrill("submit", opened["folder"])
    journal = json.loads((tmp_path / "journal.json").read_text())
    states = journal["steady_states"]
    assert (states["before"]["steady_state_met"], journal["deviated"]) == (True, True), done.stderr
    assert [activity["status"] for activity in journal["run"] + journal["rollbacks"]] == ["succeeded"] * 4, done.stderr
    assert result["repair"]["verdict"] == "pass"
