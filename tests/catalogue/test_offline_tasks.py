import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from kubedrill.catalogue.listing import shipped_faults
from kubedrill.catalogue.lookup import Task
from kubedrill.catalogue.offline_tasks import find_offline_tasks
from kubedrill.errors import InputError
from kubedrill.model.scenarios.spec import FaultUse, ScenarioSpec
from kubedrill.record.folder import RecordFolder
from kubedrill.record.key import Grouping
from kubedrill.runner.capture import UnusableCaptureError, write_offline_task


def masked_leak():
    uses = [
        FaultUse(name="no-replicas", values={"target": "checkout"}),
        FaultUse(name="connection-leak", values={"target": "payment"}, masked_by="no-replicas"),
    ]
    faults = tuple(shipped_faults()[use.name][0] for use in uses)
    scenario = Task.alone(faults[0]).scenario.model_copy(update={"spec": ScenarioSpec(faults=uses)})
    return Task(scenario, faults).dry_run()


@pytest.fixture
def frozen(tmp_path):
    """Freezes a leak behind a checkout with no pods, from a snapshot that holds these logs."""
    record = RecordFolder(tmp_path / "record")
    record.save("plan.json", masked_leak())
    (record.snapshot / "alerts").mkdir(parents=True)
    (record.snapshot / "alerts/alerts_in_alerting_state_1.json").write_text('{"data": {"alerts": []}}')

    def with_logs(text):
        (record.snapshot / "otel_logs_raw.tsv").write_text(text)
        write_offline_task(record, tmp_path / "task")
        groups = Grouping.read(tmp_path / "task/ground_truth.yaml").groups
        return [group.id for group in groups if group.root_cause]

    return with_logs


def test_a_masked_cause_is_in_the_key_only_if_it_left_its_evidence(frozen, tmp_path):
    front = "Scaled down replica set checkout-5d4b9c\n"
    assert frozen(front) == ["Deployment/checkout"]
    assert json.loads((tmp_path / "task/task.json").read_text())["causes"] == ["shop-00000000/Deployment/checkout"]
    behind = "\n".join(masked_leak().faults["connection-leak"].evidence)
    assert frozen(front + behind) == ["Deployment/checkout", "Deployment/payment"]


def test_a_snapshot_without_the_evidence_makes_no_task(frozen, tmp_path):
    with pytest.raises(UnusableCaptureError, match="lacks the evidence 'Scaled down"):
        frozen("all is well")
    assert not (tmp_path / "task").exists()


def test_the_agent_is_given_neither_the_key_nor_an_earlier_answer(itbench):
    evidence = set(find_offline_tasks([str(itbench.parent)])[0].files)
    others = ("groundtruth_v1.yaml", "README.md", "out/Scenario-7/1/result.json", "report.html")
    (itbench / "notes.txt").symlink_to(itbench / "ground_truth.yaml")
    for name in ("agent_output.json", "alerts/Ground_Truth.yaml.bak", ".DS_Store", *others):
        (itbench / name).parent.mkdir(parents=True, exist_ok=True)
        (itbench / name).write_text("secret")
    (task,) = find_offline_tasks([str(itbench.parent)])
    assert (task.about.name, set(task.files)) == ("Scenario-7", evidence)
    assert "otel_traces_raw.tsv" in evidence
    assert "ground_truth.yaml" not in evidence


def test_a_captured_snapshot_may_hold_a_runbook_but_no_key_and_no_results(captured):
    snapshot = captured / "snapshot"
    evidence = set(find_offline_tasks([str(captured)])[0].files)
    shutil.copy(captured / "ground_truth.yaml", snapshot / "copy.yaml")
    (snapshot / "out").mkdir()
    for name in ("runbook.md", "groundtruth.yaml", "out/run.json", "out/report.html"):
        (snapshot / name).write_text("text")
    assert set(find_offline_tasks([str(captured)])[0].files) == evidence | {"runbook.md"}


def test_alerts_at_the_top_of_a_snapshot_are_put_where_the_task_says(itbench):
    evidence = set(find_offline_tasks([str(itbench)])[0].files)
    for file in list((itbench / "alerts").iterdir()):
        file.rename(itbench / file.name)
    assert set(find_offline_tasks([str(itbench)])[0].files) == evidence


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        ("rm -r snapshot ground_truth.yaml", "broken has task.json but no snapshot/"),
        ("rm -r snapshot/*", "broken/snapshot holds no telemetry"),
        (": > task.md", "broken/task.md is empty"),
        (
            "echo version https://git-lfs.github.com/spec/v1 > snapshot/otel_logs_raw.tsv",
            "raw.tsv is a Git LFS pointer",
        ),
        ("ln -sf gone snapshot/otel_logs_raw.tsv", "raw.tsv is a broken link"),
        ("mv snapshot/metrics kept && ln -s ../kept snapshot/metrics", "metrics is a link to a folder"),
    ],
)
def test_a_broken_task_among_whole_ones_is_refused_by_name(captured, tmp_path, spoil, message):
    subprocess.run(["sh", "-c", spoil], cwd=shutil.copytree(captured, tmp_path / "broken"), timeout=60, check=True)
    with pytest.raises(InputError, match=message):
        find_offline_tasks([str(tmp_path)])


def test_the_sample_is_unpacked_once_and_again_only_if_it_is_damaged(tmp_path, monkeypatch):
    def unpacked(_=None):
        (task,) = find_offline_tasks(["sample"])
        return task.digest, task.snapshot.stat().st_ino

    monkeypatch.setenv("KUBEDRILL_HOME", str(tmp_path))
    with ThreadPoolExecutor() as pool:
        ((digest, _),) = set(pool.map(unpacked, range(4)))
    next(tmp_path.glob("sample-*/snapshot/*.tsv")).unlink()
    assert unpacked()[0] == digest


@pytest.mark.parametrize(
    ("arguments", "spoil", "message"),
    [
        ("blocked-ingress/ memory-quota --agent idle", None, "never pooled"),
        ("sre --agent restart-all", None, "acts on a live shop"),
        ("sre --agent reference", None, "no reference answer"),
        ("sre --agent idle", "sre/Scenario-7/ground_truth.yaml", "ground_truth.yaml: cannot read it"),
        ("./blocked-ingress --agent idle", "blocked-ingress/task.md", "cannot read blocked-ingress/task.md"),
        ("./blocked-ingress --agent idle", "blocked-ingress/task.json", "holds a key, but neither"),
        ("sre copy --agent idle", None, "both named Scenario-7"),
    ],
)
def test_bad_input_is_refused_before_anything_starts(invoke, itbench, tmp_path, monkeypatch, arguments, spoil, message):
    monkeypatch.setenv("KUBEDRILL_HOME", str(tmp_path / "home"))
    shutil.copytree(itbench.parent, tmp_path / "copy")
    if spoil:
        (tmp_path / spoil).unlink()
    done = invoke("run", *arguments.split(), "--out", "out")
    assert (done.exit_code, (tmp_path / "home").exists()) == (2, False)
    assert message in done.stderr


@pytest.mark.parametrize("name", ["../elsewhere", "padded\0"])
def test_a_tasks_name_must_be_that_of_one_folder(invoke, captured, name):
    about = json.loads((captured / "task.json").read_text())
    (captured / "task.json").write_text(json.dumps(about | {"name": name}))
    assert "task.json is damaged: name" in invoke("run", captured, "--agent=idle", "--out=out").stderr
