"""What Harbor's environment does, without Harbor. tests/peers runs the real one."""

import pytest

from kubedrill.errors import KubedrillError
from kubedrill.harbor.trial import LiveTrial, TrialSettings

pytestmark = pytest.mark.rotation("suites")


def test_a_trial_moves_files_runs_commands_and_is_graded(cluster, invoke, tmp_path):
    assert invoke("export", "harbor", "no-replicas", "--live", "--out=tasks").exit_code == 0
    task = tmp_path / "tasks/no-replicas"
    trial = LiveTrial(TrialSettings(task / "environment/scenario.yaml", "harbor:test", tmp_path / "out"), print)
    try:
        trial.start()
        done = trial.exec('echo "$SAID" $(id -u) $PWD; echo no >&2; exit 3', env={"SAID": "it's\n$x"}, cwd="/tmp")
        assert (done.stdout, done.stderr, done.returncode) == (b"it's\n$x 10001 /tmp\n", b"no\n", 3)
        trial.upload(task / "solution", "/solution")
        trial.add_reference("/solution/reference.sh")
        assert (
            trial.exec("ln -s /etc/passwd /logs/agent/link; bash /solution/solve.sh > /logs/agent/log").returncode == 0
        )
        trial.download_folder("/logs/agent", tmp_path / "logs")
        assert [path.name for path in (tmp_path / "logs").iterdir()] == ["log"]
        trial.exec("truncate --size=100G /logs/agent/huge")
        with pytest.raises(KubedrillError, match="/logs/agent is not downloaded, since it holds 256 MiB or more"):
            trial.download_folder("/logs/agent", tmp_path / "more")
        with pytest.raises(KubedrillError, match="No such file"):
            trial.download_file("/logs/agent/none", tmp_path / "none")
        # An agent that wrecks its container is still graded.
        trial.exec("kill -KILL -1")
        result, folder = trial.grade()
    finally:
        trial.close()
    assert (result.solved, result.agent) == (True, "harbor:test")
    assert "deployments" in (folder / "trajectory.json").read_text()
