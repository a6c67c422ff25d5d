"""These tests cover what the cluster commands do on a host that has no container engine."""

import sys

import pytest

from kubedrill import cluster as clusters
from kubedrill.engine import host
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
