import errno
import json
import os
import subprocess
import sys
import tomllib
from unittest.mock import Mock

import pytest

from kubedrill.catalogue.lookup import find_task


@pytest.fixture
def exported(invoke, captured, tmp_path):
    assert invoke("export", "harbor", captured, "--out=harbor").exit_code == 0
    (folder,) = (tmp_path / "harbor").iterdir()
    return folder


def reward(exported, answer):
    # -S leaves out the installed libraries, and kubedrill with them.
    command = [sys.executable, "-I", "-S", exported / "tests/verify.py", answer, answer.with_name("reward.txt")]
    subprocess.run(command, timeout=60, check=True)
    return float(answer.with_name("reward.txt").read_text())


def test_the_verifier_needs_only_python_and_tells_right_from_wrong(exported, tmp_path):
    answer = tmp_path / "agent_output.json"
    assert reward(exported, answer) == 0
    solution = (exported / "solution/solve.sh").read_text().replace("/incident", str(tmp_path))
    subprocess.run(["bash", "-c", solution], timeout=60, check=True)
    assert reward(exported, answer) == 1
    factors = json.loads(answer.read_text())["contributing_factors"]
    answer.write_text(json.dumps({"contributing_factors": [*factors, {"name": "shop/Secret/a"}]}))
    assert reward(exported, answer) == 0.5


def test_the_environment_holds_the_snapshot_and_nothing_else(exported, captured):
    def below(folder):
        return {path.relative_to(folder) for path in folder.rglob("*")}

    assert {path.name for path in (exported / "environment").iterdir()} == {"Dockerfile", "snapshot"}
    assert below(exported / "environment/snapshot") == below(captured / "snapshot")
    assert tomllib.loads((exported / "task.toml").read_text())["metadata"]["tags"] == ["network"]


def test_an_export_replaces_only_an_earlier_export(invoke, exported, captured, itbench):
    assert invoke("export", "harbor", captured, "--out=harbor").exit_code == 0
    (exported / "tests/kubedrill").rename(exported / "tests/mine")
    assert "something other than an exported task" in invoke("export", "harbor", captured, "--out=harbor").stderr
    assert "no reference solution" in invoke("export", "harbor", itbench, "--out=other").stderr


def test_the_agent_has_no_network(exported):
    assert tomllib.loads((exported / "task.toml").read_text())["agent"]["network_mode"] == "no-network"


def test_under_a_strict_umask_only_the_tasks_own_folder_is_private(invoke, captured, tmp_path):
    usual = os.umask(0o077)
    try:
        invoke("export", "harbor", captured, "--out=harbor")
    finally:
        os.umask(usual)
    (folder,) = (tmp_path / "harbor").iterdir()
    modes = {(path.is_dir() or path.suffix == ".sh", path.stat().st_mode & 0o777) for path in folder.rglob("*")}
    assert (folder.stat().st_mode & 0o777, modes) == (0o700, {(True, 0o755), (False, 0o644)})


def test_a_full_disk_is_named_and_leaves_no_half_task(invoke, captured, tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.copyfile", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
    assert "Free some space" in invoke("export", "harbor", captured, "--out=harbor").stderr
    assert not any((tmp_path / "harbor").iterdir())


def test_a_live_task_holds_the_users_own_fault_and_tells_the_agent_nothing_of_it(invoke, tmp_path):
    assert invoke("new", "fault", "short-timeout").exit_code == 0
    assert invoke("export", "harbor", "short-timeout.yaml", "--live", "--time-limit=90", "--out=tasks").exit_code == 0
    folder = tmp_path / "tasks/short-timeout"
    assert find_task(str(folder / "environment/scenario.yaml")).digest == find_task("short-timeout.yaml").digest
    assert tomllib.loads((folder / "task.toml").read_text())["agent"] == {"timeout_sec": 90}
    assert (folder / "instruction.md").read_text() == "You are on call. Read `/incident/task.md`, and do as it says.\n"
