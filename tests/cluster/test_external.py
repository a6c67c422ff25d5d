import os
from pathlib import Path

import pytest

from kubedrill.cluster import state
from kubedrill.cluster.external import ExternalClusterRequest
from kubedrill.cluster.state import ClusterState
from kubedrill.engine.home import Home
from kubedrill.errors import InputError
from kubedrill.planning.planner import Site


def request_for(registry):
    return ExternalClusterRequest.of("staging", registry, allow_cluster_scope=False)


@pytest.mark.parametrize(
    ("typed", "registry"),
    [
        ("registry.example.com/team", "registry.example.com/team"),
        (" https://registry.example.com/ ", "registry.example.com"),
        ("localhost", "localhost"),
        ("images:5000", "images:5000"),
        ("127.0.0.1:5000/a/b-c", "127.0.0.1:5000/a/b-c"),
    ],
)
def test_a_registry_as_people_type_it(typed, registry):
    assert request_for(typed).registry == registry


@pytest.mark.parametrize("typed", ["", "team", "team/images", "example.com/Team", "example.com/a'||true||'", "a.b c"])
def test_what_would_go_to_docker_hub_or_into_a_policy_is_refused(typed):
    with pytest.raises(InputError, match="--registry takes HOST"):
        request_for(typed)


def test_the_kubeconfig_is_found_again_from_another_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KUBECONFIG", os.pathsep.join(["mine", "", "/etc/theirs"]))
    assert request_for("localhost").kubeconfig == os.pathsep.join([str(Path.cwd() / "mine"), "/etc/theirs"])


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--context=staging"], "give both --context NAME and --registry HOST"),
        (["--yes"], "give both --context NAME and --registry HOST"),
        (["--context=staging", "--registry=localhost"], "no terminal to ask at; give --yes"),
    ],
)
def test_nothing_is_installed_unasked(invoke, flags, message):
    done = invoke("up", *flags)
    assert (done.exit_code, message in done.output) == (2, True), done.output


def test_down_forgets_a_cluster_whose_engine_has_gone(invoke, tmp_path, monkeypatch):
    monkeypatch.setenv("KUBEDRILL_HOME", str(tmp_path))
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/gone.sock")
    made = ClusterState(
        stand_ins=True, architecture="amd64", node_image="", nodes=["a"], definition="", images=Site().images
    )
    state.save(Home.current(), made)
    assert "No engine answers" in invoke("down").output
    assert state.load(Home.current()) is None
