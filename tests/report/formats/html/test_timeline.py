import json

from kubedrill.record.folder import RecordFolder
from kubedrill.report.formats.html.timeline import timeline_of


def test_the_latency_line_is_the_visit_at_the_95th_percentile_and_is_not_interpolated(tmp_path):
    record = RecordFolder(tmp_path)
    record.part("visits.jsonl").parent.mkdir()
    record.mark("paged", 100)
    visits = [{"at": 100, "duration_s": duration_s} for duration_s in [30, 0.4, *[0.1] * 18]]
    record.part("visits.jsonl").write_text("".join(f"{json.dumps(visit)}\n" for visit in visits))
    timeline = timeline_of(record)
    assert (timeline.top_latency_s, [height for _, height in timeline.latency]) == (0.5, [80])
