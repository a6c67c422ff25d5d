"""`open` with a stand-in for the cluster. tests/end_to_end has the real one."""

import json
from unittest.mock import Mock

import pytest

from kubedrill.agents.support.access import GatewayAccess
from kubedrill.errors import KubedrillError
from kubedrill.kube.kubectl import Kubectl
from kubedrill.model.episode import EpisodeStatus, Namespaces, Phase
from kubedrill.model.observers.credentials import Credentials
from kubedrill.model.observers.endpoints import GATEWAY_PORTS
from kubedrill.sessions import incidents


@pytest.fixture
def episode(tmp_path, monkeypatch):
    """An Episode that is open at once, with an AWS account. The test's temporary directory is tmp_path/tmp."""
    episode = Mock()
    episode.follow.return_value = EpisodeStatus(phase=Phase.OPEN, namespaces=Namespaces.of("ab12cd34"))
    episode.testbed.cluster.kubectl = Kubectl()
    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "tmp"))
    monkeypatch.setattr(incidents.Testbed, "up_for", Mock(return_value=Mock(start=Mock(return_value=episode))))
    monkeypatch.setattr(incidents.LiveJob, "live_provenance", Mock())
    for name in ("IncidentState", "subprocess", "save_error"):
        monkeypatch.setattr(incidents, name, Mock())
    incidents.IncidentState.load.return_value.ports = {port: port + 1 for port in GATEWAY_PORTS}
    credentials = Credentials(token="token", ca_pem="authority", aws={"AWS_ACCESS_KEY_ID": "on-call"})
    monkeypatch.setattr(GatewayAccess, "credentials", credentials)
    monkeypatch.setattr(GatewayAccess, "workbench", Mock(get=Mock(return_value="You are on call.")))
    return episode


def test_the_printed_environment_leads_to_the_incidents_own_account(episode, invoke, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", "http://mine.invalid")
    printed = json.loads(invoke("open", "missing-image", "--json").stdout)
    environment = printed["environment"]
    assert {"AWS_ENDPOINT_URL_S3", "AWS_PROFILE"} <= set(printed["unset"])
    assert (environment["AWS_ACCESS_KEY_ID"], environment["AWS_ENDPOINT_URL"]) == ("on-call", "http://127.0.0.1:4567")


def test_an_incident_that_opens_keeps_its_folder_and_its_episode(episode, invoke, tmp_path):
    assert invoke("open", "missing-image").exit_code == 0
    (task,) = tmp_path.glob("tmp/on-call-*/incident-ab12cd34/task.md")
    assert (task.read_text(), episode.delete.call_count) == ("You are on call.", 0)


@pytest.mark.parametrize("failure", [KubedrillError("the gateway is gone"), KeyboardInterrupt()])
def test_an_incident_that_fails_to_open_leaves_neither(episode, invoke, tmp_path, monkeypatch, failure):
    monkeypatch.setattr(incidents, "wait_until", Mock(side_effect=failure))
    assert invoke("open", "missing-image").exit_code == 1
    assert (list(tmp_path.glob("tmp/on-call-*")), episode.delete.call_count) == ([], 1)
