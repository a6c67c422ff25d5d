from kubedrill.kube.api import EPISODE, NAMESPACE
from kubedrill.model.episode import Namespaces
from kubedrill.runner.live import client
from kubedrill.waiting import wait_until


def test_a_wrong_episode_that_nobody_collects_and_a_namespace_with_no_episode_go(cluster):
    api, orphan = client.Testbed.up(print).api, Namespaces.of("0000dead").workbench
    # Its schema allows this pair, and the operator must refuse it.
    conditions = {"access": "read-only", "approval": {"otherwise": "ask"}}
    spec = {"scenario": "none", "conditions": conditions, "expiresAfterS": 1}
    api.create(
        EPISODE, {"apiVersion": EPISODE.api_version, "kind": "Episode", "metadata": {"name": "left"}, "spec": spec}
    )
    api.create(NAMESPACE, {"metadata": {"name": orphan, "labels": {"platform.internal/zone": "on-call"}}})

    wait_until("the Episode has expired", lambda: not api.get(EPISODE, "left"), timeout_s=120)
    wait_until("the namespace is gone", lambda: not api.get(NAMESPACE, orphan), timeout_s=120)
    assert api.get(NAMESPACE, "default")
