import math

import pytest

from kubedrill.observers.collector.logql.queries import Source
from kubedrill.observers.collector.logql.values import QueryError
from kubedrill.observers.collector.logs import LogStore, nanoseconds
from kubedrill.observers.collector.loki import Form, query_range
from kubedrill.observers.journal import Journal
from kubedrill.record.telemetry import LogLine

LINES = [(1, "cart", "started"), (2, "cart", 'ERROR "timeout" a.b'), (3, "orders", "ERROR refused"), (4, "cart", "axb")]


@pytest.fixture
def store(tmp_path):
    store = LogStore(Journal("logs", tmp_path))
    for second, app, text in LINES:
        labels = {"app": app, "pod_uid": app, "container": "app", "restart": "0"}
        store.add(LogLine(at_ns=second * 10**9, labels=labels, text=text))
    return store


def seconds(store, query, **form):
    found = query_range(Source(store.lines, math.inf), Form({"query": query, "end": "9", **form}))["result"]
    times = (int(at_ns) // 10**9 for stream in found for at_ns, _ in stream["values"])
    return sorted(times, reverse="direction" not in form)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ('{app="cart"}', [4, 2, 1]),
        ('{app=~"car"}', []),
        (' { app =~ "c.*|orders" , container != "db" } |= "ERROR" != "refused" ', [2]),
        ('{app="cart"} |= "a.b"', [2]),
        ('{app="cart"} |~ `a.b`', [4, 2]),
        (r'{app!~"orders"} |= "\"timeout\""', [2]),
    ],
)
def test_queries(store, query, found):
    assert seconds(store, query) == found


@pytest.mark.parametrize(
    ("form", "found"),
    [
        ({"limit": "2"}, [4, 3]),
        ({"limit": "2", "direction": "FORWARD"}, [1, 2]),
        ({"since": "6s"}, [4, 3]),
        ({"start": "1970-01-01T00:00:02Z", "end": "3.5"}, [3, 2]),
    ],
)
def test_ranges_and_limits(store, form, found):
    assert seconds(store, '{app=~".+"}', **form) == found


@pytest.mark.parametrize(
    ("query", "form", "message"),
    [
        ('{app="cart"} | json |', {}, "parse error at the end: a query reads"),
        ('{app="cart"} |~ "("', {}, "cannot read the pattern '('"),
        ("{" * 5000, {}, "longer than the limit"),
        ('{app="cart"}', {"limit": "0"}, "limit must be from 1 to 5000"),
        ('{app="cart"}', {"since": "soon"}, "a duration such as 5m"),
    ],
    ids=["parser", "pattern", "long", "limit", "since"],
)
def test_a_bad_query_says_what_to_correct(store, query, form, message):
    with pytest.raises((QueryError, ValueError)) as raised:
        seconds(store, query, **form)
    assert message in str(raised.value)


def test_lines_outlive_a_collector_that_crashed_while_writing(store, tmp_path):
    with (tmp_path / "logs.jsonl").open("a") as file:
        file.write('{"at_ns": 5')
    assert seconds(LogStore(Journal("logs", tmp_path)), '{app=~".+"}') == [4, 3, 2, 1]


@pytest.mark.parametrize(
    "stamp",
    ["1970-01-01T00:00:01.00000012Z", "1970-01-01T08:00:01.000000120+08:00", "1969-12-31T20:30:01.00000012-03:30"],
)
def test_a_timestamp_keeps_its_nanoseconds_in_any_zone(stamp):
    assert nanoseconds(stamp) == 1_000_000_120
