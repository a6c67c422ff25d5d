"""Each case has the form of an example in Loki's LogQL reference, with the result that the reference describes."""

import asyncio
import json
import math

import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from kubedrill.observers.collector import loki
from kubedrill.observers.collector.logql.parsing import parse
from kubedrill.observers.collector.logql.queries import Source
from kubedrill.observers.collector.logql.values import QueryError
from kubedrill.observers.collector.logs import LogStore
from kubedrill.observers.collector.loki import Form, instant_query, query_range
from kubedrill.observers.journal import Journal
from kubedrill.record.telemetry import LogLine

CART, DB = {"app": "cart"}, {"app": "db"}
NESTED = json.dumps({"app": "x", "ids": [4, 5], "http": {"status": 503, "head": {"X-Try": "2"}}, "1st": True})
PAIRS = 'took=250ms size=2KiB msg="no \\"room\\"" verb=GET verb=PUT bare'
LINES = [
    (10 * 10**9, CART, '{"level": "ERROR", "ms": 10}'),
    (20 * 10**9, CART, '{"level": "ERROR", "ms": 30}'),
    (30 * 10**9, CART, '{"level": "INFO", "ms": 80}'),
    (30 * 10**9, DB, "FATAL: too many clients"),
]


def through(pipeline, line):
    """Returns the line and its new labels, or None if the pipeline drops it."""
    entries = list(parse('{app="cart"} ' + pipeline).entries(Source([(1, CART, line)], math.inf), 0, 2))
    return (entries[0].line, {k: v for k, v in entries[0].labels.items() if k != "app"}) if entries else None


@pytest.mark.parametrize(
    ("pipeline", "line", "labels"),
    [
        ("| json", NESTED, {"app_extracted": "x", "http_status": "503", "http_head_X_Try": "2", "_1st": "true"}),
        (r'| json last="ids[1]", n="http.head[\"X-Try\"]", ids', NESTED, {"last": "5", "n": "2", "ids": "[4,5]"}),
        ("| json", "plain", {"__error__": "JSONParserErr"}),
        ("| logfmt", PAIRS, {"took": "250ms", "size": "2KiB", "msg": 'no "room"', "verb": "GET"}),
        ('| logfmt took, method="verb"', PAIRS, {"took": "250ms", "method": "GET"}),
        ("| logfmt --keep-empty | keep bare", PAIRS, {"bare": ""}),
        (
            '| pattern `<_> "<verb> <path>" <status>`',
            'a b "GET /x" 200 7',
            {"verb": "GET", "path": "/x", "status": "200 7"},
        ),
        (r"| regexp `(?P<pid>\d+)]`", "at [42] LOG", {"pid": "42"}),
        (
            '| logfmt | label_format how=verb, both="{{.took}}/{{ .size }}" | drop took, size, msg',
            PAIRS,
            {"how": "GET", "both": "250ms/2KiB"},
        ),
        ("| logfmt verb | verb > 5", PAIRS, {"verb": "GET", "__error__": "LabelFilterErr"}),
    ],
)
def test_a_stage_gives_these_labels(pipeline, line, labels):
    assert through(pipeline, line) == (line, labels)


@pytest.mark.parametrize(
    ("pipeline", "kept"),
    [
        ('|= "none" or "GET"', True),
        ('!= "none" or "GET"', False),
        ('|~ "(?i)get" != `none`', True),
        ("| logfmt | took > 0.2s and size <= 2KiB", True),
        ("| logfmt | took >= 1m30s", False),
        ("| logfmt | size > 2KB", True),
        ("| logfmt | missing > 1", False),
        ('| logfmt | took > 1ms or verb="PUT" and size > 1MB', False),
        ('| logfmt | took > 1ms or (verb="PUT" and size > 1MB)', True),
        ('| logfmt | verb=~"G.T", msg!="" took<1s', True),
        ('| json | __error__=""', False),
        ('| label_format ms="NaN" | unwrap ms', False),
        ('| logfmt | line_format "{{.verb}}" |= "took"', False),
        ('| logfmt | verb="GET" != "bare"', False),
    ],
)
def test_a_filter_keeps_or_drops_a_line(pipeline, kept):
    assert (through(pipeline, PAIRS) is not None) is kept


def at_30(query):
    found = instant_query(Source(LINES, math.inf), Form(query=query, time="30"))["result"]
    return [(",".join(one["metric"].values()), float(one["value"][1])) for one in found]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('count_over_time({app="cart"}[20s])', [("cart", 2)]),
        ('count_over_time({app="cart"}[10s] offset 20s)', [("cart", 1)]),
        ('sum(rate({app=~".+"} |= "A" or "INFO" [10s]))', [("", 0.2)]),
        ('sum by (level) (count_over_time({app="cart"} | json [1m]))', [("ERROR", 2), ("INFO", 1)]),
        ('sum(count_over_time({app="cart"}[1m] | json | level="ERROR")) by (app)', [("cart", 2)]),
        ('topk(1, count_over_time({app=~".+"}[1m]))', [("cart", 3)]),
        ('sort(count_over_time({app=~".+"}[1m]))', [("db", 1), ("cart", 3)]),
        ('count(count_over_time({app=~".+"}[1m]) > 2)', [("", 1)]),
        ('count_over_time({app="db"}[1m]) > bool 2', [("db", 0)]),
        ('bytes_over_time({app="db"}[1m])', [("db", 23)]),
        ('avg_over_time({app="cart"} | json | unwrap ms [1m]) by (app)', [("cart", 40)]),
        ('quantile_over_time(0.75, {app="cart"} | json | unwrap ms | __error__="" [1m]) by (app)', [("cart", 55)]),
        ('100 * sum(rate({app="db"}[1m])) / sum(rate({app=~".+"}[1m]))', [("", 25)]),
        ('sum(count_over_time({app="none"}[1m])) or vector(0)', [("", 0)]),
        ('absent_over_time({app="none"}[1m])', [("", 1)]),
        ("vector(1)+vector(1)", [("", 2)]),
    ],
)
def test_a_metric_query_gives_these_samples(query, expected):
    assert at_30(query) == expected


def test_a_range_has_a_sample_at_each_step_whose_window_holds_a_line():
    form = Form(query='count_over_time({app="cart"}[15s])', start="0", end="60", step="10s")
    assert query_range(Source(LINES, math.inf), form)["result"] == [
        {"metric": CART, "values": [[10, "1"], [20, "2"], [30, "2"], [40, "1"]]}
    ]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ('{app="cart"} | level=ERROR', "parse error at 'ERROR'"),
        ('{app="cart"} | line_format "{{ upper .a }}"', "a template may hold only"),
        ('rate({app="cart"}[5x])', "not a duration"),
        ('topk(count_over_time({app="cart"}[1m]))', "topk takes a whole number first"),
        ('avg_over_time({app="cart"} | json [1m])', "avg_over_time needs values"),
        ('quantile_over_time({app="cart"} | json | unwrap ms [1m])', "takes the quantile first"),
        ("1+" * 2000 + "1", "nested too deeply"),
    ],
    ids=["unquoted", "template", "duration", "topk", "no unwrap", "no quantile", "deep"],
)
def test_a_query_that_cannot_be_run_says_why(query, message):
    with pytest.raises(QueryError, match=message):
        at_30(query)


def test_a_query_stops_at_its_deadline():
    with pytest.raises(QueryError, match="took too long"):
        instant_query(Source(LINES, 0), Form(query='{app="cart"}', time="30"))


def test_a_line_that_two_selectors_pick_counts_once():
    form = Form([("match[]", '{app="cart"}'), ("match[]", '{app=~"c.*"}'), ("start", "15"), ("end", "30")])
    source = Source(LINES, math.inf)
    assert (loki.series(source, form), loki.index_stats(source, form)["entries"]) == ([CART], 2)


def test_grafanas_endpoints_answer(tmp_path):
    store = LogStore(Journal("logs", tmp_path))
    store.add(LogLine(at_ns=10**9, labels={"app": "a", "pod_uid": "u", "container": "c", "restart": "0"}, text="hello"))

    async def ask(*paths):
        app = web.Application()
        app.add_routes(loki.routes(store))
        async with TestClient(TestServer(app)) as client:
            return [(reply.status, await reply.text()) for reply in [await client.get(path) for path in paths]]

    api, span = "/loki/api/v1", "start=0&end=9"
    ready, stats, series, values, other = asyncio.run(
        ask(
            "/ready",
            f'{api}/index/stats?query={{app="a"}}&{span}',
            f'{api}/series?match[]={{service_name="a"}}&{span}',
            f'{api}/label/container/values?query={{app="b"}}&{span}',
            f"{api}/tail",
        )
    )
    assert ready == (200, "ready\n")
    assert json.loads(stats[1]) == {"streams": 1, "chunks": 1, "entries": 1, "bytes": 5}
    assert [labels["app"] for labels in json.loads(series[1])["data"]] == ["a"]
    assert json.loads(values[1])["data"] == []
    assert other[0] == 404
    assert "query_range" in other[1]
