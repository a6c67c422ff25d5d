"""Writes the value of a measure as text."""

from kubedrill.report.measures import SCORES

_PERCENT = ("solved", "parts", "repair")


def dollars(value: float) -> str:
    """Returns dollars and cents, or two significant digits for less than ten cents."""
    rounded = float(f"{value:.2g}")
    return f"${value:,.2f}" if rounded >= 0.1 or rounded < 1e-8 else f"${rounded:.9f}".rstrip("0")


def figure(name: str, value: float, *, signed: bool = False) -> str:
    """Formats a value, with more decimals where rounding would claim all or nothing: 299 of 300 is 99.7%."""
    if name == "harm":
        return f"{value:,.1f}"
    if name == "cost_usd":
        return dollars(value)
    if name not in (*SCORES, "reward"):
        return f"{value:,.0f}"
    # Sums of fractions miss 0 and 1 by a rounding error.
    value, places = round(value, 9), 2
    while abs(value) not in (0, 1) and abs(round(value, places)) in (0, 1):
        places += 1
    sign = "+z" if signed and value else "z"
    return f"{value:{sign}.{places - 2}%}" if name in _PERCENT else f"{value:{sign}.{places}f}"
