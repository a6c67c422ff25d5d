import pytest
from mcp.server.mcpserver.exceptions import ToolError

from kubedrill.mcp_server import telemetry_text
from kubedrill.mcp_server.telemetry_tools import time_range

MIDNIGHT = 1_772_323_200  # 2026-03-01
NOW = MIDNIGHT + 120


def span(name, parent, started_us, **tags):
    return {
        "spanID": name,
        "processID": name,
        "operationName": "GET",
        "references": [{"spanID": parent}] if parent else [],
        "startTime": started_us,
        "duration": 2000,
        "tags": [{"key": key.replace("_", "."), "value": value} for key, value in tags.items()],
    }


SPANS = [
    span("cart", "web", 20, url="/items", error=True, error_type="TimeoutError"),
    span("web", None, 10, error=True),
    span("ads", "web", 30),
]
TRACE = {"traceID": "ab", "spans": SPANS, "processes": {one["spanID"]: {"serviceName": one["spanID"]} for one in SPANS}}


def test_a_trace_is_a_tree_with_its_tags_in_order():
    assert telemetry_text.span_tree({"data": [TRACE]}).splitlines() == [
        "trace ab at 00:00:00",
        "  web: GET 2 ms ERROR",
        "    cart: GET 2 ms ERROR error.type=TimeoutError url=/items",
        "    ads: GET 2 ms",
    ]


def test_a_list_of_traces_leads_to_the_deepest_error():
    assert telemetry_text.trace_list({"data": [TRACE]}).splitlines() == [
        "00:00:00 ab web: GET 2 ms, 3 spans; deepest error in cart: GET 2 ms ERROR error.type=TimeoutError url=/items",
        "[give `trace_id` for all the spans of one]",
    ]


def log_reply(texts):
    values = [[str(second * 10**9), text] for second, text in enumerate(texts)]
    return {"data": {"resultType": "streams", "result": [{"stream": {"pod": "cart-0"}, "values": values}]}}


def test_logs_say_when_they_may_not_be_all():
    lines = ["00:00:00 cart-0 a", "00:00:01 cart-0 b"]
    assert telemetry_text.logs(log_reply("ab"), 3).splitlines() == lines
    assert telemetry_text.logs(log_reply("ab"), 2).splitlines()[1:] == lines


def test_long_logs_lose_whole_lines_and_the_oldest_first():
    shown = telemetry_text.logs(log_reply([letter * 9000 for letter in "abc"]), 10).splitlines()
    assert shown == [
        "[there may be earlier lines; give `end` for those]",
        f"00:00:01 cart-0 {'b' * 9000}",
        f"00:00:02 cart-0 {'c' * 9000}",
    ]


def test_series_are_rounded_and_counted():
    values = [[0, "0.123456789"], [2, "123456789"], [4, "NaN"], [6, "+Inf"]]
    reply = {"data": {"resultType": "matrix", "result": [{"metric": {"app": "cart"}, "values": values}] * 3}}
    assert telemetry_text.series(reply, 1).splitlines() == [
        '{app="cart"} 00:00:00=0.1235 00:00:02=123456789 00:00:04=nan 00:00:06=inf',
        "[2 more series; aggregate, filter or raise `limit`]",
    ]


@pytest.mark.parametrize(
    ("start", "end", "minutes", "since_midnight"),
    [
        (None, None, None, (-780, 120)),
        (None, "00:01", 2, (-60, 60)),
        ("23:59:30", None, None, (-30, 120)),
        ("2026-03-01T01:00:10+01:00", "2026-03-01 00:00:20", None, (10, 20)),
    ],
)
def test_a_time_range(start, end, minutes, since_midnight):
    assert tuple(at - MIDNIGHT for at in time_range(start, end, minutes, NOW)) == since_midnight


@pytest.mark.parametrize(
    ("start", "minutes", "words"),
    [
        ("now-5m", None, "`start` must be a time such as 14:05:00"),
        ("00:05:00", None, "must start before it ends. It is now 2026-03-01T00:02:00Z"),
        ("00:00:00", 5, "not both"),
    ],
)
def test_a_wrong_range_is_explained(start, minutes, words):
    with pytest.raises(ToolError, match=words):
        time_range(start, None, minutes, NOW)


def test_a_count_of_log_lines_is_shown_as_a_series():
    reply = {"data": {"resultType": "matrix", "result": [{"metric": {"app": "cart"}, "values": [[0, "3"]]}]}}
    assert telemetry_text.logs(reply, 30) == '{app="cart"} 00:00:00=3'
