from subprocess import CompletedProcess
from types import SimpleNamespace

from kubedrill.episode.evidence.rows import rows_by_command
from kubedrill.kube.kubectl import Kubectl
from kubedrill.model.apps.journeys import Listing
from tests.grading.records import PLAN


def test_a_component_with_no_pod_gives_no_rows_after_a_brief_wait(monkeypatch):
    asked = []

    def attempt(self, *arguments, **_):
        asked.append(arguments)
        return CompletedProcess([], 1, b"", b"error: timed out waiting for the condition")

    monkeypatch.setattr(Kubectl, "attempt", attempt)
    context, entry = SimpleNamespace(plan=PLAN, shop=Kubectl()), PLAN.app.entry
    assert rows_by_command(context, Listing(component=entry.role, command=["ls"])) is None
    assert asked == [("exec", "--pod-running-timeout=5s", entry.workload, "--", "ls")]
