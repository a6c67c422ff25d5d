"""Every later release must open these samples whole. Add to them, and never change one."""

import json
import re
import shutil
from pathlib import Path

import pytest
import yaml

from kubedrill.assets import ROOT
from kubedrill.catalogue.certificates import Certificate
from kubedrill.cluster.external import ExternalCluster
from kubedrill.fingerprints import grading_version
from kubedrill.model.conditions.approval import Policy
from kubedrill.model.episode import EpisodeSpec
from kubedrill.model.plan import Plan
from kubedrill.model.resources import Fault, Scenario
from kubedrill.record.offline_task import TaskInfo
from kubedrill.record.result import Result
from kubedrill.record.run import FailedEpisode, Run
from kubedrill.record.stored_plan import read_stored_plan
from kubedrill.record.suite_manifest import Manifest
from kubedrill.report.comparison import Comparison
from kubedrill.report.summary import Summary
from tests import samples
from tests.samples import lost

SAMPLES = {
    "faults/connection-hog.yaml": Fault,
    "faults/revoke-access.yaml": Fault,
    "faults/connection-hog.certificate": Certificate,
    "suite/task-*.yaml": Scenario,
    "suite/manifest.json": Manifest,
    "episode-spec.json": EpisodeSpec,
    "approval.yaml": Policy,
    "guest.json": ExternalCluster,
    "task/task.json": TaskInfo,
    "*/run.json": Run,
    "live/errors.jsonl": FailedEpisode,
    "*/*/1/result.json": Result,
    "live/*/1/record/plan.json": Plan,
}
PRINTED = {Summary: "report live offline", Comparison: "compare offline offline"}


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(Path(samples.__file__).with_name("stored-v1.tar.xz"), tmp_path)
    return tmp_path


@pytest.mark.parametrize("pattern", SAMPLES)
def test_nothing_in_a_sample_is_lost(stored, pattern):
    paths = list(stored.glob(pattern))
    assert paths
    for path in paths:
        was = (yaml.safe_load if path.suffix == ".yaml" else json.loads)(path.read_text())
        now = read_stored_plan(path) if SAMPLES[pattern] is Plan else SAMPLES[pattern].model_validate(was)
        assert lost(was, now.model_dump(mode="json")) == []


@pytest.mark.parametrize("command", PRINTED.values())
def test_nothing_that_a_command_printed_is_lost(stored, invoke, command):
    was = json.loads((stored / f"{command.split()[0]}.json").read_text())
    now = json.loads(invoke(*command.split(), "--json").stdout)
    # The level is computed and not stored, and it is now stricter, to allow for the luck of a kept baseline.
    if "level" in was:
        assert 0 < now.pop("level") < was.pop("level")
    assert lost(was, now) == []


def test_every_format_with_a_version_has_a_sample():
    source = "".join(path.read_text() for path in (ROOT / "src").rglob("*.py"))
    classes = (text for text in re.split(r"(?m)^class ", source) if re.search(r"(?m)^    version: Literal", text))
    sampled = {model.__name__ for model in (*SAMPLES.values(), *PRINTED)}
    assert {text.partition("(")[0] for text in classes} - sampled == set()


@pytest.mark.parametrize(
    "command",
    [
        "validate faults suite",
        "run suite --agent idle --approval approval.yaml --out out --dry-run",
        "export harbor task --out out",
    ],
)
def test_the_commands_take_them(stored, invoke, command):
    done = invoke(*command.split())
    assert done.exit_code == 0, done.output


@pytest.mark.parametrize("run", ["live", "offline"])
def test_the_records_give_their_results_again(stored, invoke, run):
    saved = [json.loads(path.read_text()) for path in sorted(stored.glob(f"{run}/*/1/result.json"))]
    for result in (result for result in saved if result["status"] == "graded"):
        result["provenance"]["versions"]["grading"] = grading_version()
    assert lost(saved, json.loads(invoke("grade", run, "--json").stdout)) == []


@pytest.mark.parametrize(
    ("pattern", "command"),
    [
        ("live/*/1/result.json", "report live"),
        ("suite/manifest.json", "run suite --agent idle --out out --dry-run"),
        ("suite/manifest.json", "generate --seed any --count 1 --out suite"),
        ("faults/connection-hog.certificate", "certify faults/connection-hog.yaml --only no-such-check"),
    ],
)
def test_a_later_version_is_refused_and_left_alone(stored, invoke, pattern, command):
    path = next(stored.glob(pattern))
    path.write_text(later := json.dumps(json.loads(path.read_text()) | {"version": 99}))
    done = invoke(*command.split())
    assert (done.exit_code, done.stderr.endswith("has version 99 of its format; upgrade kubedrill\n")) == (2, True)
    assert path.read_text() == later
