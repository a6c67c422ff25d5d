"""The small request that `run` sends before it builds anything."""

import os
import subprocess

import pytest

from tests.agents.adapters.stirrup.providers import (
    KEY,
    Anthropic,
    Chat,
    Gemini,
    OlderAnthropic,
    OlderOpenAi,
    OpenAi,
    Turn,
    Vllm,
    runs,
)
from tests.servers import refusing_port

BUSY = 429, {"error": {"message": "Slow down."}}, {"Retry-After": "0"}


@pytest.mark.parametrize(
    ("provider", "flags"),
    [
        (OpenAi(), {"reasoning_effort": "high"}),
        (OpenAi(), {"api": "chat", "reasoning_effort": "none"}),
        (OlderOpenAi(), {}),
        (Gemini(), {"reasoning_effort": "low"}),
        (Anthropic(), {"reasoning_effort": "high"}),
        (Anthropic(), {"reasoning_effort": "none"}),
        (Anthropic(), {"api": "chat"}),
        (OlderAnthropic(), {"reasoning_effort": "8000"}),
        (Vllm(), {"reasoning_effort": "high"}),
        (Vllm(window=16384), {"context_window": 16384}),
        # A gateway may hide the reasoning, so its absence proves nothing.
        (Chat(), {"reasoning_effort": "high"}),
        (Chat(trial=[BUSY, BUSY, BUSY, Turn("97"), runs("echo 97")]), {}),
    ],
)
def test_right_settings_pass(harness, provider, flags):
    assert harness("check", provider, **flags).get("error") is None


@pytest.mark.parametrize(
    ("provider", "flags", "advice"),
    [
        (OpenAi(), {"api": "chat"}, "Pass --api responses"),
        (OpenAi(), {"reasoning_effort": "hihg"}, "Change --reasoning-effort"),
        (OpenAi(), {"model": "gpt-56"}, "Check the model's name"),
        (OlderOpenAi(), {"reasoning_effort": "high"}, "Change --reasoning-effort"),
        (Gemini(), {"api": "responses"}, "Check --base-url"),
        (Gemini(), {"env": {"OPENAI_API_KEY": "sk-another-key"}}, "[hidden]. Check the key in $OPENAI_API_KEY"),
        (Anthropic(), {"env": {"OPENAI_API_KEY": ""}}, "No key was sent"),
        (Anthropic(), {"api": "chat", "reasoning_effort": "high"}, "needs --api messages"),
        (Anthropic(), {"reasoning_effort": "8000"}, "Change --reasoning-effort"),
        (Anthropic(), {"context_window": 1000000}, "Pass --context-window 200000"),
        (OlderAnthropic(), {"reasoning_effort": "high"}, "as a number of tokens"),
        (OlderAnthropic(), {"reasoning_effort": "20000"}, "less than --max-tokens"),
        (Vllm(window=16384), {}, "Pass --context-window 16384"),
        (Vllm(window=16384), {"context_window": 16384, "max_tokens": 16384}, "--max-tokens"),
        (Vllm(parses_tools=False), {}, "vLLM needs --enable-auto-tool-choice"),
        (Vllm(trial=[Turn('<tool_call>{"name": "run_shell"}')]), {}, "only said '<tool_call>"),
        (Vllm(thought=None), {"reasoning_effort": "high"}, "the model did not reason"),
        (Vllm(), {"reasoning_effort": "none"}, "the model reasoned"),
        (Chat(trial=[Turn("Well,", is_cut_off=True)]), {}, "Raise --max-tokens"),
        (Chat(trial=[(200, b"<html>Our models and tools</html>")]), {}, "Check --base-url"),
    ],
)
def test_a_wrong_setting_is_named(harness, provider, flags, advice):
    outcome = harness("check", provider, **flags)
    assert outcome.get("raised") == "InputError"
    assert advice in outcome["error"]


def test_an_address_where_nothing_listens_is_named(harness):
    with refusing_port() as port:
        outcome = harness("check", Chat(), base_url=f"http://127.0.0.1:{port}/v1")
    assert (outcome["raised"], "did not answer" in outcome["error"]) == ("InputError", True)


@pytest.mark.parametrize(
    ("failure", "words"),
    [(BUSY, "try again later"), ((400, {"error": {"message": "Your credit balance is too low"}}), "is empty")],
)
def test_a_failing_provider_is_not_blamed_on_a_flag(harness, failure, words):
    outcome = harness("check", Chat(trial=[failure]))
    assert (outcome["raised"], words in outcome["error"]) == ("ProviderError", True)


def test_run_stops_on_a_wrong_setting_before_it_makes_anything(with_stirrup, serve, tmp_path):
    endpoint = serve(OpenAi())
    command = [with_stirrup / "kubedrill", "run", "missing-image", "--agent=stirrup:gpt-5.6", "--out=out"]
    env = os.environ | {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": f"{endpoint.url}/v1"}
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=300, check=False)
    assert (done.returncode, "--api responses" in done.stderr, list(tmp_path.iterdir())) == (2, True, [])
    assert [request.path for request in endpoint.requests] == ["/v1/models", "/v1/chat/completions"]
