"""The environment that an agent on this machine gets for a live episode."""

from pathlib import Path

import pytest

from kubedrill.agents.support.access import GatewayAccess
from kubedrill.kube.kubectl import Kubectl
from kubedrill.model.episode import Namespaces
from kubedrill.model.observers.credentials import Credentials
from kubedrill.model.observers.endpoints import GATEWAY_PORTS

PORTS = {port: port + 1 for port in GATEWAY_PORTS}
OWN = {"PATH": "/mine", "AWS_PROFILE": "mine", "AWS_ACCESS_KEY_ID": "mine", "AWS_BEARER_TOKEN_BEDROCK": "mine"}


@pytest.fixture
def access_to(monkeypatch):
    def access_to(aws):
        monkeypatch.setattr(GatewayAccess, "credentials", Credentials(token="token", ca_pem="authority", aws=aws))
        return GatewayAccess(Kubectl(Path("/ours/kubectl")), Namespaces.of("ab12cd34"))

    return access_to


def aws_variables(env):
    return {name: value for name, value in env.items() if name.startswith("AWS_")}


def test_an_episodes_account_takes_the_place_of_the_users_own(access_to, tmp_path):
    env = access_to({"AWS_ACCESS_KEY_ID": "on-call"}).write_env(tmp_path, PORTS, OWN)
    assert aws_variables(env) == {
        "AWS_ACCESS_KEY_ID": "on-call",
        "AWS_BEARER_TOKEN_BEDROCK": "mine",
        "AWS_ENDPOINT_URL": "http://127.0.0.1:4567",
    }
    assert "unset AWS_PROFILE\n" in (tmp_path / "env").read_text()


def test_with_no_account_the_users_own_stays(access_to, tmp_path):
    assert aws_variables(access_to({}).write_env(tmp_path, PORTS, OWN)) == aws_variables(OWN)
    assert "AWS_" not in (tmp_path / "env").read_text()


def test_the_agents_own_path_follows_the_folder_of_kubectl(access_to, tmp_path):
    assert access_to({}).write_env(tmp_path, PORTS, OWN)["PATH"] == "/ours:/mine"


def test_with_no_forward_the_endpoints_have_the_gateways_own_ports(access_to):
    found = access_to({"AWS_ACCESS_KEY_ID": "on-call"}).endpoints("gateway")
    assert (found["LOGS_URL"], found["AWS_ENDPOINT_URL"]) == ("http://gateway:3100", "http://gateway:4566")
