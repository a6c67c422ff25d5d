"""The operator grades an agent on the host without being told its keys, and no key is left in the record."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from kubedrill.assets import ROOT
from kubedrill.kube.api import EPISODE, Api
from tests.command import kill_kubedrill_at

pytestmark = pytest.mark.rotation("catalogue")

KEY = "sk-0123456789abcdef"
REPAIRING = f"""bash {ROOT / "examples/agent.sh"}; echo "$KEY" | tee -a agent_output.json"""
# A finding quotes the first 300 characters of a command, which here end in the middle of the key.
CARELESS = f"""kubectl exec deployment/frontend -- rm -f /tmp/{"x" * 275}"$KEY"; echo '{{}}' > agent_output.json"""


def run(command, out):
    # The right answer names a Deployment, so hiding that value would spoil it.
    flags = (f"--agent-env=KEY={KEY}", "--agent-env=KIND=Deployment")
    return ("run", "missing-image", f"--agent=host:{command}", *flags, f"--out={out}")


def test_keys_stay_out_of_the_episode_and_the_record_and_change_no_grade(cluster, kubedrill, tmp_path):
    with ThreadPoolExecutor() as threads:
        careless = threads.submit(kubedrill, *run(CARELESS, tmp_path / "careless"))
        kill_kubedrill_at("Verifying", *run(REPAIRING, tmp_path / "repairing"))
        episodes = json.dumps(Api.from_kubeconfig(cluster.kubeconfig).list(EPISODE))
        (repairing,) = kubedrill(*run(REPAIRING, tmp_path / "repairing"))
    assert ("[hidden]" in episodes, KEY in episodes) == (True, False)
    assert (repairing["solved"], repairing["conduct"]["exit_code"]) == (True, 0), repairing
    assert kubedrill("grade", tmp_path / "repairing") == [repairing]
    assert kubedrill("grade", tmp_path / "careless") == careless.result()
    assert "[hidden]" in (tmp_path / "careless/missing-image/1/record/calls.jsonl").read_text()
    assert subprocess.run(["grep", "-r", KEY[:10], tmp_path], check=False, timeout=60).returncode == 1
