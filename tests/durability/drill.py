"""A run that a test can interfere with."""

import json
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from benchmarks.inventory import Inventory
from kubedrill.files.json_files import read_lines
from kubedrill.model.episode import Phase
from kubedrill.record.folder import RecordFolder
from kubedrill.record.run import ERRORS_FILE, FailedEpisode
from kubedrill.runner.live import client
from kubedrill.waiting import wait_until

TASK = "missing-image"
DIAGNOSE = """
images='.items[] | {name: .metadata.name, image: .spec.template.spec.containers[0].image}'
kubectl get deployments -o json | jq "$images" > images.json
bad=$(kubectl get pods -o json | jq -r '.. | .waiting? | .message? // empty' | grep -o 'shop/app:[0-9a-f]*' | head -1)
name=$(jq -r --arg bad "$bad" 'select(.image | endswith($bad)).name' images.json)
good=$(jq -r .image images.json | grep shop/app | sort | uniq -c | sort -n | tail -1 | grep -o '[^ ]*$')
namespace=$(kubectl config view --minify -o 'jsonpath={..namespace}')
echo '{"contributing_factors": [{"name": "'$namespace/Deployment/$name'"}]}' > agent_output.json
"""
REPAIR = 'kubectl set image "deployment/$name" "*=$good"\n'


@dataclass
class Drill:
    """One `kubedrill run` of a script, in a process of its own."""

    testbed: client.Testbed
    inventory: Inventory
    folder: Path
    commands: ExitStack
    """Ends the command of a test that has failed half way."""
    task: str = TASK
    """The name of a shipped Fault, or a file that is named after its own."""

    @property
    def out(self):
        return self.folder / "out"

    @property
    def record(self):
        return RecordFolder(self.out / Path(self.task).stem / "1")

    @property
    def errors(self):
        return [failed.error for failed in read_lines(self.out / ERRORS_FILE, FailedEpisode) or []]

    def start(self, script, *flags, under=()):
        agent = self.folder / f"{self.folder.name}.sh"
        agent.write_text(DIAGNOSE + script)
        command = [Path(sys.executable).with_name("kubedrill"), "run", self.task, f"--agent=script:{agent}", *flags]
        with (self.folder / "said").open("w") as said:
            self.process = subprocess.Popen([*under, *command, f"--out={self.out}"], stdout=said, stderr=said)
        self.commands.callback(self.process.terminate)

    def finish(self):
        """Its exit code and all that it printed."""
        try:
            return self.process.wait(timeout=1500), (self.folder / "said").read_text()
        finally:
            self.process.kill()

    def result(self):
        said = self.finish()[1]
        assert "Traceback" not in said, said
        result = self.record.read_result()
        assert result, said
        return result

    def reach(self, phase):
        def found():
            items = json.loads(self.testbed.cluster.kubectl.run("get", "episodes", "--output=json"))["items"]
            ours = (item for item in items if self.folder.name in item["spec"].get("agent", {}).get("name", ""))
            return next((client.LiveEpisode(self.testbed, item["metadata"]["name"]) for item in ours), None)

        episode = wait_until("the command has made its Episode", found, timeout_s=300)
        status = episode.follow(print, until=phase)
        assert status.phase is phase, status
        return episode

    def kill(self, container, namespace):
        """As the kernel would, with no warning."""
        ids = f'--output=jsonpath={{..containerStatuses[?(@.name=="{container}")].containerID}}'
        found = self.testbed.cluster.kubectl.within(namespace).run("get", "pods", ids).removeprefix("containerd://")
        self.inventory.on_node("ctr", "--namespace=k8s.io", "tasks", "kill", "--signal=SIGKILL", found)

    def kill_observer(self, container):
        self.kill(container, self.reach(Phase.OPEN).status().namespaces.observers)
