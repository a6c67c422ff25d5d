from benchmarks import cpu
from kubedrill.catalogue.lookup import find_task


def test_the_fault_that_measures_the_business_loads(tmp_path):
    (file := tmp_path / "business.yaml").write_text(cpu.with_business())
    [fault] = find_task(str(file)).faults
    assert (fault.name, fault.spec.consequences.hint) == ("memory-quota", "The quota was lowered.")
