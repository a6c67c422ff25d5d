import ast
import csv
import json
import tracemalloc

import pytest

from kubedrill.record.telemetry import Alerts, LogLine, Series, WatchEvent
from kubedrill.snapshot.layout import JOURNALS, add_metrics, missing_texts, write_snapshot
from tests.grading.records import PLAN

LABELS = {"app": "cart", "namespace": "shop-1", "pod": "cart-1", "container": "app", "node": "one"}
POD = {"kind": "Pod", "metadata": {"name": "cart-1", "namespace": "shop-1"}}


def rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@pytest.fixture
def snapshot(tmp_path):
    """Taken at 10 s."""

    def take(**journals):
        for name in JOURNALS:
            lines = "".join(f"{entry.model_dump_json()}\n" for entry in journals.get(name, []))
            (tmp_path / f"{name}.jsonl").write_text(lines, "utf-8")
        write_snapshot(tmp_path / "snapshot", PLAN, tmp_path, until=10, platform=[])
        return tmp_path / "snapshot"

    return take


def logged(text, second=1):
    return LogLine(at_ns=second * 10**9 + 5, labels=LABELS, text=text)


def test_a_structured_line_is_split_into_its_columns(snapshot):
    text = '{"level": "ERROR", "message": "request failed", "trace_id": "abc", "status": 503}'
    (row,) = rows(snapshot(logs=[logged(text)]) / "otel_logs_raw.tsv")
    assert (row["Timestamp"], row["TimestampTime"]) == ("1970-01-01 00:00:01.000000005", "1970-01-01 00:00:01")
    assert (row["ServiceName"], row["SeverityText"], row["TraceId"]) == ("cart", "ERROR", "abc")
    assert (row["Body"], ast.literal_eval(row["LogAttributes"])) == ("request failed", {"status": "503"})


@pytest.mark.parametrize(("pod", "deployment"), [("cart-api-5d4b9c-x2k4z", "cart-api"), ("postgres-0", None)])
def test_a_line_names_its_deployment(snapshot, pod, deployment):
    (row,) = rows(snapshot(logs=[LogLine(at_ns=1, labels=LABELS | {"pod": pod}, text="a")]) / "otel_logs_raw.tsv")
    assert ast.literal_eval(row["ResourceAttributes"]).get("k8s.deployment.name") == deployment


@pytest.mark.parametrize("text", ['a\tb "c" \\ é', "[" * 16_000, "12"], ids=["marks", "deep", "number"])
def test_any_other_line_stays_the_text_that_it_was(snapshot, text):
    assert [row["Body"] for row in rows(snapshot(logs=[logged(text)]) / "otel_logs_raw.tsv")] == [text]


def test_a_message_that_was_cut_inside_an_emoji_keeps_its_escape(snapshot):
    (row,) = rows(snapshot(logs=[logged(r'{"message": "cut \ud83d"}')]) / "otel_logs_raw.tsv")
    assert row["Body"] == r"cut \ud83d"


def test_nothing_after_the_page_is_in_it(snapshot):
    folder = snapshot(logs=[logged("before", 9), logged("after", 10)])
    assert [row["Body"] for row in rows(folder / "otel_logs_raw.tsv")] == ["before"]


def test_events_come_wrapped_and_objects_bare(snapshot):
    folder = snapshot(
        events=[WatchEvent(at_ns=1, type="ADDED", resource="events", object=POD)],
        objects=[WatchEvent(at_ns=1, type=type_, resource="pods", object=POD) for type_ in ("ADDED", "DELETED")],
    )
    assert [json.loads(row["Body"]) for row in rows(folder / "k8s_events_raw.tsv")] == [
        {"object": POD, "type": "ADDED"}
    ]
    assert [json.loads(row["Body"]) for row in rows(folder / "k8s_objects_raw.tsv")] == [POD]


def test_the_last_listing_holds_what_was_not_deleted(snapshot):
    other = {"kind": "Pod", "metadata": {"name": "cart-2", "namespace": "shop-1"}}
    changes = [("ADDED", POD), ("ADDED", other), ("DELETED", POD)]
    folder = snapshot(objects=[WatchEvent(at_ns=1, type=type_, resource="pods", object=obj) for type_, obj in changes])
    last = [row for row in rows(folder / "k8s_objects_raw.tsv") if row["TimestampTime"] == "1970-01-01 00:00:10"]
    assert [json.loads(row["Body"]) for row in last] == [other]


def test_ten_times_the_telemetry_takes_no_more_memory(tmp_path):
    def peak(count):
        journals = tmp_path / str(count)
        journals.mkdir()
        change = WatchEvent(at_ns=1, type="MODIFIED", resource="pods", object=POD | {"spec": "x" * 1000})
        for name, entry in {"logs": logged("x" * 1000), "objects": change, "events": change}.items():
            (journals / f"{name}.jsonl").write_text(f"{entry.model_dump_json()}\n" * count)
        for name in ("alerts", "spans"):
            (journals / f"{name}.jsonl").touch()
        tracemalloc.start()
        try:
            write_snapshot(journals / "snapshot", PLAN, journals, until=10, platform=[])
            assert missing_texts(journals / "snapshot", ["xxx", "absent"]) == {"absent"}
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(6000) < 1.2 * peak(600)


def test_the_page_lists_only_firing_alerts(snapshot):
    folder = snapshot(alerts=[Alerts(at_ns=10**9, alerts=[{"state": "pending"}, {"state": "firing"}])])
    page = json.loads((folder / "alerts/alerts_in_alerting_state_1970-01-01T000001.000000Z.json").read_text())
    assert page["data"]["alerts"] == [{"state": "firing"}]


def test_a_metric_has_a_row_for_each_sample(tmp_path):
    labels = {"__name__": "http_requests_total", "service": "cart", "status": "503"}
    for sample in [(1.5, "2"), (6.5, "4")]:
        add_metrics(tmp_path, "service", "cart", [Series(metric=labels, values=[sample])])
    columns = ("metric_name", "timestamp", "value", "status_code", "metric_type")
    assert [[row[name] for name in columns] for row in rows(tmp_path / "metrics/service_cart_raw.tsv")] == [
        ["http_requests_total", "1970-01-01 00:00:01.500", "2", "503", "counter"],
        ["http_requests_total", "1970-01-01 00:00:06.500", "4", "503", "counter"],
    ]
