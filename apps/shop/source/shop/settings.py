"""Settings come from the environment."""

import os
import random


def text(name: str) -> str:
    if name not in os.environ:
        raise SystemExit(f"the setting {name} is missing")
    return os.environ[name]


def number(name: str) -> float:
    return float(text(name))


def connection_lifetime_s() -> float:
    """Short lives spread load over new replicas. The jitter keeps reconnections from coming in waves."""
    return number("CONNECTION_LIFETIME_S") * random.uniform(0.6, 1.0)
