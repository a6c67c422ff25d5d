from pathlib import Path

import pytest

from kubedrill.episode.context import EpisodeContext
from kubedrill.episode.evidence import state
from kubedrill.record.folder import RecordFolder

FULL = "FATAL: sorry, too many clients already"


def query(monkeypatch, replies):
    """Runs a query against a database that gives these replies in turn. Any reply but "t" is an error."""

    def query_once(context, sql):
        if (reply := replies.pop(0)) != "t":
            raise state.SqlError(reply)
        return reply

    monkeypatch.setattr(state, "_query_once", query_once)
    folder = RecordFolder(Path("unused"))
    context = EpisodeContext(
        None, None, folder, folder, spec=None, say=None, sleep=lambda seconds: None, admission=None
    )
    return state.query(context, "SELECT true")


def test_a_query_waits_for_a_free_connection(monkeypatch):
    assert query(monkeypatch, [FULL, FULL, "t"]) == "t"


def test_a_query_that_fails_for_another_reason_is_not_repeated(monkeypatch):
    with pytest.raises(state.SqlError, match=r"^syntax error$"):
        query(monkeypatch, ["syntax error", "t"])


def test_a_database_that_stays_full_is_an_sql_error_with_its_reason(monkeypatch):
    monkeypatch.setattr(state, "_FREE_CONNECTION_S", 0)
    with pytest.raises(state.SqlError, match=FULL):
        query(monkeypatch, [FULL, "t"])
