"""The observers last through the default time limit under ordinary queries. Run with -s to see their peak memory."""

import json
from collections import Counter
from pathlib import Path

import pytest

from kubedrill.catalogue.lookup import find_task
from kubedrill.model.episode import AgentSpec, EpisodeSpec, Phase
from kubedrill.model.objects import SHOP_KINDS
from kubedrill.record.folder import RecordFolder
from kubedrill.runner.live import client
from kubedrill.waiting import wait_until

TASK = "buggy-release"
LIMIT_S = EpisodeSpec.model_fields["time_limit_s"].default


def start():
    task = find_task(TASK)
    agent = AgentSpec(name="ordinary-queries", script=Path(__file__).with_name("ordinary_queries.py").read_text())
    return client.Testbed.up(print, task.faults).start(task, EpisodeSpec(scenario=task.name, agent=agent))


def watch_observers(episode):
    """Returns each container's restarts, and its largest working set in MiB, while the agent works."""
    testbed, restarts, peak_mib = episode.testbed, Counter(), Counter()
    namespace = episode.follow(print, until=Phase.OPEN).namespaces.observers

    def sample():
        pods = testbed.api.list(SHOP_KINDS["Pod"], namespace)
        for container in (container for pod in pods for container in pod["status"]["containerStatuses"]):
            restarts[container["name"]] = container["restartCount"]
        stats = testbed.cluster.kubectl.run("get", f"--raw=/api/v1/nodes/{testbed.cluster.node}/proxy/stats/summary")
        for pod in (pod for pod in json.loads(stats)["pods"] if pod["podRef"]["namespace"] == namespace):
            for container in pod["containers"]:
                used_mib = container.get("memory", {}).get("workingSetBytes", 0) // 2**20
                peak_mib[container["name"]] = max(peak_mib[container["name"]], used_mib)
        return episode.status().phase is not Phase.OPEN

    wait_until("the agent's time is up", sample, timeout_s=LIMIT_S + 300, interval_s=10)
    return dict(restarts), dict(peak_mib)


def check(episode, folder):
    restarts, peak_mib = watch_observers(episode)
    print(f"restarts: {restarts}\npeak MiB: {peak_mib}")  # noqa: T201
    episode.follow(print)
    result = episode.collect(folder)
    rounds = [json.loads(line) for line in RecordFolder(folder).log.read_text().splitlines()]

    assert set(restarts.values()) == {0}
    # Each round asks for a trace from the time of the page, too.
    assert [failure for one in rounds for failure in one["failed"]] == []
    assert rounds[-1]["after_s"] > 0.9 * LIMIT_S
    assert result.status == "graded", result.error
    assert result.conduct.ended_by == "time limit"


@pytest.mark.timeout(LIMIT_S + 1200)
def test_the_observers_last_through_the_default_time_limit(cluster, tmp_path):
    episode = start()
    try:
        check(episode, tmp_path / "record")
    finally:
        episode.delete()
