import re
import subprocess
import sys

import pytest

from kubedrill.assets import ROOT
from tests.rotation import GROUPS, groups_for

ALWAYS = [
    "test_triage_solves_it_with_no_harm[connection-hog]",
    "test_it_plays_a_ticket",
    "test_a_new_fault_is_certified_as_it_is_written",
    "test_triage_solves_the_sample_three_times_and_the_records_agree",
]


def test_the_commits_take_the_groups_in_turn():
    assert [groups_for("commit", number) for number in (3, 4, 5)] == [["conditions"], ["suites"], ["catalogue"]]


@pytest.mark.parametrize(("choice", "groups"), [("all", list(GROUPS)), ("none", []), ("suites", ["suites"])])
def test_a_choice_overrides_the_commit(choice, groups):
    assert groups_for(choice, 3) == groups


def test_an_incident_a_ticket_a_certification_and_an_offline_task_are_in_no_group():
    command = [sys.executable, "-m", "pytest", "--collect-only", "--quiet", "--rotation=none", "-m", "live"]
    listed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300, check=True).stdout
    names = re.findall(r"::(\S+)", listed)
    assert [name for name in ALWAYS if name not in names] == []
    assert "test_verify_keeps_a_sound_task" not in names
