import json

import pytest

from kubedrill.agents.support.transcript import Transcript
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Result, Usage
from kubedrill.trajectory import MAX_ENTRIES, write_trajectory

RESULT = Result(scenario="a", agent="mine", status="graded", usage=Usage(input_tokens=9, cost_usd=0.5))


@pytest.fixture
def episode(tmp_path):
    folder = RecordFolder(tmp_path)
    (tmp_path / "task.md").write_text("You are on call.")
    folder.mark("paged", 60)
    return folder


def written(episode, transcript=None):
    if transcript is not None:
        episode.transcript.write_text(transcript)
    write_trajectory(episode, RESULT)
    return json.loads((episode.root / "trajectory.json").read_text())


def jsonl(*lines):
    return "".join(f"{json.dumps(line)}\n" for line in lines)


def test_a_turn_is_one_step_with_its_calls_and_their_results(episode):
    transcript = Transcript()
    transcript.add("user", "The page")
    transcript.add("reasoning", "Look first.")
    transcript.add("assistant", "Looking.")
    transcript.add("call", 'shell {"command": "ls"}', tool="shell")
    transcript.add("call", "finish {broken", tool="finish")
    transcript.add("tool", "task.md")
    transcript.add("tool", "That is no JSON.")
    transcript.add("call", 'echo {"a": 1}')
    transcript.add("note", "Trying again")
    steps = written(episode, str(transcript))["steps"]
    assert [(step.pop("step_id"), step.pop("source"), bool(step.pop("timestamp"))) for step in steps] == [
        (1, "user", True),
        (2, "agent", True),
        (3, "agent", True),
        (4, "system", True),
    ]
    assert steps[1] == {
        "message": "Looking.",
        "reasoning_content": "Look first.",
        "tool_calls": [
            {"tool_call_id": "call-4", "function_name": "shell", "arguments": {"command": "ls"}},
            {"tool_call_id": "call-5", "function_name": "finish", "arguments": {"input": "{broken"}},
        ],
        "observation": {
            "results": [
                {"source_call_id": "call-4", "content": "task.md"},
                {"source_call_id": "call-5", "content": "That is no JSON."},
            ]
        },
    }
    assert steps[2]["tool_calls"][0]["arguments"] == {"command": 'echo {"a": 1}'}


def test_chat_messages_keep_their_call_ids_and_get_the_page(episode):
    calls = [{"id": name, "function": {"name": "logs", "arguments": '{"limit": 1}'}} for name in "ab"]
    transcript = jsonl(
        {"role": "assistant", "content": None, "tool_calls": calls},
        {"role": "tool", "tool_call_id": "b", "content": "second"},
        {"role": "tool", "tool_call_id": "a", "content": [{"text": "first"}]},
    )
    page, turn = written(episode, transcript)["steps"]
    assert page == {"step_id": 1, "timestamp": "1970-01-01T00:01:00Z", "source": "user", "message": "You are on call."}
    assert turn["observation"]["results"] == [
        {"source_call_id": "b", "content": "second"},
        {"source_call_id": "a", "content": '[{"text": "first"}]'},
    ]


def test_lines_of_any_other_format_are_kept_as_they_are(episode):
    lines = ["plain words", '{"type": "item"}', '{"role": "assistant", "text": "\\ud800"}', "[" * 5000]
    assert [step["message"] for step in written(episode, "\r\n".join(lines))["steps"][1:]] == lines


def test_a_wild_time_is_left_out(episode):
    _, step = written(episode, jsonl({"role": "assistant", "text": "a", "at": 1e300}))["steps"]
    assert step == {"step_id": 2, "source": "agent", "message": "a"}


def test_an_agent_with_no_transcript_is_shown_by_its_calls_and_its_answer(episode):
    call = {"number": 7, "at": 61, "backend": "kubernetes", "method": "DELETE", "path": "/api/v1/pods/a"}
    episode.part("calls.jsonl").write_text(jsonl(call))
    episode.part("replies.jsonl").write_text(jsonl({"number": 7, "status": 403}))
    episode.answer.write_text("{}")
    trajectory = written(episode)
    _, step, answer = trajectory["steps"]
    assert step["tool_calls"][0]["arguments"] == {"method": "DELETE", "path": "/api/v1/pods/a"}
    assert step["observation"] == {"results": [{"source_call_id": "call-7", "content": "HTTP 403"}]}
    assert answer["message"] == "{}"
    assert trajectory["final_metrics"] == {"total_prompt_tokens": 9, "total_cost_usd": 0.5, "total_steps": 3}


def test_an_endless_transcript_says_what_is_left_out(episode):
    steps = written(episode, '{"role": "tool"}\n' * (MAX_ENTRIES + 3))["steps"]
    assert steps[-1]["message"] == "The record has 3 more entries, which are left out here."


def test_an_agent_that_was_never_paged_has_none(tmp_path):
    write_trajectory(RecordFolder(tmp_path), RESULT)
    assert list(tmp_path.iterdir()) == []
