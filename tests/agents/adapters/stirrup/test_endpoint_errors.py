import pytest

from kubedrill.agents.adapters.stirrup.providers.endpoint_errors import EndpointError


@pytest.mark.parametrize(
    ("retry_after", "wait_s"),
    [
        ("3", 3),
        ("0.5", 0.5),
        ("86400", 120),
        ("Wed, 21 Oct 2015 07:28:00 GMT", 0),
        ("Fri, 01 Jan 2100 00:00:00 GMT", 120),
        ("", 8),
        ("-1", 8),
        ("soon", 8),
    ],
)
def test_a_retry_waits_as_long_as_the_endpoint_asks_or_else_backs_off(retry_after, wait_s):
    assert EndpointError(429, "Slow down.", retry_after).wait_s(backoff_s=8) == wait_s
