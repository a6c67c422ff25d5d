"""Replies that a real server gives only for a moment, or only at some providers."""

import pytest
from kubernetes.client import Configuration

from kubedrill.kube.api import EPISODE, Api
from tests.servers import scripted_server


def test_a_server_that_has_not_read_its_roles_is_asked_again():
    replies = iter([(403, {"reason": "Forbidden"}), (200, {"spec": {}})])
    with scripted_server(lambda _: next(replies)) as server:
        assert Api(Configuration(host=server.url)).get(EPISODE, "one") == {"spec": {}}


@pytest.mark.parametrize(
    ("reply", "started_at"),
    [
        (
            (200, b"# TYPE process_start_time_seconds gauge\nprocess_start_time_seconds 1.79835677105e+09\n"),
            1798356771.05,
        ),
        ((200, b'kubernetes_healthcheck{name="ping",type="livez"} 1\n'), 0),
        ((404, b"not found"), 0),
    ],
)
def test_when_the_server_started(reply, started_at):
    with scripted_server(lambda _: reply) as server:
        assert Api(Configuration(host=server.url)).started_at() == started_at
