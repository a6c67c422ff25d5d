from dataclasses import replace

import pytest

from kubedrill.catalogue.lookup import find_task
from kubedrill.cluster import install
from kubedrill.errors import InputError
from kubedrill.kube.api import OUR_NAMESPACE
from kubedrill.model.episode import EpisodeSpec, Phase
from kubedrill.runner.live import client


def test_only_episodes_that_have_started_and_not_ended_are_under_way():
    episodes = [{"metadata": {"name": phase.lower()}, "status": {"phase": phase.value}} for phase in Phase]
    unseen = {"metadata": {"name": "unseen"}}
    deleted = {
        "metadata": {"name": "deleted", "deletionTimestamp": "2027-01-02T07:00:00Z"},
        "status": {"phase": "Open"},
    }
    names = install.episodes_under_way([*episodes, unseen, deleted])
    assert names == ["provisioning", "steady", "injecting", "open", "verifying"]


def test_another_version_is_not_installed_under_an_episode(cluster):
    task, testbed = find_task("missing-image"), client.Testbed.up(print)
    newer = replace(cluster, images=cluster.images.model_copy(update={"testbed": f"{cluster.images.testbed}-newer"}))
    workloads = ("get", "daemonsets,deployments", f"--namespace={OUR_NAMESPACE}", "--output=jsonpath={..image}")
    before = cluster.kubectl.run(*workloads)
    episode = testbed.start(task, EpisodeSpec(scenario=task.name, hold=True))
    try:
        episode.follow(print, until=Phase.PROVISIONING)
        with pytest.raises(InputError, match=f"another version of kubedrill is playing .*{episode.name}"):
            install.install(newer, print)
    finally:
        episode.delete()
    assert cluster.kubectl.run(*workloads) == before
