"""Two Episodes that these modules share: one that `open` left open, and one made by `kubectl apply`."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pytest

from kubedrill.assets import ROOT
from kubedrill.cluster.operator_health import DEPLOYMENT
from kubedrill.kube.api import OUR_NAMESPACE
from kubedrill.kube.kubectl import Kubectl
from kubedrill.model.episode import Namespaces, Phase
from kubedrill.runner.live.client import LiveEpisode, Testbed
from kubedrill.sandbox.workbench import Workbench
from tests.command import run_kubedrill
from tests.docs.blocks import shell_blocks


@dataclass
class Incident:
    folder: Path
    environment: dict
    names: Namespaces
    kubectl: Kubectl
    """The agent's, through the gateway."""
    workbench: Workbench

    def shell(self, script, *arguments):
        done = self.workbench.exec(f"set -euo pipefail\n{script}", *arguments, timeout_s=150)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode().strip()

    def get(self, *what):
        return json.loads(self.kubectl.run("get", *what, "-o=json"))


def follow_with_restarts(episode):
    """Returns the phases in which the operator was restarted."""
    restarted = []
    for phase in (Phase.PROVISIONING, Phase.INJECTING, Phase.OPEN, Phase.VERIFYING):
        restarted.append(episode.follow(print, until=phase).phase)
        episode.testbed.cluster.kubectl.within(OUR_NAMESPACE).run("rollout", "restart", DEPLOYMENT)
    episode.follow(print)
    return restarted


@pytest.fixture(scope="session")
def testbed(cluster):
    """It installs the operator, and with that the pipeline's service account."""
    return Testbed.up(print)


@pytest.fixture(scope="session")
def pipeline(testbed, tmp_path_factory):
    """A kubectl with the token of the shipped service account, in a kubeconfig that is made as the guide says."""
    cluster = testbed.cluster
    folder, program = tmp_path_factory.mktemp("pipeline"), cluster.kubectl.program
    (script,) = (block for block in shell_blocks("guides/play-with-kubectl.md") if "create token" in block)
    env = {"KUBECONFIG": str(cluster.kubeconfig), "PATH": f"{program.parent}:{os.defpath}", "HOME": str(folder)}
    subprocess.run(["bash", "-euc", script], cwd=folder, env=env, check=True, timeout=120)
    return Kubectl(program, (f"--kubeconfig={folder / 'pipeline.kubeconfig'}", f"--cache-dir={folder}"))


@pytest.fixture(scope="session")
def applied(testbed, pipeline):
    """The example Episode, and the future of its restarts."""
    testbed.cluster.kubectl.run("apply", f"--filename={ROOT / 'faults/quota/memory-quota.yaml'}")
    pipeline.run("apply", f"--filename={ROOT / 'examples/episode.yaml'}")
    episode = LiveEpisode(testbed, "bookshop-1")
    with ThreadPoolExecutor() as threads:
        yield episode, threads.submit(follow_with_restarts, episode)
        episode.delete()


@pytest.fixture(scope="session")
def incident(cluster, applied, tmp_path_factory):
    """It asks for the other Episode so that the two play side by side."""
    out = tmp_path_factory.mktemp("incident")
    opened = run_kubedrill("open", "missing-image", f"--out={out}", "--time-limit=900")
    folder, environment = Path(opened["folder"]), opened["environment"]
    names = Namespaces.of(folder.name.removeprefix("incident-"))
    kubectl = Kubectl(cluster.kubectl.program, (f"--kubeconfig={environment['KUBECONFIG']}", f"--cache-dir={out}"))
    yield Incident(folder, environment, names, kubectl, Workbench.pod(cluster.kubectl.within(names.workbench)))
    for episode in json.loads(cluster.kubectl.run("get", "episodes", "-o=json"))["items"]:
        if episode["metadata"]["uid"].startswith(names.shop.removeprefix("shop-")):
            cluster.kubectl.run("delete", "episode", episode["metadata"]["name"])
