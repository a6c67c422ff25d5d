"""ITBench-SRE-Agent's and Harbor's own code, on what we write. `make test-peers` runs this; see CONTRIBUTING.md."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from kubedrill.api import Usage, open_episode
from kubedrill.catalogue.offline_tasks import find_offline_tasks
from kubedrill.export.harbor import export_tasks

LOAD = """
import sys
from harbor.models.task.task import Task
task = Task(sys.argv[1])
print(Task.is_valid_dir(sys.argv[1]), task.config.agent.user, task.paths.solve_path.exists(), task.instruction[:17])
print(task.config.agent.explicit_phase_policy().network_mode.value)
"""
ACCEPT = """
import sys
from harbor.models.trajectories import Trajectory
steps = Trajectory.model_validate_json(open(sys.argv[1]).read()).steps
print([(step.source, len(step.tool_calls or [])) for step in steps])
"""


def peers_python(*arguments):
    command = [os.environ["PEERS_PYTHON"], *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=600, check=True).stdout


@pytest.fixture(scope="module")
def sample():
    return find_offline_tasks(["sample"])[0]


@pytest.fixture(scope="module")
def topology(sample):
    return json.loads((sample.snapshot / "topology.json").read_bytes())


@pytest.fixture(scope="module")
def names(topology):
    return {service["role"]: service["name"] for service in topology["components"]["services"]}


@pytest.fixture(scope="module")
def replies(sample, topology, names):
    arguments = (os.environ["ITBENCH_SRE_AGENT"], sample.snapshot, topology["name"], names["checkout"])
    return json.loads(peers_python(Path(__file__).with_name("readers.py"), *arguments))


@pytest.mark.parametrize(
    ("tool", "expected"),
    [
        ("alert_analysis", '"labels.alertname": "ErrorBudgetBurn"'),
        ("alert_summary", '"entity": "{checkout}"'),
        ("event_analysis", '"reason": "ScalingReplicaSet"'),
        ("log_analysis", "Connection timeout to host"),
        ("get_trace_error_tree", "{frontend} \\u2192 {checkout}"),
        ("metric_analysis", '"metric_name":"http_requests_total","service_name":"{checkout}"'),
        ("get_metric_anomalies", '"file": "service_{checkout}_raw.tsv"'),
        ("k8s_spec_change_analysis", "/NetworkPolicy/{shipping}-"),
        ("get_k8_spec", '"found": true'),
        ("build_topology", "calls: 22"),
        ("topology_analysis", "App/{checkout} --calls--> App/{shipping}"),
        ("get_context_contract", "Connection timeout to host"),
    ],
)
def test_their_reader_finds_it(replies, names, tool, expected):
    assert expected.format(**names) in replies[tool]


def test_harbors_loader_accepts_an_export(sample, tmp_path):
    (folder,) = export_tasks([sample], tmp_path)
    assert peers_python("-c", LOAD, folder) == "True app True # You are on call\nno-network\n"


def test_harbors_models_accept_a_trajectory(engine, tmp_path):
    with open_episode("sample", out=tmp_path) as episode:
        episode.note("reasoning", "Look first.")
        episode.shell("ls snapshot")
        episode.note("assistant", "It is a false alarm.")
        episode.submit({"contributing_factors": []}, usage=Usage(input_tokens=1, cost_usd=0.1))
    steps = peers_python("-c", ACCEPT, episode.folder / "trajectory.json")
    assert steps == "[('user', 0), ('agent', 1), ('agent', 0)]\n"
