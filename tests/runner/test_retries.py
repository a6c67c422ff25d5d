import threading

import pytest

from kubedrill.errors import InfrastructureError, ProviderError
from kubedrill.record.folder import RecordFolder
from kubedrill.record.run import read_failed_episodes
from kubedrill.runner.offline import OfflineJob
from kubedrill.runner.retries import Retries
from kubedrill.runner.spending import Spending
from kubedrill.sessions.callers import Caller
from kubedrill.sessions.own_loop import find_one


@pytest.mark.parametrize(
    ("kind", "source", "mishap"), [(ProviderError, "provider", False), (InfrastructureError, "testbed", True)]
)
def test_an_error_that_quotes_half_an_emoji_is_saved(captured, tmp_path, kind, source, mishap):
    def fail(job, stop):
        raise kind("the reply was \ud83d")

    task, out = find_one(str(captured)), tmp_path / "out"
    job = OfflineJob(task.name, task, Caller("mine"), out / task.name / "1")
    Retries("offline", out, 0, Spending(None, out, []), print, lambda *_: None).play(fail, job, threading.Event())
    result = RecordFolder(job.folder).read_result()
    assert (result.error, result.error_source, result.mishap) == ("the reply was ?", source, mishap)
    assert [failed.error for failed in read_failed_episodes(out)] == ["the reply was ?"]
