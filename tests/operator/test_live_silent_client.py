import pytest

from kubedrill.catalogue.lookup import find_task
from kubedrill.model.episode import AgentSpec, EpisodeSpec
from kubedrill.runner.live import client

pytestmark = pytest.mark.rotation("catalogue")


def test_an_episode_whose_client_never_sends_the_ending_is_an_error_and_not_a_failure(cluster, tmp_path):
    task = find_task("missing-image")
    spec = EpisodeSpec(scenario=task.name, agent=AgentSpec(name="silent", outside="0"), time_limit_s=1)
    episode = client.Testbed.up(print).start(task, spec)
    try:
        episode.follow(print)
        result = episode.collect(tmp_path / "record")
    finally:
        episode.delete()
    assert (result.status, result.error_source, result.mishap) == ("error", "testbed", True)
    assert "was silent 120 s past the time limit" in result.error
