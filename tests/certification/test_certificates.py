import json
import shutil

import pytest

from kubedrill import assets
from kubedrill.catalogue.certificates import (
    Certificate,
    Subject,
    certificate_path,
    current_certificate,
    last_certificate,
)
from kubedrill.catalogue.listing import shipped_faults
from kubedrill.catalogue.lookup import find_faults, find_task
from kubedrill.certification.certify import Options, options_for
from kubedrill.fingerprints import SOURCES, fingerprint

FAULTS = shipped_faults()
SHIPPED = ("apps", "faults", "images", "kind-config.yaml", "manifests", "operator", "requirements.lock", "scenarios")


@pytest.mark.parametrize("name", FAULTS)
def test_each_fault_has_been_certified(name):
    assert last_certificate(*FAULTS[name]), f"run `kubedrill certify {name}`"


def test_each_family_has_a_fault_that_is_certified_thoroughly():
    certificates = [(fault.spec.family, last_certificate(fault, file)) for fault, file in FAULTS.values()]
    assert {family for family, one in certificates if one and one.thorough} == {family for family, _ in certificates}


@pytest.fixture
def copy(tmp_path):
    """The file of a Fault that has a certificate."""
    fault, original = FAULTS["memory-quota"]
    file = tmp_path / original.name
    file.write_text(original.read_text())
    made = Certificate(subject=Subject.of(fault), thorough=False, checks={})
    certificate_path(fault, file).write_text(made.model_dump_json())
    return file


def is_current(file):
    return current_certificate(*find_faults([str(file)])[0]) is not None


def test_a_comment_leaves_a_certificate_current(copy):
    copy.write_text(f"# A remark.\n{copy.read_text()}")
    assert is_current(copy)


def test_a_changed_fault_makes_it_stale(copy):
    copy.write_text(copy.read_text().replace('"320"', '"330"'))
    assert not is_current(copy)


def test_another_first_fix_makes_it_stale(copy):
    copy.write_text(copy.read_text().replace("\n  fixes:", "\n  referenceFix: replace-quota\n  fixes:"))
    assert not is_current(copy)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A copy of the files that fingerprints are taken of, which a test may edit."""
    root = tmp_path / "checkout"
    for name in ("src", *SHIPPED):
        (shutil.copytree if (assets.ROOT / name).is_dir() else shutil.copy)(assets.ROOT / name, root / name)
    monkeypatch.setattr(assets, "ROOT", root)
    monkeypatch.setattr(assets, "PACKAGE", root / "src/kubedrill")
    yield root
    fingerprint.cache_clear()


def test_a_change_to_anything_that_it_depends_on_makes_it_stale(copy, checkout):
    def survives(name):
        path = checkout / name
        before = path.read_bytes() if path.exists() else None
        path.write_bytes((before or b"") + b"# A change.\n")
        fingerprint.cache_clear()
        current = is_current(copy)
        path.unlink() if before is None else path.write_bytes(before)
        return current

    telling = [
        "apps/shop/source/shop/services/worker.py",
        "apps/shop/source/shop/services/new.py",
        "apps/shop/manifests/40-services.yaml",
        "apps/shop/noise.yaml",
        "manifests/observers/rules.yml",
        "src/kubedrill/grading/repair.py",
        "src/kubedrill/episode/phases/verifying.py",
        "src/kubedrill/certification/verdicts.py",
        "src/kubedrill/agents/baselines/builtin.py",
        "src/kubedrill/runner/live/reuse.py",
        "src/kubedrill/images/definitions.py",
        "src/kubedrill/versions.py",
        "images/base/packages.txt",
    ]
    harmless = ["src/kubedrill/report/formats/html/page.py", "src/kubedrill/cli/commands/run.py", "apps/.DS_Store"]
    assert [name for name in telling + harmless if survives(name)] == harmless


def test_every_package_and_manifest_is_fingerprinted_or_known_to_have_no_bearing():
    """Whoever adds one must decide which it is."""
    covered = {source for sources in SOURCES.values() for source in sources}
    there = {f"kubedrill/{path.parent.name}" for path in assets.PACKAGE.glob("*/__init__.py")}
    there |= {f"manifests/{path.name}" for path in (assets.ROOT / "manifests").iterdir()}
    packages = "agents catalogue cli cluster engine export harbor images mcp_server report runner sessions suites"
    on_the_host = {f"kubedrill/{name}" for name in packages.split()}
    assert there - covered == on_the_host | {"manifests/crds.yaml", "manifests/fault.schema.json"}


def make_stale(copy, *, thorough):
    path = copy.with_suffix(".certificate")
    certificate = json.loads(path.read_text())
    certificate["subject"]["shop_version"] = 2
    path.write_text(json.dumps(certificate | {"thorough": thorough}))


@pytest.mark.parametrize("thorough", [False, True])
def test_a_stale_certificate_is_renewed_as_thoroughly_as_it_was_made(copy, thorough):
    make_stale(copy, thorough=thorough)
    assert options_for(*find_faults([str(copy)])[0], Options(copy.parent, stale=True)).thorough is thorough


def test_renewing_leaves_a_current_certificate_alone_and_starts_no_cluster(copy, invoke, monkeypatch):
    monkeypatch.setenv("KUBEDRILL_HOME", str(copy.parent / "home"))
    assert invoke("certify", "--stale", copy).stdout == "Every certificate is current.\n"
    assert not (copy.parent / "home").exists()


def test_a_task_names_its_stale_faults_and_can_still_be_played(copy):
    assert find_task(str(copy)).uncertified == []
    make_stale(copy, thorough=False)
    copy.write_text(copy.read_text().replace('"320"', '"330"'))
    assert find_task(str(copy)).uncertified == ["memory-quota"]


def test_list_says_which_are_certified(invoke):
    listed = {row["name"]: row["certified"] for row in json.loads(invoke("list", "--json").stdout)}
    stored = {name: last_certificate(*found).subject for name, found in FAULTS.items()}
    assert listed == {name: stored[name] == Subject.of(fault) for name, (fault, _) in FAULTS.items()}
