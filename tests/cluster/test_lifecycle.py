"""What `up` and `down` leave alone when the engine, the API server or the home is in trouble.

A script plays the docker command, since a real engine cannot be made to misbehave on demand.
"""

import os
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from kubedrill import cluster as clusters
from kubedrill.cluster import clients, kind, lifecycle, state
from kubedrill.cluster.state import ClusterState
from kubedrill.engine import docker, selection
from kubedrill.engine.home import Home
from kubedrill.engine.host import NoEngineError
from kubedrill.engine.private import PrivateEngine
from kubedrill.errors import InputError, KubedrillError
from kubedrill.planning.planner import Site
from kubedrill.sandbox.preparation import prepare_sandboxes


@dataclass
class Machine:
    home: Home
    programs: Path

    def install(self, path, script):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def docker_does(self, script):
        self.install(self.programs / "docker", f'echo "$1" >> {self.programs}/verbs\n{script}')

    def docker_has(self, *containers, stopped=()):
        self.docker_does(
            f'case "$*" in *label=*) echo {" ".join(name for name in containers if name == "node")};;\n'
            f"*--all=True*) echo {' '.join(containers)};;\n"
            f"ps*) echo {' '.join(name for name in containers if name not in stopped)};; esac"
        )

    def api_server_answers(self, does):
        self.install(clients.path(self.home, "kubectl"), "true" if does else "false")

    @property
    def registry(self):
        return f"{self.home.cluster_name}-registry"

    @property
    def verbs(self):
        return set((self.programs / "verbs").read_text().split())

    def keeps_its_cluster(self):
        return state.exists(self.home) and self.home.kubeconfig.exists() and self.verbs <= {"version", "ps", "start"}


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A home that has made a cluster, for a user who is not root."""
    monkeypatch.setenv("KUBEDRILL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.defpath}")
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    monkeypatch.setattr(clients, "fetch", lambda *_: None)
    monkeypatch.setattr(lifecycle, "_API_SERVER_WAIT_S", 0)
    made = Machine(Home.current(), tmp_path / "bin")
    made.docker_has("node", made.registry)
    made.api_server_answers(False)
    made.home.kubeconfig.touch()
    images = Site().images
    state.save(
        made.home,
        ClusterState(stand_ins=False, architecture="", node_image="", nodes=["node"], definition="", images=images),
    )
    return made


@pytest.mark.parametrize("command", [clusters.up, prepare_sandboxes])
@pytest.mark.parametrize("is_private", [False, True], ids=["the user's", "private"])
def test_a_slow_engine_is_left_running(machine, monkeypatch, command, is_private):
    machine.docker_does("exec sleep 600")
    (machine.programs / "verbs").touch()
    monkeypatch.setattr(docker, "_ANSWER_S", 0.1)
    monkeypatch.setattr(PrivateEngine, "stop", lambda _: pytest.fail("the engine was stopped"))
    if is_private:
        monkeypatch.setattr(PrivateEngine, "docker", lambda _: docker.Docker())
    with pytest.raises(selection.UnresponsiveEngineError, match="was left as it is"):
        command(print)
    assert machine.keeps_its_cluster()


def test_no_private_engine_takes_the_place_of_a_stopped_one_that_holds_the_cluster(machine):
    machine.docker_does("exit 1")
    with pytest.raises(NoEngineError, match="the Docker engine that holds the cluster does not answer"):
        clusters.up(print)
    assert machine.keeps_its_cluster()


@pytest.mark.parametrize("text", ["", '{"nodes": ', '{"nodes": ["node"]}', "\0\0\0"])
def test_an_unreadable_state_file_is_reported_and_only_down_removes_the_cluster(machine, text):
    (machine.home.path / "cluster.json").write_text(text)
    with pytest.raises(InputError, match=r"(?s)cluster\.json is damaged.*`kubedrill down`"):
        clusters.up(print)
    assert machine.keeps_its_cluster()
    clusters.down(print)
    assert ("rm" in machine.verbs, state.exists(machine.home)) == (True, False)


@pytest.mark.parametrize("stopped", [(), ("node",)], ids=["busy", "after a reboot"])
def test_a_silent_api_server_is_waited_for_and_never_replaced(machine, stopped):
    machine.docker_has("node", machine.registry, stopped=stopped)
    with pytest.raises(KubedrillError, match=r"API server answers.*Nothing was changed"):
        clusters.up(print)
    assert machine.keeps_its_cluster()
    assert ("start" in machine.verbs) == bool(stopped)


def test_the_nodes_outlive_a_lost_registry(machine):
    machine.docker_has("node")
    with pytest.raises(KubedrillError, match=f"has lost {machine.registry}"):
        clusters.up(print)
    assert machine.keeps_its_cluster()


def test_a_cluster_on_another_engine_is_not_forgotten(machine):
    machine.docker_has()
    machine.api_server_answers(True)
    with pytest.raises(KubedrillError, match="runs on another Docker engine"):
        clusters.up(print)
    assert machine.keeps_its_cluster()


def test_a_cluster_whose_nodes_were_deleted_is_made_again(machine, monkeypatch):
    machine.docker_has()
    renewed = state.load(machine.home).model_copy(update={"nodes": ["new"]})
    monkeypatch.setattr(lifecycle.bring_up, "create", lambda *_, **__: renewed)
    assert clusters.up(print).node == "new"


def test_a_push_that_is_reset_is_tried_again(machine):
    once = machine.programs / "once"
    machine.docker_does(f'[ "$1" != push ] || [ -e {once} ] || {{ : > {once}; exit 1; }}')
    docker.Docker().push("built", "target")
    assert (machine.programs / "verbs").read_text().split() == ["tag", "push", "push", "rmi"]


def test_a_build_gets_the_shells_proxy_and_its_password_stays_off_the_command_line(machine):
    proxy, seen = "http://user:secret@proxy.invalid:3128", machine.programs / "seen"
    machine.docker_does(f'printf "%s\\n" "$*" "$https_proxy" > {seen}')
    docker.Docker({"PATH": os.environ["PATH"], "HTTPS_PROXY": proxy}).build(".", timeout_s=60)
    arguments, passed = seen.read_text().splitlines()
    assert ("--build-arg=https_proxy" in arguments.split(), "secret" in arguments, passed) == (True, False, proxy)


def test_the_nodes_mount_nothing_of_the_installation(machine):
    (mount,) = yaml.safe_load(kind.config(machine.home, workers=0))["nodes"][0]["extraMounts"]
    assert Path(mount["hostPath"]).is_relative_to(machine.home.path)
    assert (Path(mount["hostPath"]) / "etcd.yaml").read_text() == (kind.CONTROL_PLANE / "etcd.yaml").read_text()
