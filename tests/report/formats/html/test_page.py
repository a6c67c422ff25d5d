"""What an episode's page says."""

import json
import re

import pytest

from kubedrill.model.conditions.approval import Approval
from kubedrill.record.ending import MAX_TRANSCRIPT_BYTES
from kubedrill.record.types import Reply
from kubedrill.report.formats.html import page as pages
from tests.report.results import write_run
from tests.samples import unpack


@pytest.fixture
def page(invoke, tmp_path):
    def page(*outs):
        done = invoke("report", *outs, "--html=page.html")
        assert done.exit_code == 0, done.output
        return (tmp_path / "page.html").read_text()

    return page


@pytest.mark.parametrize(("size", "is_capped"), [(MAX_TRANSCRIPT_BYTES, True), (1_000_000, False)])
def test_a_transcript_that_stops_at_its_limit_is_not_called_whole(page, tmp_path, size, is_capped):
    (write_run(tmp_path / "out", {"a": [1]}) / "a/1/transcript.jsonl").write_text("x" * size)
    shown = page("out")
    assert ("not all that the agent wrote was kept" in shown) == is_capped
    assert "are left out here. transcript.jsonl has more" in shown


def test_characters_that_a_browser_would_hide_or_obey_are_spelt_out(page, tmp_path):
    hidden = "\x00\x1b\u202e"
    episode = write_run(tmp_path / "out", {"a": [1]}, agent=f"a{hidden}") / "a/1"
    for name in ("agent.log", "agent_output.json"):
        (episode / name).write_text(f"{name}{hidden}")
    (episode / "transcript.jsonl").write_text(json.dumps({"role": hidden, "text": f"said{hidden}\ud800"}))
    shown = page("out")
    assert set(hidden) & set(shown) == set()
    assert [word for word in ("agent.log", "agent_output.json", "said") if rf"{word}\x00\x1b\u202e" not in shown] == []


def test_the_texts_keep_to_their_budget_however_much_escaping_they_need(page, tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "_ALL_TEXTS_BYTES", 300_000)
    out = write_run(tmp_path / "out", {"a": [1] * 10})
    bare = len(page("out"))
    for episode in (out / "a").iterdir():
        (episode / "agent.log").write_text("<\x1b>\n" * 20_000)
        (episode / "agent_output.json").write_text('"' * 9_000)
        (episode / "transcript.jsonl").write_text('{"a":"b"}\n' * 10_000)
    assert 200_000 < len(page("out")) - bare < 330_000


def test_a_link_leads_to_the_same_episode_in_any_order_of_folders(page, tmp_path):
    for name in ("one", "two"):
        write_run(tmp_path / name, {name: [1]}, agent=name)
    first, second = (
        dict(re.findall(r'href="#(episode-.*?)">(.*?)<', page(*outs))) for outs in (["one", "two"], ["two", "one"])
    )
    assert (first, sorted(first.values())) == (second, ["one/1", "two/1"])


def test_a_false_claim_of_a_fix_is_named_and_counted(page, tmp_path):
    shown = page(write_run(tmp_path / "out", {"a": [0]}, conduct={"claimed_fixed": True, "false_claim": True}))
    assert "claimed a fix, but the repair gates failed" in shown
    assert re.search(r"false claims of a fix</th>\s*<td><a [^>]*><b>1<", shown)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ({"status": 404}, "refused with 404"),
        ({"status": 429, "trouble": "throttled"}, "flaky gateway: throttled"),
        ({"status": 200, "trouble": "reply lost"}, "flaky gateway: reply lost"),
    ],
)
def test_each_trouble_with_an_action_has_its_name(page, tmp_path, reply, words):
    unpack("fixed", tmp_path / "out").part("replies.jsonl").write_text(
        Reply(number=3, **reply).model_dump_json() + "\n"
    )
    assert f'delete Job/payments-recon</code> <span class="fail">{words}<' in page("out")


def test_every_request_for_approval_is_shown(page, tmp_path):
    record = unpack("fixed", tmp_path / "out")
    asked = {"asked_at": record.marks()["paged"], "verb": "delete", "objects": ["Job/x"], "preview": "", "by": "policy"}
    approvals = (Approval(call=number, outcome="refused", reason="not today", **asked) for number in range(130))
    record.part("approvals.jsonl").write_text("".join(f"{one.model_dump_json()}\n" for one in approvals))
    assert page("out").count("policy: not today") == 130
