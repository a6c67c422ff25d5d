"""Whole runs of a program on offline tasks, which need neither a cluster nor an engine."""

import json
import shutil
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kubedrill.errors import InputError
from kubedrill.fingerprints import grading_version, shop_version
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Provenance, Result
from kubedrill.record.run import Run
from kubedrill.runner.regrade import grade_again
from kubedrill.runner.resuming import continued
from kubedrill.runner.runs import Schedule, Shard
from kubedrill.waiting import wait_until

AGENT = """\
echo $$ >> "$PLAYED"
[ "$(wc -l < "$PLAYED")" != "${HANG_AT:-0}" ] || exec sleep 600
echo '{"contributing_factors": []}' > agent_output.json
"""
RUN = ("run", "suite", "--agent=host:exec sh agent.sh", "--out=out", "--json")


@pytest.fixture(autouse=True)
def played(captured, tmp_path, monkeypatch):
    """The process of each episode that has been started, on a suite of two."""
    for path in captured.glob("snapshot/**/*.tsv"):
        path.unlink()
    for name in ("one", "two"):
        about = shutil.copytree(captured, tmp_path / "suite" / name) / "task.json"
        about.write_text(json.dumps(json.loads(about.read_text()) | {"name": name}))
    (tmp_path / "agent.sh").write_text(AGENT)
    (tmp_path / "played").touch()
    monkeypatch.setenv("PLAYED", str(tmp_path / "played"))
    return lambda: list(map(int, (tmp_path / "played").read_text().split()))


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, signal.SIGHUP])
def test_a_run_that_is_killed_goes_on_where_it_stopped(invoke, played, tmp_path, monkeypatch, how):
    monkeypatch.setenv("HANG_AT", "4")
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    # The tests themselves may run under nohup.
    heed_hangup = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)
    with subprocess.Popen([Path(sys.executable).with_name("kubedrill"), *RUN], preexec_fn=heed_hangup) as first:
        try:
            wait_until("the fourth episode hangs", lambda: len(played()) == 4, timeout_s=120, interval_s=0.1)
            assert "another command is running into out" in invoke(*RUN).stderr
        finally:
            first.send_signal(how)
    wait_until("its agent has ended too", lambda: is_gone(played()[-1]), timeout_s=30, interval_s=0.1)
    kept = {path: path.stat().st_mtime_ns for path in tmp_path.glob("out/*/*/result.json")}
    assert any(temporary.iterdir()) == (how == signal.SIGKILL)
    (tmp_path / "out/one/.half/whole").mkdir(parents=True)
    assert len(json.loads(invoke(*RUN).stdout)) == 6
    assert [*temporary.iterdir(), *tmp_path.glob("out/*/.*")] == []
    assert (len(kept), len(played())) == (3, 7)
    assert {path: path.stat().st_mtime_ns for path in kept} == kept
    assert not (tmp_path / "out/errors.jsonl").exists()


@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        (lambda here: (here / "agent.sh").write_text("true"), (), "another agent"),
        (lambda here: None, ("--agent=host:true",), "another agent"),
        (lambda here: None, ("--agent-setting=MODEL=other",), "another agent"),
        (lambda here: None, ("--agent=host:true", "--dry-run"), "another agent"),
        (lambda here: shutil.rmtree(here / "out/one/1/record"), ("--shard=1/6",), "remove that folder"),
        (lambda here: shutil.rmtree(here / "suite/two"), (), "two is in only one of them"),
        (lambda here: (here / "suite/two/task.md").write_text("new"), (), "two is another version"),
        (lambda here: None, ("--time-limit=5",), "another time limit"),
        (lambda here: (here / "out/run.json").unlink(), ("--time-limit=5",), "another time limit"),
        (lambda here: (here / "out/run.json").unlink(), ("--handover=5",), "other conditions"),
        (lambda here: (here / "out/run.json").unlink(), ("--agent=host:true",), "another agent"),
    ],
)
def test_a_changed_run_is_refused_even_in_a_shard_that_has_not_played(invoke, played, tmp_path, change, flags, message):
    invoke(*RUN, "--shard=1/6")
    change(tmp_path)
    done = invoke(*RUN, "--shard=2/6", *flags)
    assert (done.exit_code, message in done.stderr, len(played())) == (2, True, 1)


def test_results_of_another_grading_are_refused_until_they_are_graded_again(invoke, played, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("kubedrill.runner.job.grading_version", lambda: "earlier")
        invoke(*RUN, "--repeats=1")
    refused = invoke(*RUN)
    assert (refused.exit_code, "kubedrill grade out --out NEW" in refused.stderr) == (2, True)
    grade_again(Path("out"), Path("new"))
    assert (invoke(*RUN, "--out=new").exit_code, len(played())) == (0, 6)


def test_live_results_of_another_shop_are_refused(tmp_path):
    run = Run(agent="idle", agent_digest="a", mode="live", time_limit_s=9, repeats=1, tasks={"one": "t"})

    def save(shop):
        versions = {"shop": shop, "grading": grading_version()}
        made = Provenance(agent_digest="a", sandboxed=True, versions=versions, images={}, options={"time_limit_s": 9})
        RecordFolder(tmp_path / "one/1").save_result(Result(scenario="one", status="graded", provenance=made))

    save(shop_version())
    assert continued(tmp_path, run) == run
    save("earlier")
    with pytest.raises(InputError, match="another shop version"):
        continued(tmp_path, run)


def test_more_repeats_play_only_the_new_ones(invoke, played):
    invoke(*RUN, "--repeats=1")
    assert (len(json.loads(invoke(*RUN, "--repeats=2", "--parallel=2").stdout)), len(played())) == (4, 4)


def test_shards_are_merged_by_report_which_counts_what_is_missing(invoke):
    for number in (1, 2):
        invoke(*RUN, f"--shard={number}/2", f"--out=shard-{number}")
    for outs, counts in ((["shard-1"], (3, 3)), (["shard-1", "shard-2"], (6, 0))):
        (agent,) = json.loads(invoke("report", *outs, "--json").stdout)["agents"]
        assert (agent["counts"]["graded"], agent["counts"]["missing"]) == counts


def test_shards_of_two_versions_of_a_suite_are_not_merged_and_an_empty_one_does_no_harm(invoke, tmp_path):
    for number in (1, 2, 7):
        invoke(*RUN, f"--shard={number}/7", f"--out=shard-{number}")
        (tmp_path / "suite/two/task.md").write_text("new")
    agents = json.loads(invoke("report", "shard-1", "shard-2", "shard-7", "--json").stdout)["agents"]
    assert [agent["counts"]["graded"] for agent in agents] == [1, 1]


@settings(derandomize=True, max_examples=30)
@given(st.permutations("abcdefg"), st.integers(1, 4), st.integers(1, 9))
def test_shards_split_a_run_evenly_in_any_order_of_arguments(names, repeats, count):
    def labels(order, shard):
        tasks = [type("Task", (), {"name": name}) for name in order]
        return sorted(label for _, label in Schedule("live", tasks, repeats, shard).episodes)

    shards = [labels(names if n % 2 else sorted(names), Shard(n + 1, count)) for n in range(count)]
    assert sorted(label for shard in shards for label in shard) == labels(names, Shard())
    assert max(map(len, shards)) - min(map(len, shards)) <= 1


@pytest.mark.parametrize(
    ("cores", "slots", "flags", "times_s"),
    [
        (2, 4, ["--parallel=1"], (3000, 30000)),
        (2, 4, [], (1275, 8000)),
        (8, 4, [], (800, 8000)),
        (2, 10, [], (510, 4000)),
    ],
)
def test_a_live_estimate_is_bound_by_the_slots_and_by_the_cores(invoke, monkeypatch, cores, slots, flags, times_s):
    monkeypatch.setattr("os.cpu_count", lambda: cores)
    monkeypatch.setattr("kubedrill.cluster.capacity.expected_slots", lambda: slots)
    live = json.loads(invoke("run", "smoke", "--agent=idle", "--out=out", "--dry-run", "--json", *flags).stdout)
    assert (live["time_s"], live["most_time_s"]) == times_s


def test_a_dry_run_plays_and_writes_nothing(invoke, played, tmp_path):
    live = json.loads(invoke("run", "smoke", "--agent=idle", "--out=out", "--dry-run", "--json").stdout)
    assert (live["left"], live["disk_bytes"]) == (15, 180_000_000)
    assert not (tmp_path / "out").exists()
    invoke(*RUN, "--repeats=1")
    rest = json.loads(invoke(*RUN, "--dry-run").stdout)
    assert (rest["episodes"], rest["left"], rest["measured_on"], len(played())) == (6, 4, 2, 2)


def test_errors_are_retried_and_kept_apart_and_a_hopeless_run_stops(invoke, serve, tmp_path, monkeypatch):
    monkeypatch.setattr("kubedrill.runner.retries._RETRY_AFTER_S", 0)
    failures = iter([(500, {})] * 7)
    service = serve(lambda _: next(failures, (200, {})))
    run = (
        "run",
        "suite",
        f"--agent=service:{service.url}",
        "--out=out",
        "--repeats=2",
        "--retries=1",
        "--time-limit=1",
    )
    first = invoke(*run, "--json")
    assert (first.exit_code, [result["status"] for result in json.loads(first.stdout)]) == (1, ["error"] * 3)
    assert "1 episodes were not played" in first.stderr
    assert invoke(*run, "--parallel=4").exit_code == 0
    (agent,) = json.loads(invoke("report", "out", "--json").stdout)["agents"]
    counts = agent["counts"]
    assert (counts["graded"], counts["errors"], counts["failed_tries"]) == (4, {}, {"provider": 7})


def test_a_run_stops_at_its_spending_limit_and_goes_on_with_a_higher_one(invoke, played, tmp_path):
    (tmp_path / "agent.sh").write_text(AGENT + """echo '{"cost_usd": 0.4}' > usage.json""")
    run = (*RUN, "--agent-setting=PLAYED")
    stopped = invoke(*run, "--max-cost=$1")
    assert (stopped.exit_code, len(played())) == (1, 3)
    assert "3 episodes were not played, since $1.20 is spent, of a --max-cost of $1.00" in stopped.stderr
    assert (invoke(*run, "--max-cost=1").exit_code, len(played())) == (1, 3)
    done = invoke(*run, "--max-cost=2.4")
    assert (done.exit_code, [one["usage"]["cost_usd"] for one in json.loads(done.stdout)]) == (0, [0.4] * 6)


def test_episodes_that_end_in_an_error_count_towards_the_limit(invoke, played, tmp_path):
    (tmp_path / "agent.sh").write_text("""echo $$ >> "$PLAYED"; echo '{"cost_usd": 3}' > usage.json; exit 75""")
    for _ in range(2):
        stopped = invoke(*RUN, "--agent-setting=PLAYED", "--max-cost=5", "--retries=0")
        assert (len(played()), "$6.00 is spent" in stopped.stderr) == (2, True)


def test_a_limit_is_not_taken_as_kept_by_an_agent_that_gives_no_cost(invoke, played):
    stopped = invoke(*RUN, "--agent-setting=PLAYED", "--max-cost=5")
    assert (stopped.exit_code, len(played()), "gave no cost_usd" in stopped.stderr) == (1, 1, True)
