import hashlib
import json
import shutil
from pathlib import Path
from typing import get_args

import pytest
from click.testing import CliRunner

from kubedrill.assets import ROOT
from kubedrill.catalogue.listing import shipped_faults, shipped_specs
from kubedrill.catalogue.lookup import find_tasks, read_scenarios
from kubedrill.cli import main, options
from kubedrill.model.faults.spec import Family
from kubedrill.record.suite_manifest import suite_hash
from kubedrill.suites.generation import Suite, write_suite

SEED = "a-seed-that-must-stay-secret"


@pytest.fixture
def generate(tmp_path, monkeypatch):
    monkeypatch.setenv("KUBEDRILL_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    yield lambda line, seed=SEED: CliRunner().invoke(main, ["generate", "--seed", seed, *line.split()])
    assert not (tmp_path / "home").exists()


def tasks_in(folder):
    files = (path for path in Path(folder).rglob("*.yaml"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def families_in(folder):
    return {shipped_specs()[use.name].family for one in read_scenarios([folder]) for use in one.spec.faults}


def test_a_seed_gives_these_bytes_on_every_machine(generate):
    """If this fails, either mend the generator or raise GENERATOR_VERSION."""
    faults = "--faults blocked-ingress --faults missing-image --faults connection-leak"
    printed = json.loads(generate(f"--count 30 --out a --json {faults}").stdout)
    assert (printed["generator"], printed["hash"]) == (
        2,
        "b320ed1f546f70e100b294e22c0174482f892dee70d423c08304405f8eab0027",
    )


def test_a_larger_count_keeps_the_earlier_tasks(generate):
    generate("--count 7 --out a")
    earlier = tasks_in("a")
    assert generate("--count 20 --out a", f" {SEED}\r\n").exit_code == 0
    assert (len(earlier), len(tasks_in("a"))) == (7, 20)
    assert earlier.items() < tasks_in("a").items()


def test_nothing_gives_the_seed_away_and_the_manifest_no_task(generate):
    generate("--count 12 --out a")
    manifest = Path("a/manifest.json").read_text()
    assert SEED not in manifest + repr(tasks_in("a"))
    assert not [word for word in (*shipped_specs(), *options.FAMILIES, "false-alarm") if word in manifest]
    lines = "".join(f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in sorted(tasks_in("a").items()))
    assert json.loads(manifest)["hash"] == hashlib.sha256(lines.encode()).hexdigest()


def test_a_split_by_family_shares_no_mechanism(generate):
    generate("--count 30 --out a --family network --family Pool")
    generate("--count 60 --out b --exclude-family network --exclude-family pool")
    assert (families_in("a"), families_in("b") & {"network", "pool"}) == ({"network", "pool"}, set())


def test_an_excluded_suite_shares_no_task_even_with_the_same_seed(generate):
    generate("--count 20 --out a")
    generate("--count 20 --out b --exclude a")
    assert len({one.spec.seed for one in read_scenarios(["a", "b"])}) == 40


def test_private_faults_go_along_with_the_suite(generate):
    CliRunner().invoke(main, ["new", "fault", "mine", "--out", "private"])
    generate("--count 3 --out a --difficulty medium --faults private")
    shutil.rmtree("private")
    assert {fault.name for task in find_tasks(["a"]) for fault in task.faults} == {"mine"}


def test_a_suite_of_the_users_own_goes_before_ours_of_that_name(generate):
    generate("--count 2 --out smoke")
    assert len(find_tasks(["smoke"])) == 2


def test_unsound_tasks_are_left_out_and_listed(tmp_path):
    suite = Suite.generate(SEED, 3, [shipped_faults()["no-replicas"][0]], [1], [])
    names = [task.name for task in suite.tasks]
    write_suite(suite, suite.files(), tmp_path, None)
    manifest = write_suite(suite, suite.files(), tmp_path, names[:1])
    assert (manifest.verified, manifest.tasks, manifest.dropped) == (True, names[1:], names[:1])
    assert (sorted(tasks_in(tmp_path)), manifest.hash) == (
        sorted(f"{n}.yaml" for n in names[1:]),
        suite_hash(tasks_in(tmp_path)),
    )


@pytest.mark.parametrize(
    ("line", "seed", "message"),
    [
        ("--count 2 --out a", "another", "is no part of this suite"),
        ("--count 1 --out a", SEED, "is no part of this suite"),
        ("--count 2 --out b", " ", "the seed is empty"),
        ("--count 2 --out b --level 11", SEED, "levels from 1 to 10"),
        ("--count 2 --out b --level 2 --difficulty hard", SEED, "either that or --level"),
        ("--count 2 --out b --level 9 --family quota", SEED, "choose more Faults with consequences"),
        ("--count 0 --out b", SEED, "--count"),
        ("--count 2 --out b --family netwrok", SEED, "is not one of"),
        ("--count 2 --out b --family pool --exclude-family pool", SEED, "leave no Fault"),
        ("--count 2 --out b --exclude none", SEED, "there is no Fault, Scenario, suite"),
        ("--count 2 --out b --exclude full-cache", SEED, "holds no Scenario"),
        ("--count 2 --out b --faults a", SEED, "is not a Fault"),
        ("--count 2 --out b --verify --records b/records", SEED, "inside the suite"),
        ("--count 2 --out b --records c", SEED, "only --verify makes records"),
        ("--count 2 --out a/manifest.json/b", SEED, "cannot write to"),
    ],
)
def test_bad_input_loses_nothing(generate, line, seed, message):
    generate("--count 2 --out a")
    before, done = tasks_in("a"), generate(line, seed)
    assert (done.exit_code, tasks_in("a"), Path("b").exists()) == (2, before, False)
    assert message in done.stderr


def test_the_flags_know_every_family():
    assert get_args(Family) == options.FAMILIES


@pytest.mark.parametrize(("name", "count"), [("public", 60), ("smoke", 5), ("ladder", 30)])
def test_a_shipped_suite_is_what_its_manifest_says(name, count):
    folder = ROOT / "scenarios" / name
    manifest = json.loads((folder / "manifest.json").read_text())
    assert (len(read_scenarios([name])), manifest["hash"]) == (count, suite_hash(tasks_in(folder)))


def test_the_public_suite_spans_the_difficulties_and_the_families_that_need_no_account():
    incidents = [spec for spec in shipped_specs().values() if not (spec.ticket or spec.cloud)]
    assert families_in("public") == {spec.family for spec in incidents}
    assert {one.spec.difficulty for one in read_scenarios(["public"])} == {"easy", "medium", "hard"}


def test_a_suite_that_has_lost_a_task_is_not_played(generate, invoke):
    generate("--count 2 --out suite")
    next(Path("suite").glob("task-*.yaml")).unlink()
    done = invoke("run", "suite", "--agent=idle", "--out=out", "--dry-run")
    assert (done.exit_code, "suite lacks 1 of the tasks in its manifest.json" in done.stderr) == (2, True)


@pytest.mark.parametrize("argument", ["all/suite", "all"])
@pytest.mark.parametrize(("name", "message"), [(None, "one was edited"), ("more.yaml", "more.yaml was added")])
def test_a_suite_that_no_longer_matches_its_hash_is_not_played(generate, invoke, argument, name, message):
    generate("--count 2 --out all/suite")
    task = next(Path("all/suite").glob("task-*.yaml"))
    task.with_name(name or task.name).write_text(task.read_text().replace("seed: ", "seed: 1"))
    done = invoke("run", argument, "--agent=idle", "--out=out", "--dry-run")
    assert (done.exit_code, "no longer match the hash" in done.stderr, message in done.stderr) == (2, True, True)


def test_a_suite_survives_windows_line_ends_and_the_hidden_files_of_macos(generate):
    generate("--count 2 --out suite")
    task = next(Path("suite").glob("task-*.yaml"))
    task.write_bytes(task.read_bytes().replace(b"\n", b"\r\n"))
    task.with_name(f"._{task.name}").write_bytes(b"\0\5\x16\7")
    assert len(read_scenarios(["suite"])) == 2
