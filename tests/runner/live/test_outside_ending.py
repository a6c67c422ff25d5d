"""What the host sends the operator gives the same result as the whole ending would, and holds no key."""

import pytest

from kubedrill.agents.support.secrets import TASK_FILES, Secrets
from kubedrill.grading.grade import grade
from kubedrill.grading.key import cause_names
from kubedrill.model.episode import EndingSpec
from kubedrill.record.ending import Ending
from kubedrill.record.result import Usage
from kubedrill.record.types import Handover
from kubedrill.runner.live.session import without_secrets
from kubedrill.sandbox.exits import judge_exit
from tests.samples import unpack

KEY = "sk-0123456789abcdef"
BLAMELESS = '{"contributing_factors": []}'
NOT_FOUND = "sh: 1: agent: not found\n"


def as_received(ending, in_workbench=None):
    sent = EndingSpec.model_validate(ending.as_spec().as_json())
    return Ending(ended_by="submission", answer=in_workbench).overridden_by(sent)


def result_of(ending, folder):
    record = unpack("fixed", folder)
    for path in (record.answer, record.log, record.transcript):
        path.unlink(missing_ok=True)
    ending.save(record, None)
    return judge_exit(grade(record.read()), record)


@pytest.mark.parametrize(
    ("ending", "error_source"),
    [
        (Ending(ended_by="turn limit", answer=BLAMELESS, usage=Usage(turns=3, input_tokens=0, cost_usd=0.25)), None),
        (Ending(ended_by="exit", exit_code=0, answer=""), None),
        (Ending(ended_by="exit", exit_code=0, answer=BLAMELESS + " " * 100_000), None),
        (Ending(ended_by="exit", exit_code=75, log="chatter\n" * 100_000 + "no quota\n"), "provider"),
        (Ending(ended_by="exit", exit_code=127, log=NOT_FOUND), "agent"),
        (Ending(ended_by="exit", exit_code=127, log=NOT_FOUND, transcript="{}"), None),
        (Ending(ended_by="exit", exit_code=127, log="chatter\n" * 100_000 + NOT_FOUND), None),
        (Ending(ended_by="exit", exit_code=127, log=NOT_FOUND, handover=Handover(at=1.5, files=["notes"])), None),
    ],
)
def test_the_part_that_is_sent_is_graded_as_the_whole_would_be(ending, error_source, tmp_path):
    result = result_of(as_received(ending), tmp_path / "sent")
    assert result == result_of(ending, tmp_path / "whole")
    assert result.error_source == error_source


def test_the_answer_in_the_workbench_counts_only_if_the_host_has_none():
    answers = [as_received(Ending(ended_by="exit", answer=answer), "there").answer for answer in (None, "", "here")]
    assert answers == ["there", "", "here"]


def test_a_key_is_hidden_before_it_is_sent_but_a_name_from_the_task_is_not(tmp_path):
    record = unpack("fixed", tmp_path)
    plan = record.read().plan
    (cause,) = cause_names(plan)
    task_text = "".join(path.read_text() for name in TASK_FILES if (path := record.root / name).exists())
    ending = Ending(ended_by="exit", answer=f"{cause} {KEY}", handover=Handover(at=1, files=[f"{KEY}.txt"]))
    sent = without_secrets(ending, Secrets.of([KEY, plan.namespaces.shop]), lambda: task_text).as_spec()
    assert (sent.answer, sent.handed_over_files) == (f"{cause} [hidden]", ["[hidden].txt"])


def test_a_record_is_changed_only_if_the_agent_sent_a_key_through_the_gateway(tmp_path):
    record, secrets = unpack("fixed", tmp_path), Secrets.of([KEY])
    record.log.write_text(KEY)
    assert (secrets.hide_in(record), record.log.read_text()) == (False, "[hidden]")
    calls = record.part("calls.jsonl")
    calls.write_text(calls.read_text().replace('"path":"', f'"path":"/{KEY}', 1))
    assert (secrets.hide_in(record), KEY in calls.read_text()) == (True, False)
