import pytest

from kubedrill.agents.adapters.stirrup.providers.prices import Prices
from kubedrill.errors import InputError
from tests.agents.adapters.stirrup.providers import FINISH, Anthropic, Vllm, runs


@pytest.mark.parametrize("text", ["input=3,output=15,cache_read=0.3", " Input = $3, output=15.0, cache-read=.3,"])
def test_prices_are_read_as_people_type_them(text):
    assert Prices.parse(text) == Prices(input=3, output=15, cache_read=0.3, cache_write=3)


@pytest.mark.parametrize(
    "text", ["3,15", "input=3", "input=3,output=-1", "input=3,output=1,input=4", "input=nan,output=1"]
)
def test_prices_that_are_unclear_are_refused(text):
    with pytest.raises(InputError, match="such as input=3,output=15"):
        Prices.parse(text)


def test_the_users_prices_count_each_kind_of_token_once(harness):
    prices = "input=1000,output=10000,cache_read=100,cache_write=2000"
    usage = harness("converse", Anthropic(runs("ls"), runs("pwd"), runs("date"), FINISH), prices=prices)["usage"]
    # Of 400 tokens in, 180 were read from the cache and 200 written to it. 120 came out.
    assert usage["cost_usd"] == pytest.approx(0.02 + 0.018 + 0.4 + 1.2)


def test_a_known_model_at_an_unknown_address_has_no_price(harness):
    assert "cost_usd" not in harness("converse", Vllm(FINISH))["usage"]
    assert harness("price", Vllm(), model="gpt-4o-2024-08-06") == {"cost_usd": None}
    refusal = harness("check a limit", Vllm(FINISH))
    assert (refusal["raised"], "--max-cost needs --prices" in refusal["error"]) == ("InputError", True)


def test_a_providers_own_address_has_its_list_prices(harness):
    # No request is made. That model's prices are $2.50, $1.25 from the cache, and $10.
    found = harness("price", Vllm(), model="gpt-4o-2024-08-06", base_url="https://api.openai.com/v1")
    assert found["cost_usd"] == pytest.approx((600 * 2.5 + 400 * 1.25 + 100 * 10) / 1e6)
