"""Whole conversations through the real Stirrup and SDKs, with each provider's stand-in."""

import json

import pytest

from tests.agents.adapters.stirrup.providers import (
    FINISH,
    KEY,
    THOUGHT,
    TOO_LONG,
    Anthropic,
    Chat,
    Gemini,
    OlderAnthropic,
    OlderOpenAi,
    OpenAi,
    RefusalError,
    Turn,
    Vllm,
    runs,
)
from tests.servers import refusing_port

each_provider = pytest.mark.parametrize("kind", [OpenAi, Gemini, Anthropic, Vllm])
AT_ONCE = {"Retry-After": "0"}


def said(outcome, role):
    return [text for by, text in outcome["transcript"] if by == role]


def completion(message, **choice):
    return 200, {"choices": [{"message": message, **choice}]}


@pytest.mark.parametrize(
    ("kind", "parts"),
    [
        (OpenAi, {"cache_read_tokens": 240, "reasoning_tokens": 80}),
        (Gemini, {"cache_read_tokens": 240, "reasoning_tokens": 80}),
        (Anthropic, {"cache_read_tokens": 180, "cache_write_tokens": 200, "reasoning_tokens": 80}),
        (Vllm, {}),
    ],
)
def test_a_reasoning_model_calls_tools_over_several_turns_and_all_its_tokens_count(harness, kind, parts):
    provider = kind(runs("ls", "pwd"), Turn("Hm."), runs("date"), FINISH)
    outcome = harness("converse", provider, reasoning_effort="high")
    assert (outcome.get("ended_by"), provider.refused) == ("exit", [])
    assert said(outcome, "tool") == ["ran ls", "ran pwd", "ran date", "Finished."]
    assert outcome["usage"] == {"turns": 4, "input_tokens": 400, "output_tokens": 120, **parts}
    assert ["ran pwd" in json.dumps(body) for body in provider.bodies] == [False, True, True, True]


@pytest.mark.parametrize(
    ("kind", "field", "refusal"),
    [
        (OpenAi, "encrypted_content", "not persisted"),
        (Gemini, "thought_signature", "missing a thought_signature"),
        (Anthropic, THOUGHT, "Invalid `signature`"),
    ],
)
def test_the_stand_ins_refuse_a_history_whose_reasoning_was_lost(harness, kind, field, refusal):
    provider = kind(runs("ls"), FINISH)
    harness("converse", provider, reasoning_effort="high")
    check, _ = list(provider.paths.values())[-1]
    with pytest.raises(RefusalError, match=refusal):
        check(json.loads(json.dumps(provider.bodies[1]).replace(field, "lost")))


@pytest.mark.parametrize(
    ("kind", "effort", "sent"),
    [
        (OpenAi, "high", {"reasoning": {"effort": "high"}, "store": False, "max_output_tokens": 16384}),
        (OlderOpenAi, None, {"reasoning": None, "include": None, "store": False}),
        (Gemini, "low", {"reasoning_effort": "low", "max_completion_tokens": 16384}),
        (
            Anthropic,
            "max",
            {"thinking": {"type": "adaptive", "display": "summarized"}, "output_config": {"effort": "max"}},
        ),
        (Anthropic, "none", {"thinking": {"type": "disabled"}, "max_tokens": 16384}),
        (Anthropic, None, {"thinking": None, "output_config": None}),
        (OlderAnthropic, "8000", {"thinking": {"type": "enabled", "budget_tokens": 8000}}),
    ],
)
def test_the_settings_reach_the_provider_in_its_own_terms(harness, kind, effort, sent):
    provider = kind(runs("ls"), FINISH)
    assert harness("converse", provider, reasoning_effort=effort).get("ended_by") == "exit"
    assert {name: provider.bodies[-1].get(name) for name in sent} == sent


@pytest.mark.parametrize("kind", [Anthropic, Vllm])
def test_readable_reasoning_is_recorded_and_sent_back(harness, kind):
    provider = kind(runs("ls"), FINISH)
    outcome = harness("converse", provider, reasoning_effort="high")
    assert (said(outcome, "reasoning"), THOUGHT in json.dumps(provider.bodies[1])) == ([THOUGHT, THOUGHT], True)


def test_anthropic_reads_its_cache_after_a_turn_with_many_calls(harness):
    assert harness("converse", Anthropic(runs(*["ls"] * 15), FINISH))["usage"]["cache_read_tokens"] == 60


@each_provider
@pytest.mark.parametrize("text", ["", "\n\n"])
def test_a_reply_with_nothing_but_reasoning_costs_a_turn(harness, kind, text):
    provider = kind(runs("ls"), Turn(text), runs("pwd"), FINISH)
    outcome = harness("converse", provider, reasoning_effort="high")
    assert (provider.refused, outcome["ended_by"], outcome["usage"]["turns"]) == ([], "exit", 4)


@each_provider
def test_an_overflow_leads_to_a_summary_even_from_a_model_that_keeps_calling_tools(harness, kind):
    provider = kind(runs("ls"), runs("pwd"), TOO_LONG, runs("no"), runs("no"), Turn("So far."), runs("id"), FINISH)
    outcome = harness("converse", provider, reasoning_effort="high")
    assert (provider.refused, outcome["ended_by"], said(outcome, "summary")) == ([kind.too_long], "exit", ["So far."])
    assert (outcome["usage"]["turns"], outcome["usage"]["input_tokens"]) == (4, 700)


@each_provider
def test_an_overflow_before_any_reply_is_a_wrong_setting_and_not_the_models_failure(harness, kind):
    outcome = harness("converse", kind(TOO_LONG))
    assert (outcome["raised"], outcome["lasting"]) == ("ProviderError", True)
    assert all(words in outcome["error"] for words in (kind.too_long[:40], "--context-window", "--max-tokens"))


@each_provider
def test_a_reply_that_is_cut_off_ends_the_agent_and_its_tokens_count(harness, kind):
    outcome = harness("converse", kind(runs("ls"), Turn("I was about to", is_cut_off=True)))
    assert (outcome["ended_by"], outcome["usage"]["output_tokens"]) == ("token limit", 60)


def test_the_limit_on_a_reply_holds_on_a_server_that_ignores_it(harness):
    assert [harness("converse", Chat(FINISH), max_tokens=n)["ended_by"] for n in (29, 30)] == ["token limit", "exit"]


@pytest.mark.parametrize("arguments", ['{"command": "ls', "", "[]"])
def test_malformed_arguments_are_the_models_own_slip(harness, arguments):
    provider = Vllm(Turn(calls=(("run_shell", arguments),)), FINISH)
    outcome = harness("converse", provider)
    assert (provider.refused, said(outcome, "tool")) == ([], ["Tool arguments are not valid", "Finished."])


@pytest.mark.parametrize(
    "slip",
    [
        (400, {"error": {"message": "Failed to call a function.", "code": "tool_use_failed"}}),
        (500, {"error": {"message": "error parsing tool call: raw='54354/9943'"}}),
        completion(None, finish_reason="function_call_filter: MALFORMED_FUNCTION_CALL"),
    ],
)
def test_a_call_that_the_server_cannot_parse_costs_a_turn_and_earns_no_fresh_try(harness, slip):
    outcome = harness("converse", Chat(slip), max_turns=2)
    assert (outcome["ended_by"], outcome["usage"], len(said(outcome, "note"))) == ("turn limit", {"turns": 2}, 2)


def test_tokens_are_unknown_if_one_reply_does_not_count_them(harness):
    assert harness("converse", Chat(completion({"content": "Hm."}), FINISH))["usage"] == {"turns": 2}


def test_the_odd_shapes_of_other_servers_are_read_and_sent_back(harness):
    call = {"id": "", "type": "function", "function": {"name": "run_shell", "arguments": {"command": "ls"}}}
    details = [{"type": "reasoning.encrypted", "data": "abc"}]
    parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": "Half \ud83d"}]
    message = {"content": parts, "tool_calls": [call], "reasoning_details": details, "reasoning_content": "Why?"}
    provider = Chat(completion(message), FINISH)
    outcome = harness("converse", provider)
    assert [said(outcome, role)[0] for role in ("reasoning", "assistant", "tool")] == ["Why?", "Half ?", "ran ls"]
    assert (provider.refused, provider.bodies[1]["messages"][2]["reasoning_details"]) == ([], details)


@pytest.mark.parametrize(
    ("kind", "failure"),
    [
        (OpenAi, (429, {"error": {"message": "Rate limit reached.", "code": "rate_limit_exceeded"}}, AT_ONCE)),
        (Gemini, (429, [{"error": {"code": 429, "message": "You exceeded your current quota."}}], AT_ONCE)),
        (Anthropic, (529, {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}, AT_ONCE)),
        (Chat, (502, b"<html>Bad Gateway</html>", AT_ONCE)),
        (Chat, (200, {"error": {"code": 502, "message": "Provider returned error"}})),
        (Chat, completion({"content": ""}, error={"code": 503, "message": "Provider disconnected"})),
    ],
)
def test_a_passing_failure_is_tried_again_and_costs_no_turn(harness, kind, failure):
    outcome = harness("converse", kind(failure, FINISH))
    assert (outcome["ended_by"], outcome["usage"]["turns"], len(said(outcome, "note"))) == ("exit", 1, 1)


@pytest.mark.parametrize(
    ("kind", "failure", "words", "requests", "lasting"),
    [
        (OpenAi, (429, {"error": {"message": "No quota.", "code": "insufficient_quota"}}), "No quota", 1, True),
        (Anthropic, (400, {"error": {"message": "Your credit balance is too low"}}), "too low", 1, True),
        (Gemini, (400, [{"error": {"message": f"API key expired: {KEY}"}}]), "expired: [hidden]", 1, True),
        (Gemini, (400, [{"error": {"message": "Invalid argument"}}]), "400: Invalid argument", 1, False),
        (Vllm, (503, {"object": "error", "message": "Engine is dead"}, AT_ONCE), "Engine is dead", 7, False),
        (Chat, (200, {"error": {"code": 402, "message": "Buy credits"}}), "402: Buy credits", 1, True),
        (Chat, (200, {"choices": []}), "not a reply of the chat API", 1, False),
        (Chat, completion({"content": 7}), "not a reply of the chat API", 1, False),
    ],
)
def test_any_other_failure_is_the_providers_in_its_own_words(harness, kind, failure, words, requests, lasting):
    provider = kind(runs("ls"), failure)
    outcome = harness("converse", provider)
    assert (outcome["raised"], outcome["lasting"], len(provider.bodies) - 1) == ("ProviderError", lasting, requests)
    assert words in outcome["error"]


@pytest.mark.parametrize("kind", [OpenAi, Anthropic])
def test_a_server_on_this_machine_is_reached_without_the_proxy(harness, kind):
    with refusing_port() as port:
        proxy = dict.fromkeys(["http_proxy", "all_proxy"], f"http://127.0.0.1:{port}") | {"no_proxy": "example.com"}
        assert harness("converse", kind(FINISH), env=proxy).get("ended_by") == "exit"
