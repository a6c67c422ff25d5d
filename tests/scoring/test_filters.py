import random
import re

import pytest

from kubedrill.scoring import filters


def some_pattern(rng, depth=2):
    atoms = ["a", "B", "-", "[ab]", "[^a]", r"\w"]
    if depth:
        atoms += [f"({some_pattern(rng, depth - 1)})", f"(?:{some_pattern(rng, depth - 1)}|a)"]
    parts = [rng.choice(atoms) + rng.choice(["", "", "*", "+?", "?", "{2}", "{1,2}"]) for _ in range(rng.randint(1, 2))]
    parts.insert(rng.randint(0, 2), rng.choice(["", "", "^", "$", r"\b", "(?!a)", "(?=b)", "(?<=a)", "(?<!-)"]))
    return "".join(parts)


def test_a_filter_fits_the_names_that_re_would_match():
    rng = random.Random(0)
    for _ in range(300):
        # In brackets, so that it is never taken for a glob.
        pattern = f"({some_pattern(rng)})"
        for name in ("".join(rng.choices("ab-", k=length)) for length in (1, 2, 3, 4)):
            expected = [bool(match(pattern, name, re.IGNORECASE)) for match in (re.fullmatch, re.match)]
            assert [filters.matches(pattern, name, whole=whole) for whole in (True, False)] == expected, (pattern, name)


def test_a_filter_that_needs_backtracking_is_refused():
    with pytest.raises(ValueError, match="back-references"):
        filters.check(r"(a+)\1")
