import pytest

from kubedrill.episode.evidence.probe_pods import outcome_of, refusal_of
from kubedrill.errors import InfrastructureError
from kubedrill.kube.kubectl import Kubectl


def failing_kubectl(folder, said):
    (folder / "said").write_text(said)
    (folder / "kubectl").write_text(f"#!/bin/sh\ncat > /dev/null; cat {folder}/said >&2; exit 1\n")
    (folder / "kubectl").chmod(0o755)
    return Kubectl(folder / "kubectl")


@pytest.mark.parametrize(
    "said",
    [
        'Error from server (Forbidden): error when creating "STDIN": pods "check" is forbidden: exceeded quota: pods',
        'Warning: would violate PodSecurity\nThe Pod "check" is invalid: spec.containers: exceeded quota: pods',
    ],
)
def test_a_pod_that_the_api_server_refuses_fails_its_check(tmp_path, said):
    assert refusal_of(failing_kubectl(tmp_path, said), {}).endswith("exceeded quota: pods")


@pytest.mark.parametrize(
    "said", ["Unable to connect to the server: EOF", "Error from server (InternalError): etcdserver: request timed out"]
)
def test_a_cluster_that_cannot_make_the_pod_is_a_mishap(tmp_path, said):
    with pytest.raises(InfrastructureError, match="a check's pod could not be made"):
        refusal_of(failing_kubectl(tmp_path, said), {})


@pytest.mark.parametrize(
    ("state", "outcome"),
    [
        ({"terminated": {"exitCode": 0, "message": "1 row"}}, (True, "1 row")),
        ({"terminated": {"exitCode": 2}}, (False, "it exited with 2")),
        ({"waiting": {"reason": "CreateContainerConfigError", "message": "no Secret"}}, (False, "no Secret")),
        ({"waiting": {"reason": "ContainerCreating"}}, None),
        ({"terminated": {"exitCode": 137, "reason": "ContainerStatusUnknown"}}, None),
    ],
)
def test_only_the_command_or_the_shops_settings_decide_a_check(state, outcome):
    assert outcome_of({"status": {"containerStatuses": [{"state": state}]}}) == outcome
