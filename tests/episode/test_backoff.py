import pytest

from kubedrill.episode.backoff import is_stalled


@pytest.mark.parametrize(
    ("spec", "status", "stalled"),
    [
        ({}, {}, True),
        ({}, {"conditions": [{"type": "Suspended", "status": "False"}]}, True),
        ({}, {"active": 1}, False),
        ({}, {"failed": 0}, False),
        ({"suspend": True}, {}, False),
        ({"parallelism": 0}, {}, False),
        ({}, {"conditions": [{"type": "Failed", "status": "True"}]}, False),
    ],
    ids=["backing-off", "resumed", "running", "new", "suspended", "no-workers", "given-up"],
)
def test_a_job_is_woken_only_if_it_would_come_back_by_itself(spec, status, stalled):
    job = {"kind": "Job", "metadata": {}, "spec": {"parallelism": 1} | spec, "status": {"failed": 2} | status}
    assert is_stalled(job) is stalled
