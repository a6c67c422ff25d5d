"""Kubernetes quantities as numbers. The client library has this too, but takes most of a second to import."""

_FACTORS = {
    **{f"{letter}i": 1024.0**power for power, letter in enumerate("KMGTPE", start=1)},
    **{letter: 1000.0**power for power, letter in enumerate("num kMGTPE", start=-3) if letter != " "},
}


def amount(quantity: str | float) -> float:
    """Of a quantity that the API server has accepted."""
    text = str(quantity)
    suffix = next((suffix for suffix in _FACTORS if text.endswith(suffix)), "")
    return float(text.removesuffix(suffix)) * _FACTORS.get(suffix, 1)
