"""What `report --public` keeps back, and which files `report` replaces."""

import errno
from pathlib import Path

import pytest

from tests.report.results import write_run
from tests.samples import unpack


@pytest.fixture
def everything(invoke, tmp_path):
    """Returns the tables, the JSON, the page and the CSV as one text."""

    def everything(*flags):
        files = [tmp_path / f"{len(flags)}.{suffix}" for suffix in ("html", "csv")]
        command = ("report", ".", f"--html={files[0].name}", f"--csv={files[1].name}", *flags)
        return "".join([invoke(*command).stdout, invoke(*command, "--json").stdout, *map(Path.read_text, files)])

    return everything


def test_a_public_report_gives_no_task_away(everything, tmp_path):
    for night in ("secret-one", "secret-two"):
        unpack("idle", tmp_path / night)
        private = {"digest": "secret-digest", "error": "secret-error", "uncertified": ["secret-fault"]}
        write_run(tmp_path / night, {"secret-task": [0, None]}, **private)
    words = ["secret", "connection-hog", "pgbouncer", "visits failed"]
    full, public = everything(), everything("--public")
    assert ([word for word in words if word in full], [word for word in words if word in public]) == (words, [])


@pytest.mark.parametrize(
    ("agent", "shown"),
    [
        ("host:python3 /home/private/run.py --api-key private", "host agent"),
        ("host:run private", "host agent"),
        ("image:private.example/team/agent:1 MODEL=private", "image agent"),
        ("service:https://private.example:8443/hook", "service agent"),
        ("script:private.sh", "script agent"),
        ("stirrup:/home/private/models/qwen3:8b", "stirrup:qwen3:8b"),
        ("loop --token=private", "agent"),
    ],
)
def test_a_public_report_shows_no_command_line_or_address(everything, report, tmp_path, agent, shown):
    write_run(tmp_path / "out", {"a": [1, None]}, agent=agent, agent_digest="private-digest")
    assert ("private" in everything(), "private" in everything("--public")) == (True, False)
    assert report("out", "--public")["agents"][0]["label"] == shown


def test_agents_can_be_named_for_a_report(invoke, report, tmp_path):
    for name in ("one", "two", "three"):
        write_run(tmp_path / name, {"a": [1]}, agent=f"host:./{name}")
    found = report("one", "two", "three", "--public", "--name=one=Our agent")
    assert [agent["label"] for agent in found["agents"]] == ["Our agent", "host agent (#2)", "host agent (#3)"]
    assert "holds none of the runs" in invoke("report", "one", "--name=two=Theirs").stderr
    assert "holds none of the runs" in invoke("report", "one", "--name=~no-such-user/one=Theirs").stderr
    assert "takes OUT=NAME" in invoke("report", "one", "--name=Ours").stderr


def test_the_full_page_never_replaces_a_public_one(invoke, tmp_path):
    out = write_run(tmp_path / "out", {"secret-task": [1]})
    invoke("report", "out", "--public")
    public = (out / "report-public.html").read_text()
    assert [invoke("report", "out", *flags).exit_code for flags in ([], ["--html=out/report-public.html"])] == [0, 2]
    assert (out / "report-public.html").read_text() == public
    assert "secret-task" in (out / "report.html").read_text()

    invoke("report", "out", "--public", "--html=out/report.html")
    assert [invoke("report", "out", *flags).exit_code for flags in ([], ["--json"])] == [2, 0]
    assert (out / "report.html").read_text() == public


def test_a_full_disk_leaves_the_earlier_page(invoke, tmp_path, monkeypatch):
    out = write_run(tmp_path / "out", {"a": [1]})
    (out / "report.html").write_text("earlier")

    def fill_up(path, text, *_, **__):
        path.write_bytes(text[:100].encode())
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_text", fill_up)
    done = invoke("report", "out")
    assert (done.exit_code, "No space left" in done.stderr, (out / "report.html").read_text()) == (2, True, "earlier")
    assert sorted(path.name for path in out.iterdir()) == ["a", "report.html"]


def test_json_is_printed_where_the_page_cannot_be_written(invoke, report, tmp_path):
    # A folder in its place stops root too, as a mode would not.
    (write_run(tmp_path / "out", {"a": [1]}) / "report.html").mkdir()
    assert report("out")["agents"][0]["counts"]["graded"] == 1
    done = invoke("report", "out")
    assert (done.exit_code, "give --html another file" in done.stderr) == (2, True)
