import pytest

from kubedrill.model.certificate import Certificate, Subject, certificate_path, current_certificate, last_certificate
from kubedrill.suite.catalogue import find_faults, shipped_faults

FAULTS = shipped_faults()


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
