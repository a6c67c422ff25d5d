import pytest

from kubedrill.agents.adapters.stirrup.providers.settings import Model, ModelFlags
from kubedrill.errors import InputError

GEMINI = "https://generativelanguage.googleapis.com/v1beta/openai"


@pytest.fixture
def choose(monkeypatch):
    def choose(url, env=None, **flags):
        for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"):
            monkeypatch.setenv(name, (env or {}).get(name, ""))
        return Model.choose("m", ModelFlags(base_url=url, **flags))

    return choose


@pytest.mark.parametrize(
    ("given", "api", "address"),
    [
        ("https://api.openai.com/v1/", "responses", "https://api.openai.com/v1"),
        ("https://eu.api.openai.com/v1", "responses", "https://eu.api.openai.com/v1"),
        ("https://ours.openai.azure.com/openai/v1", "responses", "https://ours.openai.azure.com/openai/v1"),
        ("https://api.anthropic.com/v1/", "messages", "https://api.anthropic.com"),
        ("https://gateway.example/anthropic", "messages", "https://gateway.example/anthropic"),
        (f"{GEMINI}/", "chat", GEMINI),
        ("http://localhost:8000/v1/chat/completions", "chat", "http://localhost:8000/v1"),
        ("http://localhost:8000/v1/responses", "responses", "http://localhost:8000/v1"),
        ("http://me:hunter22@localhost:8000/v1/messages?key=abcdefg", "messages", "http://localhost:8000"),
    ],
)
def test_the_address_chooses_the_api(choose, given, api, address):
    model = choose(given)
    assert (model.api, model.address) == (api, address)


@pytest.mark.parametrize(
    ("url", "key"),
    [("https://api.anthropic.com", "anthropic"), (GEMINI, "gemini"), ("https://gateway.example/anthropic", "openai")],
)
def test_a_providers_own_key_goes_to_that_provider_alone(choose, url, key):
    env = {"OPENAI_API_KEY": "openai", "ANTHROPIC_API_KEY": "anthropic", "GEMINI_API_KEY": "gemini"}
    assert choose(url, env).key == key


@pytest.mark.parametrize(
    ("url", "flags", "is_same"),
    [
        ("http://ollama:8000/v1/?deployment=a", {}, True),
        ("http://ollama:8000/v1?deployment=a", {"env": {"OPENAI_API_KEY": "ollama"}}, True),
        ("http://me:hunter22@ollama:8000/v1?deployment=a&api-key=new", {}, True),
        ("http://ollama:8001/v1?deployment=a", {}, False),
        ("http://other:8000/v1?deployment=a", {}, False),
        ("http://ollama:8000/v1?deployment=b", {}, False),
        ("http://ollama:8000/v1?deployment=a", {"api": "responses"}, False),
    ],
)
def test_another_address_is_another_agent_and_another_key_is_not(choose, url, flags, is_same):
    assert (choose(url, **flags).identity == choose("http://ollama:8000/v1?deployment=a").identity) is is_same


@pytest.mark.parametrize(
    ("url", "flags", "words"),
    [
        (None, {}, "needs --base-url"),
        ("localhost:8000", {}, "with its http://"),
        ("https://api.anthropic.com/v1", {"api": "chat", "reasoning_effort": "high"}, "--api messages"),
        (GEMINI, {"max_tokens": 9000, "context_window": 8000}, "more than the --context-window"),
        (GEMINI, {"api_key_env": "GEMINI_API_KEY"}, "is not set"),
        (GEMINI, {"env": {"GEMINI_API_KEY": "a\u200bb"}}, "no header can carry"),
    ],
)
def test_a_mistake_in_the_flags_is_refused(choose, url, flags, words):
    with pytest.raises(InputError, match=words):
        choose(url, **flags)
