"""What the cluster layer does on the host before, or without, any engine."""

import sys
from pathlib import Path

import pytest

from kubedrill import cluster as clusters
from kubedrill.engine import cgroups, host
from kubedrill.engine.commands import CommandError, run
from kubedrill.errors import InputError


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A home of its own, on a machine with no docker command and no root."""
    monkeypatch.setenv("KUBEDRILL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    return tmp_path / "home"


def test_with_no_engine_and_no_root_the_error_says_what_to_install(home):
    with pytest.raises(host.NoEngineError, match="Install Docker Engine or Docker Desktop"):
        clusters.up(print)


def test_packages_that_cannot_be_installed_are_named(home):
    with pytest.raises(host.NoEngineError, match=r"^Install socat\.$"):
        host.install_missing({"python": sys.executable, "socat": "socat"}, print, otherwise="Install")


def test_looking_and_removing_create_nothing(home):
    assert clusters.running() is None
    clusters.down(print)
    assert not home.exists()


def test_a_home_that_is_a_file_is_bad_input(home):
    home.touch()
    with pytest.raises(InputError, match="Set KUBEDRILL_HOME"):
        clusters.up(print)


def test_a_failed_command_is_quoted():
    with pytest.raises(CommandError, match=r"exit code 1:\n  42$"):
        run([sys.executable, "-c", "raise SystemExit(str(6 * 7))"], timeout_s=60)


def test_a_command_that_hangs_is_ended():
    with pytest.raises(CommandError, match="took more than"):
        run(["sleep", "600"], timeout_s=0.1)


def test_v1_cgroups_are_the_callers_in_every_hierarchy():
    membership = "3:name=systemd:/\n2:cpu,cpuacct:/jobs\n1:memory:/jobs/7\n0::/\n"
    assert cgroups.directories_of(membership, unified=False) == [
        Path("/sys/fs/cgroup/systemd"),
        Path("/sys/fs/cgroup/cpu,cpuacct/jobs"),
        Path("/sys/fs/cgroup/memory/jobs/7"),
    ]


@pytest.mark.parametrize("path", ["/ci.scope", "/ci.scope/kubedrill-callers"])
def test_the_v2_cgroup_is_the_callers_even_once_it_was_moved_aside(path):
    assert cgroups.directories_of(f"0::{path}\n", unified=True) == [Path("/sys/fs/cgroup/ci.scope")]
