"""A program with its own loop holds its model's key, which the text of an exception can carry into the record."""

import threading

import pytest

from kubedrill.record.ending import Ending
from kubedrill.record.folder import RecordFolder
from kubedrill.runner.offline import OfflineJob, OfflineSession
from kubedrill.sessions.callers import Caller, save_error
from kubedrill.sessions.own_loop import find_one

KEY = "made-up-7c1f09b2e4d6"
FAILURE = "HTTPError: 503 for url: /v1/models?key={}"


@pytest.fixture
def job(captured, tmp_path, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", KEY)
    task = find_one(str(captured))
    return OfflineJob(task.name, task, Caller("mine"), tmp_path / "out" / task.name / "1")


def test_a_key_is_hidden_in_the_traceback_of_a_crash(job):
    session = OfflineSession(lambda: pytest.fail("no sandbox is needed"), job, threading.Event())
    session.end(Ending(ended_by="exit", exit_code=1, log=FAILURE.format(KEY)))
    assert RecordFolder(job.folder).log.read_text() == FAILURE.format("[hidden]")


def test_a_key_is_hidden_in_a_providers_error(job):
    save_error(job, "offline", "provider", FAILURE.format(KEY))
    assert RecordFolder(job.folder).read_result().error == FAILURE.format("[hidden]")


def test_a_stand_in_for_a_key_does_not_change_the_agents_name(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ollama")
    assert Caller("my-ollama-loop").profile().spec.name == "my-ollama-loop"
