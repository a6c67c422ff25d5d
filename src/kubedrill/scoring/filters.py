"""Matches a key's filters against names, with no backtracking.

`re` can take years over a filter such as `([a-z]+-?)+-cart` and an ordinary pod name, and cannot be interrupted. The
libraries that avoid this are not in the standard library, which is all that an exported verifier has. So `re` parses
the filter and matches its single characters, and this module follows every position in the name at once.
"""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import lru_cache
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any

_GLOB = re.compile(r"[\w.*-]+")
"""Matches a filter that may be a glob, as some of ITBench's are. Such a filter is tried as a glob and as a regex."""
_MAX_BRACKETS = 50

_Positions = frozenset[int]
_Matcher = Callable[[str, _Positions], _Positions]
"""A function from a name and the positions where a match may start to the positions where it may end."""


def check(pattern: str) -> None:
    """Raises ValueError if the pattern cannot be used as a filter."""
    _matcher(pattern)


def matches(pattern: str, name: str, *, whole: bool) -> bool:
    if _GLOB.fullmatch(pattern) and fnmatchcase(name, pattern.lower().replace(".*", "*")):
        return True
    ends = _matcher(pattern)(name, frozenset([0]))
    return len(name) in ends if whole else bool(ends)


def words_of(pattern: str) -> frozenset[str]:
    """Returns the parts of a name that the pattern spells out, such as web and proxy for `^web-proxy-[a-z]+`."""
    return frozenset(re.findall(r"[a-z0-9]+", re.sub(r"\(\?<?!.*?\)|\[.*?]|\{.*?}|\\[a-z]", " ", pattern.lower())))


@lru_cache(maxsize=4096)
def _matcher(pattern: str) -> _Matcher:
    if pattern.count("(") > _MAX_BRACKETS:
        raise ValueError(f"it has more than {_MAX_BRACKETS} brackets")
    try:
        re.compile(pattern)
    except (re.error, OverflowError) as error:
        if _GLOB.fullmatch(pattern):
            return lambda name, starts: frozenset()
        raise ValueError(str(error)) from None
    return _sequence(_parser.parse(pattern))


def _sequence(nodes: Any) -> _Matcher:
    parts = [_node(operator, argument) for operator, argument in nodes]

    def match(name: str, positions: _Positions) -> _Positions:
        for part in parts:
            if not (positions := part(name, positions)):
                break
        return positions

    return match


def _node(operator: Any, argument: Any) -> _Matcher:
    match operator.name:
        case "LITERAL" | "NOT_LITERAL" | "ANY" | "IN" | "AT" | "FAILURE":
            atom = _compiler.compile(_parser.SubPattern(_parser.State(), [(operator, argument)]), re.IGNORECASE)
            return lambda name, starts: frozenset(found.end() for at in starts if (found := atom.match(name, at)))
        case "SUBPATTERN":
            return _sequence(argument[-1])
        case "BRANCH":
            branches = [_sequence(branch) for branch in argument[1]]
            return lambda name, starts: frozenset().union(*(branch(name, starts) for branch in branches))
        case "MAX_REPEAT" | "MIN_REPEAT":
            return _repeat(argument[0], argument[1], _sequence(argument[2]))
        case "ASSERT" | "ASSERT_NOT":
            return _lookaround(argument[1], ahead=argument[0] > 0, wanted=operator.name == "ASSERT")
    raise ValueError("back-references, conditions, atomic groups and possessive repeats are not supported")


def _repeat(least: int, most: int, body: _Matcher) -> _Matcher:
    # Without the cache, nested repeats would multiply the work.
    @lru_cache(maxsize=1024)
    def match(name: str, positions: _Positions) -> _Positions:
        # With more rounds than the name has characters, the rest can only match nothing.
        for _ in range(min(least, len(name) + 1)):
            positions = body(name, positions)
        fresh = positions
        for _ in range(most - least):
            if not (fresh := body(name, fresh) - positions):
                break
            positions |= fresh
        return positions

    return match


def _lookaround(nodes: Any, *, ahead: bool, wanted: bool) -> _Matcher:
    body, width = _sequence(nodes), 0 if ahead else nodes.getwidth()[0]

    @lru_cache(maxsize=1024)
    def holds(name: str, at: int) -> bool:
        return at >= width and bool(body(name, frozenset([at - width])))

    return lambda name, starts: frozenset(at for at in starts if holds(name, at) == wanted)
