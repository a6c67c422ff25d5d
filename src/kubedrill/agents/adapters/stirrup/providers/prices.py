"""Prices a model's replies, from the user's own prices or else from the table that genai-prices ships."""

import re
from dataclasses import dataclass
from typing import Self

from kubedrill.errors import InputError
from kubedrill.record.result import Usage

_PRICE = re.compile(r"(input|output|cache_read|cache_write)=\$?([0-9]{1,6}(?:\.[0-9]*)?|\.[0-9]+)")
_TOKENS = {"input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"}


@dataclass(frozen=True)
class Prices:
    """Dollars for a million tokens of each kind."""

    input: float
    output: float
    cache_read: float
    cache_write: float

    @classmethod
    def parse(cls, text: str) -> Self:
        """Reads the value of --prices. Cached tokens cost as much as other input, unless it says otherwise."""
        parts = "".join(text.lower().replace("-", "_").split()).strip(",").split(",")
        given = {found[1]: float(found[2]) for part in parts if (found := _PRICE.fullmatch(part))}
        if len(given) < len(parts) or not {"input", "output"} <= given.keys():
            example = "input=3,output=15, with cache_read and cache_write if they differ"
            raise InputError(f"--prices takes dollars for a million tokens, such as {example}, not {text[:80]!r}")
        return cls(**{"cache_read": given["input"], "cache_write": given["input"], **given})

    def cost_of(self, usage: Usage) -> float:
        read, written = usage.cache_read_tokens or 0, usage.cache_write_tokens or 0
        fresh = max(0, (usage.input_tokens or 0) - read - written)
        taken = fresh * self.input + read * self.cache_read + written * self.cache_write
        return (taken + (usage.output_tokens or 0) * self.output) / 1e6


def listed_cost(usage: Usage, model: str, url: str) -> float | None:
    """Returns the list price of one request, or None if the table lacks this provider or its model.

    The provider goes by the address and never by the model's name, since a proxy or a local server has its own prices.
    """
    import genai_prices

    try:
        tokens = genai_prices.Usage(**usage.model_dump(include=_TOKENS, exclude_none=True))
        return float(genai_prices.calc_price(tokens, model, provider_api_url=url).total_price)
    except (LookupError, ValueError):
        return None
