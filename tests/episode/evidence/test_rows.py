from subprocess import CompletedProcess
from types import SimpleNamespace

import pytest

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
    assert [arguments[:3] for arguments in asked] == [("exec", "--pod-running-timeout=5s", entry.workload)]


@pytest.mark.parametrize(
    ("printed", "rows"),
    [
        ([b"a 1\nb", b"", b"a 1\nb 2\n<done>"], {"a": "6b86b273ff34", "b": "d4735e3a265e"}),
        ([b"<done>"], {}),
        ([b"a 1\n"] * 3, None),
    ],
)
def test_rows_that_a_broken_stream_dropped_are_not_taken_for_lost(monkeypatch, printed, rows):
    monkeypatch.setattr(Kubectl, "attempt", lambda *_, **__: CompletedProcess([], 0, printed.pop(0), b""))
    listing = Listing(component=PLAN.app.entry.role, command=["ls"])
    assert rows_by_command(SimpleNamespace(plan=PLAN, shop=Kubectl()), listing) == rows
