import asyncio

from aiohttp.test_utils import make_mocked_request

from kubedrill.observers import journal


def test_a_line_longer_than_a_piece_does_not_hide_those_after_it(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "FOLDER", tmp_path)
    long = b"a" * 9_000_000 + b"\n"
    (tmp_path / "calls.jsonl").write_bytes(long + b"next\nhalf")

    def piece(offset):
        request = make_mocked_request("GET", f"/?offset={offset}", match_info={"name": "calls"})
        return asyncio.run(journal.ROUTE.handler(request)).body

    assert (piece(0) == long, piece(len(long))) == (True, b"next\n")
